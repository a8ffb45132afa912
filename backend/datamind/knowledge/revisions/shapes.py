"""What a revision is made of."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from datamind.knowledge.graph.triple import Statement

Surface = Literal["kb", "sql", "graph"]
Kind = Literal["document", "table"]
Uri = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=4000),
    Field(description="A source's uri, from datamind_workspace_prepare."),
]
Version = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, pattern="^[0-9a-fA-F]{64}$"),
    Field(description="The SHA-256 of the source as you read it."),
]


class File(BaseModel):
    model_config = ConfigDict(frozen=True)

    uri: str
    version: str
    kind: Kind
    size_bytes: int


class Source(File):
    """A line of a manifest: one version of a file, and the surfaces that it is on."""

    in_kb: bool = False
    table: str | None = Field(default=None, description="Its name in SQL.")
    triples: str | None = Field(default=None, description="The hash of its triples, if it has any.")
    truncated: bool = Field(default=False, description="Whether those cover only a part of it.")


# By uri.
Manifest = dict[str, Source]


class Revision(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)

    id: str
    created_at: datetime
    parent: str | None
    folder: str
    is_head: bool
    sources: list[Source]

    @property
    def manifest(self) -> Manifest:
        return {source.uri: source for source in self.sources}


class GraphSource(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    uri: Uri
    version: Version
    triples: list[Statement] = Field(max_length=5000, description="All that this source states.")
    truncated: bool = Field(default=False, description="True if you read or extracted only a part of it.")


class FetchedSkill(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)

    name: str
    version: str | None
    sha256: str
