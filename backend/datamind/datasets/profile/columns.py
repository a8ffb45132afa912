"""Profile one column."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from datamind.datasets.profile.cells import to_cells
from datamind.datasets.profile.headings import Heading, parse_heading
from datamind.datasets.profile.mistyped import Mistyped, find_mistyped
from datamind.datasets.profile.model import Column, DateRange, Role, ValueCount, ValueType
from datamind.datasets.profile.numbers import count_outside, histogram, summarise
from datamind.datasets.profile.personal import PersonalKind, personal_dates, personal_digits, personal_text
from datamind.datasets.profile.roles import holds_years, number_role, text_role
from datamind.datasets.profile.sentinels import Sentinel, find_sentinels
from datamind.datasets.profile.spellings import Variants, find_variants
from datamind.datasets.profile.tally import NumberTally, commonest, tally_labels, tally_numbers

TOP_VALUES = 30


@dataclass(frozen=True)
class Examined:
    """A column's profile, with the evidence that its alerts are made from."""

    column: Column
    commonest_count: int = 0
    personal: PersonalKind | None = None
    far_outliers: int = 0
    sentinels: list[Sentinel] = field(default_factory=list)
    variants: list[Variants] = field(default_factory=list)
    mistyped: Mistyped | None = None


def examine(name: str, series: pl.Series) -> Examined:
    cells = series.drop_nulls() if series.null_count() else series
    blank = Column(name=name, type=_value_type(series.dtype), role="constant", nulls=series.null_count(), distinct=0)
    if cells.is_empty():
        return Examined(blank)
    heading = parse_heading(name)
    if series.dtype.is_numeric():
        return _examine_numbers(blank, heading, cells)
    if series.dtype.is_temporal():
        return _examine_dates(blank, heading, cells)
    if series.dtype == pl.Boolean:
        return _examine_booleans(blank, cells)
    return _examine_text(blank, heading, cells)


def _examine_numbers(blank: Column, heading: Heading, cells: pl.Series) -> Examined:
    everything = tally_numbers(cells)
    finite = np.isfinite(everything.values)
    tally = everything
    if not finite.all():
        tally = NumberTally(everything.values[finite], everything.counts[finite], everything.ordered)
    distinct = len(everything.values)
    personal = _personal_numbers(heading, tally)
    is_year = holds_years(heading, tally)
    role: Role = "date" if is_year else "identifier" if personal else number_role(heading, tally)
    if distinct == 1:
        role = "constant"
    numbers = summarise(tally) if tally.total else None
    column = _filled(
        blank,
        role=role,
        distinct=distinct,
        personal=personal is not None,
        is_year=is_year,
        infinite=everything.total - tally.total,
        numbers=numbers,
        histogram=histogram(tally) if numbers and role in ("measure", "date") else None,
        top_values=_top_values(role, pl.Series(everything.values), everything.counts),
        dates=DateRange(first=f"{numbers.min:.0f}", last=f"{numbers.max:.0f}") if numbers and is_year else None,
    )
    return Examined(
        column,
        commonest_count=int(everything.counts.max()),
        personal=personal,
        far_outliers=count_outside(tally, numbers.q1, numbers.q3, reach=3) if numbers else 0,
        sentinels=find_sentinels(heading, tally) if role in ("measure", "category") else [],
    )


def _examine_dates(blank: Column, heading: Heading, cells: pl.Series) -> Examined:
    distinct = cells.n_unique()
    first, last = to_cells(cells.gather([cells.arg_min() or 0, cells.arg_max() or 0]))
    personal = personal_dates(heading)
    column = _filled(
        blank,
        role="date" if distinct > 1 else "constant",
        distinct=distinct,
        personal=personal is not None,
        dates=DateRange(first=str(first), last=str(last)),
        top_values=[] if distinct > 1 else [ValueCount(value=first, count=len(cells))],
    )
    return Examined(column, personal=personal)


def _examine_booleans(blank: Column, cells: pl.Series) -> Examined:
    tally = tally_labels(cells)
    role: Role = "flag" if len(tally.values) == 2 else "constant"
    top_values = _top_values(role, tally.values, tally.counts)
    return Examined(_filled(blank, role=role, distinct=len(tally.values), top_values=top_values), top_values[0].count)


def _examine_text(blank: Column, heading: Heading, cells: pl.Series) -> Examined:
    tally = tally_labels(cells)
    distinct = len(tally.values)
    personal = personal_text(heading, tally.examples)
    mistyped = None if personal else find_mistyped(heading, tally)
    role = text_role(heading, tally) if distinct > 1 else "constant"
    if mistyped and (role != "category" or distinct > 12):
        role = "text"
    elif personal and role in ("category", "text"):
        role = _personal_role(role, personal, distinct / tally.total)
    padded = tally.values.str.strip_chars().str.len_bytes() != tally.values.str.len_bytes()
    column = _filled(
        blank,
        role=role,
        distinct=distinct,
        personal=personal is not None,
        top_values=_top_values(role, tally.values, tally.counts),
        stray_spaces=int(tally.counts[padded.to_numpy()].sum()),
    )
    return Examined(
        column,
        commonest_count=int(tally.counts.max()),
        personal=personal,
        variants=find_variants(tally) if role == "category" else [],
        mistyped=mistyped,
    )


def _personal_role(role: Role, personal: PersonalKind, unique_share: float) -> Role:
    """A few people who recur, such as the agents of a help desk, are a category. Prose may mention an e-mail."""
    if personal == "names of people":
        return "identifier" if unique_share > 0.5 else "category"
    return "text" if role == "text" and personal == "e-mail addresses" else "identifier"


def _personal_numbers(heading: Heading, tally: NumberTally) -> PersonalKind | None:
    if not tally.total or not tally.whole or tally.values[-1] < 100_000:
        return None
    spread = tally.values[:: max(1, len(tally.values) // 50)]
    return personal_digits(heading, [str(int(value)) for value in spread])


def _top_values(role: Role, values: pl.Series, counts: NDArray[np.int64]) -> list[ValueCount]:
    only_repeats = role in ("identifier", "text")
    if role in ("measure", "date") or (only_repeats and counts.max() == 1):
        return []
    top = commonest(counts, TOP_VALUES)
    if only_repeats:
        top = top[counts[top] > 1]
    pairs = zip(to_cells(values.gather(top)), counts[top].tolist(), strict=True)
    return [ValueCount(value=value, count=count) for value, count in pairs]


def _filled(blank: Column, **fields: Any) -> Column:
    return Column(name=blank.name, type=blank.type, nulls=blank.nulls, **fields)


def _value_type(dtype: pl.DataType) -> ValueType:
    types: dict[type[pl.DataType], ValueType] = {
        pl.Boolean: "boolean",
        pl.Date: "date",
        pl.Datetime: "datetime",
        pl.Time: "time",
    }
    return "integer" if dtype.is_integer() else "decimal" if dtype.is_float() else types.get(type(dtype), "text")
