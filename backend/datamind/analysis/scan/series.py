"""Follow each number, and the count of rows, through time: trends, cycles and spikes, overall and by group."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datamind.analysis.planning.catalog import MAX_SUBGROUPS
from datamind.analysis.scan.durations import is_bound_to
from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.tautology import Tautologies
from datamind.analysis.scan.variables import Category, Number, Sample, Time, Variable
from datamind.methods import periods
from datamind.methods.columns import Floats
from datamind.methods.stats.cycles import strongest_cycle
from datamind.methods.stats.peaks import find_peak, peak_timeline
from datamind.methods.stats.period_levels import group_count, levels
from datamind.methods.stats.trend_line import MIN_PERIODS, group_trends, trend_line

MAX_SERIES = 32
MAX_GROUP_TRENDS = 90
MAX_GROUP_SPIKES = 24
_MIN_ROWS = 5


@dataclass(frozen=True)
class SeriesTests:
    """A series is a number, or None for the count of rows."""

    sample: Sample
    tautologies: Tautologies
    interest: Mapping[str, float]
    axis: Time

    def overall(self) -> Iterator[Lead]:
        # Most columns have no gaps, and share one set of periods.
        @cache
        def timelines(mask: bytes, counting: bool) -> tuple[periods.Timeline, list[periods.Timeline], periods.Timeline]:
            times = self.axis.values[np.frombuffer(mask, dtype=bool)]
            return periods.timeline(times, counting), periods.cycles(times), peak_timeline(times, counting, None)

        for number in self._series():
            rows = self.axis.known & (number.known if number else True)
            values, roles = number.values[rows] if number else None, self._roles(number, None)
            if not _varies(self.axis.values[rows], values):
                continue
            line, cycles, fine = timelines(rows.tobytes(), number is None)
            if len((data := levels(line, values)).used) >= MIN_PERIODS:
                yield Lead("trend", roles, trend_line(data).evidence)
            if cycle := strongest_cycle(cycles, values):
                yield Lead("seasonality", roles, cycle.evidence)
            if peak := find_peak(fine, values, None):
                yield Lead("spike", roles, peak.evidence)

    def by_group(self) -> Iterator[Lead]:
        groups = [each for each in self.sample.categories if len(each.labels) <= MAX_SUBGROUPS]
        pairs = [(number, by) for number, by in product(self._series(), groups) if self._can_split(number, by)]
        pairs.sort(key=lambda pair: -self._interest_in(pair[0]) - self.interest[pair[1].name])
        for place, (number, by) in enumerate(pairs[:MAX_GROUP_TRENDS]):
            rows = self.axis.known & by.known & (number.known if number else True)
            times, values, codes = self.axis.values[rows], number.values[rows] if number else None, by.codes[rows]
            if not _varies(times, values):
                continue
            line, roles = periods.timeline(times, number is None, group_count(codes)), self._roles(number, by)
            if trends := group_trends(line, values, codes):
                yield Lead("trend", roles, trends.evidence)
            if place < MAX_GROUP_SPIKES and (peak := find_peak(peak_timeline(times, not number, codes), values, codes)):
                yield Lead("spike", roles, peak.evidence)

    def _series(self) -> list[Number | None]:
        numbers = [
            number
            for number in (*self.sample.measures, *self.sample.rates)
            if not self.tautologies.between(self.axis.name, number.name)
            and not is_bound_to(number, self.axis, self.sample.times)
        ]
        counted = [] if periods.is_schedule(self.axis.values[self.axis.known]) else [None]
        return [*counted, *sorted(numbers, key=lambda number: -self.interest[number.name])[:MAX_SERIES]]

    def _interest_in(self, number: Number | None) -> float:
        return self.interest[number.name] if number else 0.5

    def _can_split(self, number: Number | None, by: Category) -> bool:
        names = [self.axis.name, by.name, *([number.name] if number else [])]
        return len(set(names)) == len(names) and not self.tautologies.between(*names)

    def _roles(self, number: Number | None, by: Category | None) -> dict[str, Variable]:
        return {role: each for role, each in (("time", self.axis), ("value", number), ("by", by)) if each}


def _varies(times: NDArray[Any], values: Floats | None) -> bool:
    return len(times) >= _MIN_ROWS and times.min() < times.max() and (values is None or values.min() < values.max())
