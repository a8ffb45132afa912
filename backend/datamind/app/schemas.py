"""What the routes' bodies have in common."""

from codecs import BOM_UTF8
from typing import Annotated

from fastapi import Request
from pydantic import BaseModel, ConfigDict, StringConstraints
from pydantic_core import from_json

from datamind.analysis.question import MAX_QUESTION_CHARACTERS
from datamind.app.guard import is_multipart
from datamind.app.problems import malformed

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARACTERS)]
Goal = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_QUESTION_CHARACTERS)]
Id = Annotated[str, StringConstraints(max_length=100)]


async def check_json(request: Request) -> None:
    """Python's own parser lets NaN and half a character through, and neither can be stored or sent back."""
    if not is_multipart(request) and (body := await request.body()):
        if "json" not in request.headers.get("content-type", ""):
            raise malformed("Send the body with `Content-Type: application/json`, as `curl --json` does.")
        try:
            from_json(body.removeprefix(BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            raise malformed(f"The body is not valid JSON: {error}.") from error


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it would answer another request than the one meant."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)
