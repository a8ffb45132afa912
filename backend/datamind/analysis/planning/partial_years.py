"""Say when a table that keeps its years and months in separate columns has only a part of a year."""

import operator
from pathlib import Path

import polars as pl

from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.filters import values_of
from datamind.analysis.planning.expressions import Col, Condition, Const
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import Filter
from datamind.datasets.profile import Column, Profile

_PARTS = {"month": {"month", "mo", "mnth"}, "quarter": {"quarter", "qtr"}}
_MOST_PARTS = 12
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}


def with_partial_years(plan: Plan, table: Path, profile: Profile) -> Plan:
    """The profile does not say which months go with which year, so this reads the two columns."""
    conditions = [step.condition for step in plan.steps if isinstance(step, Filter)]
    filtered = {name for each in conditions for name in each.reads()}
    notes = []
    for year in (column for column in profile.columns if column.is_year and column.name in plan.columns):
        parts = [(unit, column) for unit in _PARTS for column in profile.columns if _is_part(column, unit, year)]
        if not parts or any(column.name in filtered for _, column in parts):
            continue
        unit, part = parts[0]
        sizes = _parts_by_year(table, profile.columns.index(year), profile.columns.index(part))
        full, years = max(sizes.values(), default=0), sorted(sizes)
        # Where the years in between have gaps too, the rows are just sparse.
        if 2 * sum(sizes[each] < full for each in years[1:-1]) > len(years[1:-1]):
            continue
        limits = [each for each in conditions if each.subject == Col(column=year.name)]
        notes += [
            f"The table has only a part of {end:.0f}: {sizes[end]} of {full} {unit}s."
            for end in years[:1] + years[-1:]
            if sizes[end] < full and all(_admits(each, end) for each in limits)
        ]
    return plan.model_copy(update={"assumptions": [*plan.assumptions, *notes]})


def _is_part(column: Column, unit: str, year: Column) -> bool:
    """`month_sold` goes with `year_sold`, and not with `year_built`."""
    words = set(words_of(column.name))
    is_named = bool(words & _PARTS[unit]) and words - _PARTS[unit] - {"name", "number", "num"} < set(
        words_of(year.name)
    )
    return is_named and column.distinct <= _MOST_PARTS and column != year


def _parts_by_year(table: Path, year: int, part: int) -> dict[float, int]:
    # By position, because Polars reads a name such as "^a.*$" as a pattern.
    pairs = pl.scan_parquet(table, glob=False).select(
        year=pl.nth(year).cast(pl.Float64).fill_nan(None), part=pl.nth(part)
    )
    return dict(pairs.drop_nulls().unique().group_by("year").len().collect().iter_rows())


def _admits(condition: Condition, year: float) -> bool:
    target = condition.target
    if condition.comparison in _COMPARISONS and isinstance(target, Const) and isinstance(target.value, int | float):
        return bool(_COMPARISONS[condition.comparison](year, target.value))
    return year in (values_of(condition) or [year])
