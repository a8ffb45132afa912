"""Tables as a reader sees them: every cell already text, and each column's alignment known."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from datamind.datasets.profile.model import Cell, Column, Profile
from datamind.methods.outcome import Table
from datamind.methods.words import capital, digits_to_tell_apart, is_year, label, number, shorten

MAX_RESULT_ROWS = 20
MAX_OVERVIEW_COLUMNS = 60
MAX_CELL_LENGTH = 120
MAX_DECIMALS = 4
MISSING = "–"
YEARS = range(1000, 2200)


@dataclass(frozen=True)
class Grid:
    headers: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    note: str


def result_grid(table: Table, profile: Profile) -> Grid:
    rows = table.rows[:MAX_RESULT_ROWS]
    # A script wrote this table, so a row may be shorter than the header.
    columns = [[row[i] if i < len(row) else None for row in rows] for i in range(len(table.columns))]
    years = _names(column for column in profile.columns if column.is_year)
    unmarked = years | _names(column for column in profile.columns if column.role in ("identifier", "category"))
    year_rows = [bool(row) and row[0] in years for row in rows]
    texts = []
    for name, values in zip(table.columns, columns, strict=True):
        whole_column = name in unmarked or _are_years(name, values)
        texts.append(_column_text(values, [whole_column or year_row for year_row in year_rows]))
    return Grid(
        headers=[shorten(name, MAX_CELL_LENGTH) for name in table.columns],
        numeric=[_is_numeric(values) for values in columns],
        rows=[list(row) for row in zip(*texts, strict=True)],
        note=f"{len(rows):,} of {table.total_rows:,} rows" if table.total_rows > len(rows) else "",
    )


def column_overview(profile: Profile, used: set[str]) -> Grid:
    """The table's columns in its own order. Of a wide table, those that the findings `used` come before the cut."""
    kept = {column.name for column in sorted(profile.columns, key=lambda c: c.name not in used)[:MAX_OVERVIEW_COLUMNS]}
    return Grid(
        headers=["Column", "Kind", "Missing", "Distinct", "Values"],
        numeric=[False, False, True, True, False],
        rows=[
            [
                shorten(column.name, MAX_CELL_LENGTH),
                _kind(column),
                f"{column.nulls:,}",
                f"{column.distinct:,}",
                _values(column),
            ]
            for column in profile.columns
            if column.name in kept
        ],
        note=f"{len(kept):,} of {len(profile.columns):,} columns" if len(kept) < len(profile.columns) else "",
    )


def _names(columns: Iterable[Column]) -> set[str]:
    """Every way in which a result table may name these columns."""
    return {name for column in columns for name in (column.name, label(column.name), capital(label(column.name)))}


def _kind(column: Column) -> str:
    return "year" if column.is_year else column.role


def _values(column: Column) -> str:
    # A report is handed on, so it quotes nothing from a column that may name a person.
    if column.personal or column.role in ("identifier", "text"):
        return ""
    if column.dates:
        return f"{column.dates.first} to {column.dates.last}"
    if (numbers := column.numbers) and column.is_year:
        return f"{numbers.min:.0f} to {numbers.max:.0f}"
    if numbers and (column.role == "measure" or not column.top_values):
        marks = (numbers.min, numbers.median, numbers.max)
        low, median, high = (number(mark, digits_to_tell_apart(marks)) for mark in marks)
        return f"{low} to {high}, median {median}"
    common = [shorten(_plain(entry.value), 30) for entry in column.top_values[:3]]
    return ", ".join([*common, "…"] if common and column.distinct > len(common) else common)


def _column_text(values: Sequence[Cell], unmarked: Sequence[bool]) -> list[str]:
    decimals = _shared_decimals(_numbers(values))
    texts = []
    for value, without_marks in zip(values, unmarked, strict=True):
        if isinstance(value, bool | str | None):
            texts.append(shorten(_plain(value), MAX_CELL_LENGTH))
            continue
        if isinstance(value, int):
            text = f"{value:,}"
        else:
            text = number(value) if decimals is None else f"{value:z,.{decimals}f}"
        texts.append(text.replace(",", "") if without_marks else text)
    return texts


def _shared_decimals(values: Sequence[float]) -> int | None:
    """The decimals that let a column line up, or None where its values are too unlike to share any."""
    sizes = [abs(value) for value in values if value]
    if sizes and max(sizes) >= 1e15:
        return None
    if all(value == int(value) for value in values):
        return 0
    # Three digits of the largest value, and two of the smallest and of the spread, so that rows can be told apart.
    spread = max(values) - min(values) or max(sizes)
    decimals = max(_decimals(max(sizes), 3), _decimals(min(sizes), 2), min(_decimals(spread, 2), MAX_DECIMALS))
    if any(size < 100 and size != int(size) for size in sizes):
        decimals = max(decimals, 1)
    return decimals if decimals <= MAX_DECIMALS and max(sizes) / min(sizes) < 1000 else None


def _decimals(size: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(size)))


def _numbers(values: Sequence[Cell]) -> list[float]:
    return [value for value in values if isinstance(value, int | float) and not isinstance(value, bool)]


def _is_numeric(values: Sequence[Cell]) -> bool:
    return 2 * len(_numbers(values)) > sum(value is not None for value in values)


def _are_years(name: str, values: Sequence[Cell]) -> bool:
    # A count that is taken for a year only loses its comma; a year that is taken for a count looks wrong.
    return all(int(value) in YEARS and (value == int(value) or is_year(name)) for value in _numbers(values))


def _plain(value: Cell) -> str:
    return MISSING if value is None else str(value)
