"""The columns of the scan's sample, as arrays of equal length in the table's own order."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from datamind.analysis.planning.expressions import Value
from datamind.analysis.planning.steps import Derive
from datamind.methods.columns import Floats, Ints

Mask = NDArray[np.bool_]

_MAX_RANKED = 3000


@dataclass(frozen=True, eq=False)
class Number:
    """A measure, a yes/no column as 0 and 1, or a duration that `step` derives. NaN marks a gap."""

    name: str
    values: Floats
    is_rate: bool = False
    step: Derive | None = None

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def ranks(self) -> Floats:
        """Of an even share of the rows, which is enough to tell whether two columns are in the same order."""
        return np.asarray(stats.rankdata(self.values[:: 1 + len(self.values) // _MAX_RANKED], nan_policy="omit"))


@dataclass(frozen=True, eq=False)
class Category:
    """`codes` holds each row's position in `labels`, or -1 for a gap."""

    name: str
    codes: Ints
    labels: list[Value]
    personal: bool = False

    @cached_property
    def known(self) -> Mask:
        return self.codes >= 0


@dataclass(frozen=True, eq=False)
class Time:
    """Clock times to the second, or whole years as floats."""

    name: str
    values: NDArray[Any]
    zoned: bool = False

    @property
    def is_year(self) -> bool:
        return bool(self.values.dtype.kind == "f")

    @cached_property
    def known(self) -> Mask:
        return np.asarray(~np.isnan(self.values))

    @cached_property
    def numbers(self) -> Floats:
        return np.where(self.known, self.values.astype(float), np.nan)


Variable = Number | Category | Time


@dataclass(frozen=True)
class Sample:
    """A yes/no column is among both `rates` and `categories`. `entities` are things that have several rows each."""

    measures: list[Number]
    rates: list[Number]
    categories: list[Category]
    times: list[Time]
    entities: list[Category]


def correlation_of(x: Floats, y: Floats) -> float:
    """Pearson's r over the rows that have both, or zero where there is none."""
    known = ~(np.isnan(x) | np.isnan(y))
    if known.sum() < 3:
        return 0.0
    x, y = x[known] - x[known].mean(), y[known] - y[known].mean()
    scale = (x @ x) ** 0.5 * (y @ y) ** 0.5
    return float(np.clip(x @ y / scale, -1, 1)) if 0 < scale < np.inf else 0.0


def crosstab(first: Category, second: Category) -> Ints:
    known, width = first.known & second.known, len(second.labels)
    cells = np.bincount(first.codes[known] * width + second.codes[known], minlength=len(first.labels) * width)
    return cells.reshape(-1, width)
