"""What every format is turned into: batches of cells as text, whose columns are named by position."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, zip_longest

import polars as pl

from datamind.datasets.read.limits import MAX_COLUMNS, check_width
from datamind.datasets.read.remarks import Remarks

# Until the header is found, a batch also carries each row's number in the file and how many fields it had.
ROW = "row"
FIELDS = "fields"
CELLS = pl.exclude(ROW, FIELDS)


@dataclass(frozen=True)
class Table:
    # Starts again from the top on each call. A later batch may be wider than an earlier one.
    batches: Callable[[Remarks], Iterator[pl.DataFrame]]
    # None while the header is still among the rows. Names may be blank or repeated.
    names: list[str] | None = None
    separator: str | None = None
    # Columns where the format itself stored fractions, so that their point is no thousands mark.
    fractional: set[int] = field(default_factory=set)
    # Whether the format declares its types, so that text that looks like a number was meant as text.
    declared: bool = False


def batch_of(rows: Sequence[Sequence[str | None]], first_row: int) -> pl.DataFrame:
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        # A spreadsheet with one formatted cell far to the right pads every row up to it.
        used = max(_used_width(row) for row in rows)
        check_width(used)
        rows = [row[:used] for row in rows]
    lengths = [len(row) for row in rows]
    columns = {str(at): pl.Series(values=cells, dtype=pl.String) for at, cells in enumerate(zip_longest(*rows))}
    numbers = {ROW: range(first_row, first_row + len(rows)), FIELDS: lengths}
    frame = pl.DataFrame(numbers, schema={ROW: pl.Int64, FIELDS: pl.Int64})
    cells = pl.DataFrame(columns or {"0": pl.Series(values=[None] * len(rows), dtype=pl.String)})
    return frame.hstack(cells.select(pl.when(pl.all() != "").then(pl.all())))


def _used_width(row: Sequence[str | None]) -> int:
    return max((at + 1 for at in compress(count(), row) if str(row[at]).strip()), default=0)


def rows_of(batch: pl.DataFrame) -> dict[int, list[str]]:
    """Trimmed cells by row number, for the few rows that are judged one by one."""
    cells = batch.select(CELLS).rows()
    return {number: [(cell or "").strip() for cell in row] for number, row in zip(batch[ROW], cells, strict=True)}


def cell_text(value: object) -> str | None:
    """A value from a workbook or JSON, as a CSV file would hold it."""
    if isinstance(value, str):
        # JSON can spell NUL and half of a surrogate pair, which are not text.
        text = value.replace("\0", "")
        return text if text.isascii() else unicodedata.normalize("NFC", text).encode(errors="replace").decode()
    if isinstance(value, bool):
        return "true" if value else "false"
    return None if value is None else str(value)
