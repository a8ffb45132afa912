"""The level of a series in each period: the mean of a column, or the number of rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from datamind.methods.columns import Floats, Ints
from datamind.methods.periods import Timeline
from datamind.methods.stats.differences import moments

Rows = NDArray[np.bool_] | slice

MAX_GROUPS = 20
MIN_GROUP_ROWS = 10


@dataclass(frozen=True)
class Levels:
    """`used` holds the periods that have a level. `variances` is of the rows in each, and None for counts."""

    line: Timeline
    used: Ints
    values: Floats
    sizes: Ints
    variances: Floats | None

    @property
    def counting(self) -> bool:
        return self.variances is None

    @property
    def starts(self) -> NDArray[Any]:
        return self.line.starts[self.used]

    @cached_property
    def weights(self) -> Floats:
        return np.ones(len(self.used)) if self.counting else self.sizes.astype(float)

    @cached_property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights))

    @cached_property
    def noise(self) -> float:
        """The sampling variance of a level of weight one, or zero where periods have too few rows to show it."""
        if self.variances is None:
            return self.mean
        spare = self.sizes - 1
        return float(spare @ self.variances / spare.sum()) if spare.sum() >= len(self.used) else 0.0

    @cached_property
    def variation(self) -> float:
        """The sum of squares of the rows, or of the counts, about their mean."""
        inside = 0 if self.variances is None else (self.sizes - 1) @ self.variances
        return float(inside + self.weights @ (self.values - self.mean) ** 2)

    def chance_of(self, scatter: float, freedom: int) -> float:
        """How often sampling alone gives at least this weighted variance about a fit."""
        return float(special.chdtrc(freedom, scatter * freedom / self.noise)) if self.noise > 0 else 0.0

    def strength(self, fitted: Floats) -> float:
        """How much of the variation a fit accounts for, on the scale of a correlation."""
        if self.variation == 0:
            return 0.0
        explained = float(self.weights @ (fitted - self.mean) ** 2 / self.variation) ** 0.5
        # A steady change is still a small one when it is a small part of the count.
        return min(explained, float(np.ptp(fitted)) / self.mean) if self.counting else explained


def levels(line: Timeline, values: Floats | None, rows: Rows = slice(None)) -> Levels:
    """Counts leave out incomplete periods, and means leave out empty ones."""
    codes, periods = line.codes[rows], len(line.starts)
    if values is None:
        used = np.flatnonzero(~line.partial)
        sizes = np.bincount(codes, minlength=periods)[used]
        return Levels(line, used, sizes.astype(float), sizes, None)
    every = moments(values[rows], codes, periods)
    used = np.flatnonzero(every.n)
    return Levels(line, used, every.mean[used], every.n[used], every.variance[used])


def levels_by_group(line: Timeline, values: Floats | None, codes: Ints) -> dict[int, Levels]:
    """The levels of the largest groups that have enough rows, by code."""
    sizes = np.bincount(codes)
    each = {int(code): levels(line, values, codes == code) for code in np.argsort(-sizes, kind="stable")[:MAX_GROUPS]}
    return {code: data for code, data in each.items() if data.sizes.sum() >= MIN_GROUP_ROWS}


def group_count(codes: Ints) -> int:
    return min(MAX_GROUPS, int(np.count_nonzero(np.bincount(codes))))
