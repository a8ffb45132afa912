"""The run of periods that stands furthest from the periods on both sides of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from datamind.methods import periods
from datamind.methods.columns import Floats, Ints
from datamind.methods.outcome import Evidence
from datamind.methods.stats.evidence import evidence
from datamind.methods.stats.period_levels import Levels, Rows, group_count, levels, levels_by_group

MIN_PERIODS = 8
_WIDTHS = (1, 2, 3, 4, 6, 9)
_MIN_FLANK = 2
_ROWS_TO_RANK = 3
_MAX_READINGS = 1500
# Single readings have heavier tails than the normal distribution allows.
_MAX_FREEDOM_OF_READINGS = 8


@dataclass(frozen=True)
class Peak:
    """`window` and `flanks` are positions in `data`. `group` is a code, or -1 for all rows."""

    data: Levels
    group: int
    window: slice
    flanks: Ints
    evidence: Evidence

    @property
    def level(self) -> float:
        return float(np.average(self.data.values[self.window], weights=self.data.weights[self.window]))

    @property
    def usual(self) -> float:
        return float(np.average(self.data.values[self.flanks], weights=self.data.weights[self.flanks]))


@dataclass(frozen=True)
class _Window:
    start: int
    width: int
    score: float
    p_value: float


def peak_timeline(times: NDArray[Any], counting: bool, codes: Ints | None) -> periods.Timeline:
    """Regular readings keep their own period, since averaging would hide one that stands out."""
    if not counting and periods.is_schedule(times):
        return periods.timeline(times, counting, most=_MAX_READINGS)
    return periods.timeline(times, counting, 1 if codes is None else group_count(codes))


def find_peak(line: periods.Timeline, values: Floats | None, codes: Ints | None) -> Peak | None:
    """The clearest spike or dip, in any one group if there are groups. Its p-value pays for the whole search."""
    series = {-1: levels(line, values)} if codes is None else levels_by_group(line, values, codes)
    found: list[tuple[_Window, int]] = []
    for code, data in series.items():
        if len(data.used) >= MIN_PERIODS:
            found += [(window, code) for window in _windows(*_steadied(data, values, _members(codes, code)))]
    if not found:
        return None
    best, code = min(found, key=lambda pair: (pair[0].p_value, -pair[0].score))
    data, stop, reach = series[code], best.start + best.width, _reach(best.width)
    flanks = np.r_[max(0, best.start - reach) : best.start, stop : min(len(data.used), stop + reach)]
    p = best.p_value
    if values is not None:
        rows = _members(codes, code)
        p = max(p, _chance_of_events(values[rows], np.isin(line.codes[rows], data.used[best.start : stop])))
    # Each width was tried at each place, both upwards and downwards.
    p = min(1.0, p * 2 * sum(len(series[group].used) for _, group in found))
    peak = Peak(data, code, slice(best.start, stop), flanks, evidence("scan for a peak", p, "", 0, 0))
    gap = peak.level - peak.usual
    return replace(peak, evidence=evidence("scan for a peak", p, "gap to the usual level", gap, _strength(peak)))


def _members(codes: Ints | None, code: int) -> Rows:
    return slice(None) if codes is None else codes == code


def _steadied(data: Levels, values: Floats | None, rows: Rows) -> tuple[Levels, float]:
    """The levels on a scale where noise is near normal, and the variance that sampling gives a weight of one."""
    if values is None:
        return replace(data, values=2 * np.sqrt(data.values + 3 / 8)), 1.0
    if data.sizes.mean() < _ROWS_TO_RANK:
        skewed = data.values.min() > 0 and data.values.max() > 3 * np.median(data.values)
        return replace(data, values=np.log(data.values)) if skewed else data, 0.0
    # On ranks, one far value cannot make its period a spike.
    scores = np.zeros(len(values))
    scores[rows] = special.ndtri(stats.rankdata(values[rows]) / (data.sizes.sum() + 1))
    ranked = levels(data.line, scores, rows)
    return ranked, ranked.noise


def _chance_of_events(values: Floats, inside: NDArray[np.bool_]) -> float:
    """Where most rows have one value, a few events are far from normal on any scale, so they are counted exactly."""
    events = values != np.median(values)
    if events.mean() > 0.5:
        return 0.0
    draw, seen = (len(values), events.sum(), inside.sum()), events[inside].sum()
    return float(min(stats.hypergeom.sf(seen - 1, *draw), stats.hypergeom.cdf(seen, *draw)))


def _reach(width: int) -> int:
    return max(4, 2 * width)


def _windows(data: Levels, noise: float) -> Iterator[_Window]:
    """The best window of each width. It must pass both flanks, so a step or a trend does not count."""
    count = len(data.used)
    totals, weights = (np.r_[0, np.cumsum(each)] for each in ((data.values - data.mean) * data.weights, data.weights))
    for width in (width for width in _WIDTHS if 5 * width <= count):
        starts = np.arange(_MIN_FLANK, count - width - _MIN_FLANK + 1)
        edges = np.clip(starts + np.array([-_reach(width), 0, width, width + _reach(width)])[:, None], 0, count)
        sizes = np.diff(weights[edges], axis=0)
        means = np.diff(totals[edges], axis=0) / sizes
        gaps = (means[1] - means[[0, 2]]) / np.sqrt(1 / sizes[1] + 1 / sizes[[0, 2]])
        scores = np.where(gaps[0] * gaps[1] > 0, np.abs(gaps).min(axis=0), 0)
        best = int(scores.argmax())
        if scores[best] > 1e-9 * data.variation**0.5:
            start = int(starts[best])
            yield _Window(start, width, scores[best], _chance(data, noise, start, width, scores[best]))


def _chance(data: Levels, noise: float, start: int, width: int, score: float) -> float:
    """How often the other periods would give this score, by their sampling noise or else by their own swings."""
    values, weights = (np.delete(each, slice(start, start + width)) for each in (data.values, data.weights))
    time = np.delete(data.used, slice(start, start + width))
    residuals = values - np.polyval(np.polyfit(time, values, 1, w=np.sqrt(weights)), time)
    freedom = len(values) - 2
    scatter = float(weights @ residuals**2) / freedom
    if noise > 0 and special.chdtrc(freedom, scatter * freedom / noise) > 0.01:
        rows = np.inf if data.counting else max(freedom, data.sizes.sum() - len(data.used))
        return float(special.stdtr(rows, -score / max(noise, scatter) ** 0.5))
    totals, sizes = (np.r_[0, np.cumsum(each)] for each in (residuals * weights, weights))
    reach = min(_reach(width), len(values) // 3)
    edges = np.arange(len(values) - width - reach + 1) + np.array([0, width, width + reach])[:, None]
    spans = np.diff(sizes[edges], axis=0)
    means = np.diff(totals[edges], axis=0) / spans
    swing = max(noise, float(np.mean((means[0] - means[1]) ** 2 / (1 / spans).sum(axis=0))))
    if swing == 0:
        # Where nothing else ever happens, one event is as likely in any period.
        return 1 / len(data.used)
    return float(special.stdtr(min(freedom / width, _MAX_FREEDOM_OF_READINGS), -score / swing**0.5))


def _strength(peak: Peak) -> float:
    """The gap in standard deviations of the other rows or counts, put on the scale of a correlation."""
    data, gap = peak.data, abs(peak.level - peak.usual)
    others = np.delete(np.arange(len(data.used)), peak.window)
    variances = None if data.variances is None else data.variances[others]
    rest = Levels(data.line, data.used[others], data.values[others], data.sizes[others], variances)
    if gap == 0:
        return 0.0
    # The furthest of many single levels is two or three deviations out by chance, so those need a wider yardstick.
    spread = (rest.variation / rest.weights.sum()) ** 0.5 * (
        2 if data.sizes.mean() >= _ROWS_TO_RANK and not data.counting else 7
    )
    strength = gap / float(np.hypot(gap, spread))
    return min(strength, gap / max(peak.level, peak.usual)) if data.counting else strength
