"""Paired differences, and how far they can be trusted. The table is the unit: its questions and seeds are not."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

import numpy as np
from scipy import stats

from datamind.experiments.metrics import Metric

CONFIDENCE = 0.95
RESAMPLES = 9999
# Four tables fall on the same side by chance one time in eight, and a bootstrap would then always exclude zero.
MIN_TABLES = 5

Reading = Literal["better", "worse", "higher", "lower", "unclear", "identical", "constant", "too_few", "undefined"]


@dataclass(frozen=True)
class Pair:
    table: str
    reference: float
    other: float

    @property
    def difference(self) -> float:
        # Sums of the same figures in another order differ in their last bits.
        return round(self.other - self.reference, 12) + 0.0


@dataclass(frozen=True)
class Difference:
    """One metric under two conditions. `pairs` has an entry for each table where both define it."""

    metric: Metric
    pairs: list[Pair]

    @property
    def values(self) -> list[float]:
        return [pair.difference for pair in self.pairs]

    @property
    def reference(self) -> float | None:
        return fmean(pair.reference for pair in self.pairs) if self.pairs else None

    @property
    def other(self) -> float | None:
        return fmean(pair.other for pair in self.pairs) if self.pairs else None

    @property
    def mean(self) -> float | None:
        return round(fmean(self.values), 12) + 0.0 if self.pairs else None

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        return bootstrap_interval(self.values)

    @property
    def reading(self) -> Reading:
        if not self.pairs:
            return "undefined"
        if len(self.pairs) < MIN_TABLES:
            return "too_few"
        if not self.interval:
            return "constant" if self.mean else "identical"
        low, high = self.interval
        if low <= 0 <= high:
            return "unclear"
        direction: Reading = "higher" if low > 0 else "lower"
        if self.metric.better is None:
            return direction
        return "better" if direction == self.metric.better else "worse"


def pair_up(metric: Metric, values: Iterable[tuple[str, float | None, float | None]]) -> Difference:
    """From a table's name and both values for each of its seeds. Seeds are averaged within their table."""
    by_table: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for table, reference, other in values:
        if reference is not None and other is not None:
            by_table[table].append((reference, other))
    return Difference(metric, [Pair(table, *map(fmean, zip(*seeds, strict=True))) for table, seeds in by_table.items()])


def bootstrap_interval(differences: Sequence[float]) -> tuple[float, float] | None:
    """Hesterberg's expanded percentile interval of the mean. The plain one is far too narrow for a few tables."""
    n = len(differences)
    if n < MIN_TABLES or len(set(differences)) == 1:
        return None
    reach = math.sqrt(n / (n - 1)) * stats.t.ppf((1 + CONFIDENCE) / 2, n - 1)
    low, high = stats.bootstrap(
        (np.array(differences),),
        np.mean,
        n_resamples=RESAMPLES,
        confidence_level=2 * stats.norm.cdf(reach) - 1,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return round(float(low), 12) + 0.0, round(float(high), 12) + 0.0
