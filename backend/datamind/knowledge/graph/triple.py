"""What goes into the graph, and what comes out."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from datamind.knowledge.graph.names import label, tidy

Direction = Literal["both", "out", "in"]
UNTYPED = "entity"


def _filled(text: str) -> str:
    if not text:
        raise ValueError("it cannot be blank")
    return text


Name = Annotated[str, StringConstraints(max_length=300), AfterValidator(tidy), AfterValidator(_filled)]
Label = Annotated[str, StringConstraints(max_length=80), AfterValidator(label)]
Relation = Annotated[Label, AfterValidator(_filled)]


class Statement(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    subject: Name
    relation: Relation = Field(description="Such as supplied_by.")
    object: Name
    subject_type: Label | None = None
    object_type: Label | None = None
    source: Name | None = None


class Entity(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    type: str


class Triple(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str | None = Field(default=None, description="Null for one that a dataset gives, which cannot be removed.")
    subject: str
    subject_type: str
    relation: str
    object: str
    object_type: str
    detail: str = ""
    sources: list[str]

    @property
    def sentence(self) -> str:
        return f"{self.subject} {self.relation.replace('_', ' ')} {self.object} {self.detail}".strip()


class TriplePage(BaseModel):
    triples: list[Triple]
    total: int
