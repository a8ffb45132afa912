"""From a file to Parquet: unpack it, split it into cells, cut out the table, then type and store it."""

import re
import tempfile
from pathlib import Path

from datamind.datasets.read.delimited import allow_long_cells, read_delimited
from datamind.datasets.read.dialect import find_dialect
from datamind.datasets.read.json_text import is_json, read_json
from datamind.datasets.read.layout import cut_table
from datamind.datasets.read.options import Reading, ReadOptions
from datamind.datasets.read.parquet import read_parquet
from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.source import readable_size
from datamind.datasets.read.store import store
from datamind.datasets.read.table import Table
from datamind.datasets.read.text import decode
from datamind.datasets.read.unpack import unpack
from datamind.datasets.read.workbook import read_workbook
from datamind.errors import StorageError, UnreadableData

# A tag that a separator and a word follow is the name of a column.
_COLUMN_NAME = r"[^\n]{0,200}>[,;\t|][^<\s]"
HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>]|"
    rf"(?!{_COLUMN_NAME})(?:!--|(?:head|body|table|meta|script)[\s>]))",
    re.IGNORECASE,
)
LARGE_FILE_POINTER = "version https://git-lfs"


def read(source: Path, target: Path, options: ReadOptions) -> Reading:
    readable_size(source)
    try:
        # Beside the target there is room for a table, which the system's temporary folder may lack.
        with tempfile.TemporaryDirectory(prefix=".reading-", dir=target.parent) as folder:
            scratch, remarks = Path(folder), Remarks()
            table = _open(source, scratch, options, remarks)
            if table.names is None:
                table = cut_table(table, options, remarks)
            reading = store(table, scratch / "table", options, remarks)
            (scratch / "table").replace(target)
    except UnreadableData as error:
        raise UnreadableData(f"Cannot read {source}. {error}") from error
    except OSError as error:
        raise StorageError(
            f"Cannot write the table in {target.parent}: {error.strerror or error}. Check the folder and the disk."
        ) from error
    return reading


def _open(source: Path, scratch: Path, options: ReadOptions, remarks: Remarks) -> Table:
    path, form = unpack(source, scratch, options.member, remarks)
    if form == "workbook":
        return read_workbook(path, options.sheet, remarks)
    if options.sheet:
        remarks.warn("--sheet was not used, since the file is not a workbook.")
    if form == "parquet":
        return read_parquet(path)
    text, start = decode(path, options.encoding, remarks)
    _check_text(start)
    if options.separator is None and is_json(start):
        return read_json(text, options.json_key, remarks)
    allow_long_cells()
    return read_delimited(text, find_dialect(start, options, remarks))


def _check_text(start: str) -> None:
    if not start.strip():
        raise UnreadableData("It is empty. Check the export or download that made it.")
    if HTML.match(start):
        raise UnreadableData("It is an HTML page, not data. Download the raw file, or save its table as CSV or .xlsx.")
    if start.lstrip().startswith("<?xml"):
        raise UnreadableData("It is XML, which is not supported. Save the table as CSV, JSON or .xlsx.")
    if start.startswith(LARGE_FILE_POINTER):
        raise UnreadableData("It is a Git LFS pointer, not the data. Run `git lfs pull` to fetch the file.")
