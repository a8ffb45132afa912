"""What the SQL surface says about tables, connections and results."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

# As SQLGlot names them.
Dialect = Literal["duckdb", "sqlite", "postgres", "mysql"]
IfExists = Literal["append", "replace", "fail"]
Action = Literal["created", "appended", "replaced", "unchanged"]

# In a folder, other files are likely to be documents.
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")
TABLE_SUFFIXES = (*_TABLES, ".zip", *(table + packed for table in _TABLES for packed in (".gz", ".bz2", ".xz")))


class Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Column(Part):
    name: str
    type: str
    labels: list[str] = Field(default=[], description="The commonest values of a category that is not private.")
    unique: bool = Field(default=False, description="Whether no two rows share a value.")
    references: tuple[str, str] | None = Field(default=None, description="The table and column of its foreign key.")
    has_all_labels: bool = Field(default=False, exclude=True)
    is_text: bool = Field(default=False, exclude=True)
    # Whether `sample_rows = 0` keeps its values from a model. Nothing is known of another database's.
    private: bool = Field(default=True, exclude=True)

    @property
    def is_date(self) -> bool:
        return self.type.startswith(("date", "timestamp"))


class Table(Part):
    name: str
    database: str | None = Field(default=None, description="The connection that it is in; null for a dataset.")
    dataset_id: str | None = None
    filename: str | None = None
    row_count: int | None = Field(default=None, description="Known only for a dataset.")
    columns: list[Column]
    parquet: Path | None = Field(default=None, exclude=True)

    def column(self, name: str) -> Column | None:
        alike = [column for column in self.columns if column.name.casefold() == name.casefold()]
        return min(alike, key=lambda column: column.name != name, default=None)


class Connection(Part):
    name: str
    url: str = Field(description="Without its password.")


class Rows(Part):
    sql: str
    database: str | None
    tables: list[str] = Field(description="The tables that the query reads.")
    columns: list[str]
    rows: list[list[JsonValue]]
    truncated: bool = Field(description="Whether the query has more rows than these.")


class Imported(Part):
    table: str
    dataset_id: str
    action: Action
    row_count: int = Field(description="Of the whole table.")
    columns: list[str]
    warnings: list[str] = Field(default=[], description="What was ambiguous in the file.")
    earlier_kept_as: str | None = Field(default=None, description="The table that keeps the earlier findings.")
