"""findings.json as replay reads it. A folder may come from anyone, and from any earlier release.

These models are the stored format. A new field needs a default, and any other change needs a new FORMAT_VERSION
and a way to read the old ones.
"""

import json
import re
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from datamind.analysis.finding import Rerun, Stage
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import hash_file
from datamind.errors import UnreadableData
from datamind.methods.outcome import Evidence, Fact, Table

FORMAT_VERSION = 1
FINDINGS_FILE = "findings.json"
TABLES_FOLDER = "replay"
TABLE_PATH = re.compile(rf"^{TABLES_FOLDER}/[a-z_]+-[0-9a-f]+\.parquet$")
MAX_FINDINGS_BYTES = 50_000_000
MAX_FINDINGS = 1000

_AGAIN = "Get a fresh copy of the folder, or run `datamind analyze` again."


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class StoredTable(_Stored):
    path: Annotated[str, Field(pattern=TABLE_PATH.pattern)]
    sha256: str


class Inputs(_Stored):
    """How the file became the tables that the scripts ran on. `columns` gives each column's type as it was read."""

    read_options: ReadOptions
    columns: dict[str, str]
    recipe: Recipe
    tables: dict[Stage, StoredTable]


class Source(_Stored):
    filename: str
    sha256: str
    row_count: int


class StoredFinding(_Stored):
    question: str
    status: str
    headline: str = ""
    text: str
    code: str | None = None
    rerun: Rerun | None = None
    columns: list[str] = []
    facts: dict[str, Fact] = {}
    tables: list[Table] = []
    evidence: Evidence | None = None


class StoredReport(_Stored):
    dataset: Source
    versions: dict[str, str]
    inputs: Inputs
    findings: list[StoredFinding] = Field(max_length=MAX_FINDINGS)


def read_stored(folder: Path) -> StoredReport:
    path = folder / FINDINGS_FILE
    document = _parse(path)
    written = document.get("format_version") if isinstance(document, dict) else None
    if not isinstance(written, int) or written < 1:
        raise UnreadableData(f"{path} has no format_version, so it is not a report that can be replayed. {_AGAIN}")
    if written > FORMAT_VERSION:
        raise UnreadableData(
            f"{path} is in format {written}, and this DataMind reads up to {FORMAT_VERSION}. Upgrade DataMind."
        )
    try:
        return StoredReport.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise UnreadableData(f"{path} is damaged at {where}: {problem['msg']}. {_AGAIN}") from error


def locate_table(folder: Path, table: StoredTable) -> Path:
    """The table's file, if it is the one that was written. Only the sandbox ever parses it."""
    path = folder / table.path
    try:
        if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
            raise UnreadableData(
                f"{folder} lacks its table {table.path}. Copy the whole folder, or give the analysed file to --data."
            )
        if hash_file(path) != table.sha256:
            raise UnreadableData(f"{path} was changed or damaged after the report was written. {_AGAIN}")
    except OSError as error:
        raise UnreadableData(f"Cannot read {path}: {error.strerror}. {_AGAIN}") from error
    return path


def _parse(path: Path) -> object:
    try:
        if not path.is_file():
            cause = f"has no {FINDINGS_FILE}" if path.parent.is_dir() else "is not a folder"
            raise UnreadableData(f"{path.parent} {cause}. Give the folder that `datamind analyze` wrote.")
        if path.stat().st_size > MAX_FINDINGS_BYTES:
            raise UnreadableData(f"{path} is over the limit of {MAX_FINDINGS_BYTES // 10**6} MB. {_AGAIN}")
        document = json.loads(path.read_bytes())
        # JSON can spell half of a character, which nothing could print.
        json.dumps(document, ensure_ascii=False).encode()
    except OSError as error:
        raise UnreadableData(f"Cannot read {path}: {error.strerror}. {_AGAIN}") from error
    except (ValueError, RecursionError) as error:
        raise UnreadableData(f"{path} is not valid JSON: {error}. {_AGAIN}") from error
    return document
