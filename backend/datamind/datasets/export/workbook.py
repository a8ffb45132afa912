"""A table as an Excel workbook. Each cell is written by its type, so no text becomes a formula, a link or a number."""

from datetime import date, datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from datamind.datasets.export.rows import row_batches
from datamind.datasets.profile.table import open_table
from datamind.errors import InvalidSetting

MAX_ROWS = 1_048_575
MAX_TEXT = 32_767
# Excel keeps 15 digits, and its calendar is wrong until March 1900.
MAX_WHOLE = 10**15 - 1
FIRST_DAY = date(1900, 3, 1).toordinal()
SIZING_ROWS = 200
WIDTHS = (8, 50)
_INSTEAD = "Write a .csv or .parquet file instead."
_NUMBER_FORMATS: dict[type, str] = {int: "0", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss"}


def write_workbook(table: Path, target: Path) -> None:
    import xlsxwriter

    stored = open_table(table)
    if stored.height > MAX_ROWS:
        raise InvalidSetting(f"The table has {stored.height:,} rows, and an Excel sheet holds {MAX_ROWS:,}. {_INSTEAD}")
    with TemporaryDirectory() as spool, target.open("wb") as file:
        options = {"constant_memory": True, "tmpdir": spool, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(file, options) as book:
                sheet = _Sheet(book, stored.names, stored.frame.head(SIZING_ROWS).collect())
                for batch in row_batches(table):
                    for row in batch.iter_rows():
                        sheet.add(row)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(str(error)) from error


class _Sheet:
    def __init__(self, book: Any, names: list[str], first_rows: pl.DataFrame) -> None:
        self._sheet, self._names, self._row = book.add_worksheet("Data"), names, 0
        self._formats = {kind: book.add_format({"num_format": code}) for kind, code in _NUMBER_FORMATS.items()}
        bold = book.add_format({"bold": True})
        for at, (name, cells) in enumerate(zip(names, first_rows, strict=True)):
            # A date in too narrow a column shows as ####.
            longest = max(len(str(cell)) for cell in [name, *cells.to_list()])
            self._sheet.set_column(at, at, min(max(longest + 2, WIDTHS[0]), WIDTHS[1]))
            self._write_text(at, name, bold)
        self._sheet.freeze_panes(1, 0)

    def add(self, row: tuple[Any, ...]) -> None:
        self._row += 1
        for at, cell in enumerate(row):
            if cell is None:
                continue
            if isinstance(cell, bool):
                self._sheet.write_boolean(self._row, at, cell)
            elif isinstance(cell, int | float) and _is_excel_number(cell):
                self._sheet.write_number(self._row, at, cell, self._formats.get(type(cell)))
            elif isinstance(cell, time) or (isinstance(cell, date) and cell.toordinal() >= FIRST_DAY):
                self._sheet.write_datetime(self._row, at, cell, self._formats[type(cell)])
            else:
                self._write_text(at, str(cell))

    def _write_text(self, at: int, text: str, *style: Any) -> None:
        if len(text) > MAX_TEXT:
            raise InvalidSetting(
                f"Row {self._row:,} of {self._names[at]!r} has {len(text):,} characters, and an Excel cell holds "
                f"{MAX_TEXT:,}. {_INSTEAD}"
            )
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own XML. In pieces, it is escaped.
            self._sheet.write_rich_string(self._row, at, text[0], text[1], text[2:], *style)
        else:
            self._sheet.write_string(self._row, at, text, *style)


def _is_excel_number(cell: float) -> bool:
    return abs(cell) <= (MAX_WHOLE if isinstance(cell, int) else 9.99e307)
