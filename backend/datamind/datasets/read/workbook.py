"""Reads one sheet of an Excel or OpenDocument workbook."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from datamind.datasets.read.limits import check_cells
from datamind.datasets.read.remarks import Remarks, quoted
from datamind.datasets.read.table import Table, batch_of, cell_text
from datamind.errors import UnreadableData
from datamind.methods.words import count

BATCH_ROWS = 50_000
ABOUT_THE_DATA = re.compile(
    r"\b(notes?|read ?me|about|info|information|cover|contents?|index|intro|introduction|metadata|dictionary|codebook"
    r"|sources?|instructions|guidance|definitions|legend|disclaimer|title)\b",
    re.IGNORECASE,
)


def read_workbook(path: Path, wanted: str | None, remarks: Remarks) -> Table:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _first_table(book) if wanted is None else book.get_sheet_by_name(_name(book.sheet_names, wanted))
            others = [name for name in book.sheet_names if name != sheet.name]
            is_a_guess = wanted is None and any(
                _is_a_table(book.get_sheet_by_name(name)) for name in _visible(book) if name in others
            )
    except PasswordError as error:
        raise UnreadableData("The workbook has a password. Save a copy without one.") from error
    except CalamineError as error:
        raise UnreadableData(
            f"It is damaged, has a password or is not a workbook ({error}). Save it again as .xlsx or CSV."
        ) from error
    remark = remarks.warn if is_a_guess else remarks.note
    remark(f"Read the sheet {sheet.name!r}." + (f" Use --sheet for {quoted(others, 20)}." if others else ""))
    if not sheet.height:
        raise UnreadableData(f"The sheet {sheet.name!r} is empty. Choose another with --sheet, or another file.")
    check_cells(sheet.height * sheet.width)

    left = sheet.start[1] if sheet.start else 0
    rows = [row[left:] for row in sheet.to_python(skip_empty_area=False)]
    filled = 0
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        if left <= column < left + sheet.width and top < len(rows):
            for row in rows[top + 1 : bottom + 1]:
                row[column - left] = rows[top][column - left]
                filled += 1
    if filled:
        remarks.note(f"Repeated the value of merged cells down the rows that they span ({count(filled, 'cell')}).")
    if _has_error_cells(path):
        remarks.note("The workbook has cells with an error such as #DIV/0!. Any in this table are missing values.")

    fractional = {at for row in rows for at, value in enumerate(row) if isinstance(value, float) and value % 1}
    batches = [
        batch_of([[_text(value) for value in row] for row in rows[start : start + BATCH_ROWS]], start + 1)
        for start in range(0, len(rows), BATCH_ROWS)
    ]

    def replay(_: Remarks) -> Iterator[pl.DataFrame]:
        return iter(batches)

    return Table(replay, fractional=fractional)


def _name(names: list[str], wanted: str) -> str:
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    known = by_position | {name.strip().casefold(): name for name in names}
    if name := known.get(wanted.strip().casefold()):
        return name
    raise UnreadableData(f"The workbook has no sheet {wanted!r}. Give --sheet one of {quoted(names, 20)}.")


def _first_table(book: CalamineWorkbook) -> CalamineSheet:
    """The first sheet that is neither hidden nor a page about the data; failing that, the largest."""
    passed = []
    for name in _visible(book):
        sheet = book.get_sheet_by_name(name)
        if _is_a_table(sheet):
            return sheet
        passed.append(sheet)
    if not passed:
        raise UnreadableData("The workbook has no sheets. Save it again as .xlsx or CSV.")
    return max(passed, key=lambda sheet: sheet.height * sheet.width)


def _visible(book: CalamineWorkbook) -> list[str]:
    """Or all the sheets, where all are hidden."""
    return [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible] or book.sheet_names


def _is_a_table(sheet: CalamineSheet) -> bool:
    if sheet.height < 2 or sheet.width < 2 or ABOUT_THE_DATA.search(sheet.name.replace("_", " ")):
        return False
    filled = [sum(value != "" for value in row) for row in sheet.to_python(nrows=200)]
    return sum(cells > 1 for cells in filled) > max(1, sum(cells == 1 for cells in filled))


def _has_error_cells(path: Path) -> bool:
    """Calamine gives an error cell as an empty one, so only the file itself shows that there were any."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(b' t="e"' in archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))


def _text(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell_text(value)
