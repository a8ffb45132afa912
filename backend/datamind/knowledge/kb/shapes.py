"""What the knowledge base hands out."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Status = Literal["added", "updated", "unchanged", "skipped", "refused", "failed"]


class Excerpt(BaseModel):
    """A chunk of a document, with its place there."""

    model_config = ConfigDict(frozen=True, from_attributes=True)

    heading: str = ""
    page: int | None = None
    text: str


class Passage(Excerpt):
    document: str
    uri: str
    score: float = Field(default=0, description="The ranks by words and by meaning, fused.")
    similarity: float | None = Field(default=None, description="The cosine with the query, if there was an embedder.")
    keyword_score: float = Field(default=0, description="BM25, which is 0 if it has no word of the query.")

    @property
    def citation(self) -> str:
        place = f"page {self.page}" if self.page else self.heading
        return f"{self.document}, {place}" if place else self.document


class DocumentInfo(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)

    id: str
    name: str
    uri: str
    chunks: int
    size_bytes: int
    updated_at: datetime


class Added(BaseModel):
    """What became of one file."""

    model_config = ConfigDict(frozen=True)

    name: str
    status: Status
    chunks: int = 0
    reason: str = Field(default="", description="Why it was not added, or what to know about how it was read.")
