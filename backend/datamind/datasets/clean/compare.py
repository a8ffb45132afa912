"""A table before and after cleaning, from its two profiles."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.steps import column_of
from datamind.datasets.profile import Column, Profile, ValueType


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class TableState(_Part):
    rows: int
    columns: int
    missing: int
    duplicate_rows: int


class ColumnState(_Part):
    type: ValueType
    missing: int
    distinct: int
    mean: float | None = None
    min: float | None = None
    max: float | None = None


class ColumnComparison(_Part):
    """`after` is None for a column that was dropped."""

    name: str
    before: ColumnState
    after: ColumnState | None


class Comparison(_Part):
    """`columns` holds those that a step names, and those whose figures moved because rows were dropped."""

    before: TableState
    after: TableState
    columns: list[ColumnComparison]


def compare(before: Profile, after: Profile, changes: Sequence[Change]) -> Comparison:
    named = {column_of(change.step) for change in changes}
    states = {column.name: _column_state(column) for column in after.columns}
    pairs = [ColumnComparison(name=c.name, before=_column_state(c), after=states.get(c.name)) for c in before.columns]
    return Comparison(
        before=_table_state(before),
        after=_table_state(after),
        columns=[pair for pair in pairs if pair.name in named or pair.before != pair.after],
    )


def _table_state(profile: Profile) -> TableState:
    return TableState(
        rows=profile.row_count,
        columns=len(profile.columns),
        missing=sum(column.nulls for column in profile.columns),
        duplicate_rows=profile.duplicate_rows,
    )


def _column_state(column: Column) -> ColumnState:
    numbers = column.numbers if column.role == "measure" else None
    figures = numbers.model_dump(include={"mean", "min", "max"}) if numbers else {}
    return ColumnState(type=column.type, missing=column.nulls, distinct=column.distinct, **figures)
