"""One thing that the workspace knows about a word or a column."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MEMORY = "Memory"


class Note(BaseModel):
    """A definition, or a data dictionary's line about a column."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["definition", "passage"]
    source: str = Field(description='"Memory", or the citation of a document.')
    text: str = Field(description="The one sentence or line.")
    term: str = Field(default="", description="What a definition defines, or the column that a passage describes.")
    meaning: str = Field(default="", description="What it says of the term.")
