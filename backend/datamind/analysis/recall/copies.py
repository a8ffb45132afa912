"""Tell a table's copy from a table that only has the same columns, such as next month's.

A copy may have another name, format or order, other headings, fewer rows or columns, and cleaned cells. So the test
is whether many rows of the smaller table are in the larger, going by the columns that best tell rows apart.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from datamind.analysis.linking.tokens import squash
from datamind.datasets.profile import Column, Profile

_SHARED_COLUMNS = 0.7
# Low, since cleaning may have capped or filled a cell in most rows.
_SHARED_ROWS = 0.3
_MAX_COMPARED = 6
_MAX_GAPS = 0.1
_SAMPLE_ROWS = 500
# Up to here, Python counts the rows sooner than Polars sets up a join.
_FEW_ROWS = 2000
# Formats differ in the last digits of a decimal.
_DIGITS = 10
_KINDS = {"integer": "number", "decimal": "number", "datetime": "date"}

Pair = tuple[Column, Column]


@dataclass(frozen=True)
class StoredTable:
    path: Path
    profile: Profile
    _read: dict[tuple[int, tuple[str, ...]], pl.DataFrame] = field(default_factory=dict, compare=False)

    def cells(self, columns: list[Column], step: int = 1) -> pl.DataFrame:
        """Kept, since a new table is compared with one past table after another, mostly by the same columns."""
        key = step, tuple(column.name for column in columns)
        if key not in self._read:
            self._read[key] = _cells(self, columns, step).collect()
        return self._read[key]


def is_copy(first: StoredTable, second: StoredTable) -> bool:
    small, large = sorted((first, second), key=lambda table: table.profile.row_count)
    pairs = _same_columns(small.profile, large.profile)
    if len(pairs) < _SHARED_COLUMNS * min(len(small.profile.columns), len(large.profile.columns)):
        return False
    compared = _most_telling(pairs, small.profile, large.profile)
    if not compared:
        return False
    step = max(1, small.profile.row_count // _SAMPLE_ROWS)
    try:
        sample, theirs = small.cells([pair[0] for pair in compared], step), [pair[1] for pair in compared]
        if large.profile.row_count > _FEW_ROWS:
            rows = _cells(large, theirs).join(sample.lazy(), on=sample.columns, how="semi", nulls_equal=True)
            found = rows.collect(engine="streaming")
        else:
            found = large.cells(theirs)
    except (OSError, pl.exceptions.PolarsError):
        return True  # Its file is gone, so nothing shows that it is another table.
    # Each row matches once: a few common rows of a survey do not make it a copy of the last one.
    matched = Counter(sample.iter_rows()) & Counter(found.iter_rows())
    return matched.total() >= _SHARED_ROWS * sample.height


def _same_columns(first: Profile, second: Profile) -> list[Pair]:
    """Columns of the same name, or else with the same statistics."""
    free = {column.name: column for column in second.columns}
    pairs, waiting = [], first.columns
    for key in (lambda column: column.name, lambda column: squash(column.name) or column.name, _statistics):
        names = {key(column): name for name, column in free.items()}
        unpaired = []
        for column in waiting:
            if (name := names.pop(key(column), None)) is None:
                unpaired.append(column)
            else:
                pairs.append((column, free.pop(name)))
        waiting = unpaired
    return pairs


def _statistics(column: Column) -> object:
    if numbers := column.numbers:
        return column.distinct, *(f"{each:.6g}" for each in (numbers.min, numbers.mean, numbers.max))
    return column.distinct, column.dates, tuple(top.count for top in column.top_values)


def _most_telling(pairs: list[Pair], first: Profile, second: Profile) -> list[Pair]:
    def is_complete(pair: Pair) -> bool:
        return pair[0].nulls <= _MAX_GAPS * first.row_count and pair[1].nulls <= _MAX_GAPS * second.row_count

    comparable = [pair for pair in pairs if _kind(pair[0]) == _kind(pair[1])]
    # A reordered copy may number its rows afresh.
    content = [pair for pair in comparable if pair[0].role != "identifier"] or comparable
    complete = list(filter(is_complete, content)) or content
    return sorted(complete, key=lambda pair: -pair[0].distinct)[:_MAX_COMPARED]


def _kind(column: Column) -> str:
    return _KINDS.get(column.type, column.type)


def _cells(table: StoredTable, columns: list[Column], step: int = 1) -> pl.LazyFrame:
    # By position, because Polars reads a name such as "^a.*$" as a pattern.
    positions = {column.name: at for at, column in enumerate(table.profile.columns)}
    cells = (_plain(pl.nth(positions[column.name]), column).alias(str(at)) for at, column in enumerate(columns))
    rows = pl.scan_parquet(table.path, glob=False)
    return (rows.gather_every(step) if step > 1 else rows).select(cells)


def _plain(cells: pl.Expr, column: Column) -> pl.Expr:
    match _kind(column):
        case "number":
            return cells.cast(pl.Float64).round_sig_figs(_DIGITS)
        case "date":
            return cells.dt.strftime("%Y%m%d") if column.type == "date" else _moment(cells)
        case _:
            return cells.cast(pl.String).str.strip_chars().str.to_lowercase()


def _moment(cells: pl.Expr) -> pl.Expr:
    """A workbook gives a date back as its midnight."""
    return cells.dt.strftime("%Y%m%d %H%M%S").str.strip_suffix(" 000000")
