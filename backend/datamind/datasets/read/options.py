"""What a user can say about a file in place of the reader's own decisions. Imports no data library."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

# Raised whenever the same file and options may give another table, so that stored tables are read again.
READER_VERSION = 4


class ReadOptions(BaseModel):
    """Each field is a flag, and its description is the flag's help. Every default means "decide"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    encoding: str | None = Field(default=None, description="The text's encoding, such as utf-8 or cp1252.")
    separator: str | None = Field(
        default=None, description="What stands between fields: one character, `tab`, or `space` for runs of spaces."
    )
    quote: str | None = Field(default=None, description="The character that encloses a field, or `none`.")
    sheet: str | None = Field(default=None, description="The workbook's sheet, by name or by position from 1.")
    member: str | None = Field(default=None, description="The file to read from a zip or tar archive.")
    json_key: str | None = Field(
        default=None, description="Where the JSON records are, such as `data.items`; `.` is the whole document."
    )
    header_row: int | None = Field(
        default=None, ge=0, description="The row that holds the column names, counted from 1; 0 if there is none."
    )
    last_row: int | None = Field(default=None, ge=1, description="The last row that belongs to the table.")
    keep_rows: bool = Field(default=False, description="Keep total, note and repeated header rows as data.")
    dayfirst: bool | None = Field(default=None, description="Whether 01/02/2024 is 1 February rather than 2 January.")
    yearfirst: bool | None = Field(default=None, description="Whether 24/01/02 is 2 January 2024.")
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark.")
    missing: tuple[str, ...] = Field(default=(), description="A word that means missing in every column. Repeatable.")
    not_missing: tuple[str, ...] = Field(
        default=(), description="A word that is a real value although it often means missing, such as NA. Repeatable."
    )
    column_type: tuple[str, ...] = Field(
        default=(),
        description="NAME=TYPE, where TYPE is text, integer, number, boolean, date, datetime or time. Repeatable.",
    )


class Reading(BaseModel):
    """What was read. Notes say what was decided, and warnings what was ambiguous."""

    model_config = ConfigDict(frozen=True)

    row_count: int
    columns: list[str]
    notes: list[str]
    warnings: list[str]
