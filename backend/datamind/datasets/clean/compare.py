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
    kept = {column.name: column for column in after.columns}
    pairs = [_pair(column, kept.get(column.name)) for column in before.columns]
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


def _pair(before: Column, after: Column | None) -> ColumnComparison:
    # The mean of a code or a year says nothing. Both sides are judged together, so that neither lacks its figures.
    measured = "measure" in (before.role, after and after.role)
    return ColumnComparison(
        name=before.name,
        before=_column_state(before, measured),
        after=_column_state(after, measured) if after else None,
    )


def _column_state(column: Column, measured: bool) -> ColumnState:
    figures = column.numbers.model_dump(include={"mean", "min", "max"}) if measured and column.numbers else {}
    return ColumnState(type=column.type, missing=column.nulls, distinct=column.distinct, **figures)
