"""What the routes' bodies have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from datamind.analysis.question import MAX_QUESTION_CHARACTERS

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARACTERS)]
Goal = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUESTION_CHARACTERS)]
Id = Annotated[str, StringConstraints(max_length=100)]


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it would answer another request than the one meant."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)
