"""The straight line through the periods of a series, and how sure its slope is."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from datamind.methods.columns import Floats, Ints
from datamind.methods.outcome import Evidence
from datamind.methods.periods import Timeline
from datamind.methods.stats.dependence import Slope, serial_slope
from datamind.methods.stats.evidence import evidence, t_test
from datamind.methods.stats.period_levels import Levels, levels_by_group

FEW_PERIODS = 8
MIN_PERIODS = 3


@dataclass(frozen=True)
class TrendLine:
    """`chance` is how often sampling alone would scatter the levels this far about the line."""

    data: Levels
    slope: Slope
    fitted: Floats
    seasonal: bool
    chance: float
    evidence: Evidence


@dataclass(frozen=True)
class GroupTrends:
    """Each group's line by its code, and the group whose slope is furthest from the others'."""

    lines: dict[int, TrendLine]
    standout: int
    others_slope: float
    evidence: Evidence


def trend_line(data: Levels, may_drift: bool = True) -> TrendLine:
    """Fit the levels by weighted least squares. There are at least `MIN_PERIODS` of them."""
    elapsed, weights = data.line.elapsed[data.used], data.weights
    time = elapsed - np.average(elapsed, weights=weights)
    root = np.sqrt(weights)
    design, values = np.column_stack([time, np.ones(len(time))]) * root[:, None], (data.values - data.mean) * root
    seasonal = False
    if data.line.period.cycle:
        seasons = data.line.seasons(data.used)
        full = np.column_stack([time, seasons[:, None] == np.unique(seasons)]) * root[:, None]
        seasonal = _fits_better(full, design, values)
        design = full if seasonal else design

    slope, test, chance = _slope(data, design, values, may_drift)
    fitted = data.mean + slope.value * time
    p = t_test(slope.value, slope.error, slope.freedom)
    found = evidence(test, p, f"change per {data.line.unit}", slope.value, data.strength(fitted))
    return TrendLine(data, slope, fitted, seasonal, chance, found)


def group_trends(line: Timeline, values: Floats | None, codes: Ints) -> GroupTrends | None:
    """Set each group's slope against the others'. Counts are compared by growth, since groups differ in size."""
    usable = levels_by_group(line, values, codes).items()
    lines = {code: trend_line(data) for code, data in usable if len(data.used) >= MIN_PERIODS}
    if len(lines) < 2:
        return None
    loose = [code for code, fit in lines.items() if not 0.001 < fit.chance < 0.999]
    # Where the other groups show that such series do not wander, one that leaves its line is not wandering either.
    if len(loose) == 1 and len(lines) > 2 and lines[loose[0]].data.noise > 0:
        lines = {code: trend_line(fit.data, may_drift=False) for code, fit in lines.items()}
    fits = list(lines.values())
    scales = np.array([fit.data.mean if values is None else 1 for fit in fits])
    slopes = np.array([fit.slope.value for fit in fits]) / scales
    variances = (np.array([fit.slope.error for fit in fits]) / scales) ** 2
    shares = np.array([fit.data.sizes.sum() for fit in fits]) * (1 - np.eye(len(fits)))
    shares /= shares.sum(axis=1, keepdims=True)
    gaps, errors = slopes - shares @ slopes, np.sqrt(variances + shares**2 @ variances)
    # Measured from the median, or one wild group would make all the rest look odd. Of two, the one that moves counts.
    distances = np.abs(slopes - np.median(slopes)) / np.maximum(errors, 1e-12 * np.abs(slopes).max() + 1e-300)
    best = int(np.abs(slopes).argmax() if len(fits) == 2 else distances.argmax())
    data = fits[best].data
    elapsed = line.elapsed[data.used]
    apart = gaps[best] * scales[best] * (elapsed - np.average(elapsed, weights=data.weights))
    # Against the scatter about every group's own line, so that a flat group among rising ones can stand out.
    scatter = sum(fit.data.variation * (1 - fit.evidence.strength**2) for fit in fits)
    scatter /= sum(fit.data.weights.sum() for fit in fits)
    moved = float(np.average(apart**2, weights=data.weights))
    strength = (moved / (moved + scatter)) ** 0.5 if moved else 0
    if values is None:
        strength = min(strength, np.ptp(apart) / data.mean)
    p = min(1, t_test(gaps[best], errors[best], fits[best].slope.freedom) * (1 if len(fits) == 2 else len(fits)))
    # Counts are compared by their growth, since a large group gains more rows at the same rate.
    name, gap = ("percent growth", 100 * gaps[best]) if values is None else ("change", gaps[best])
    found = evidence("difference of linear trends", p, f"gap in {name} per {line.unit}", gap, strength)
    return GroupTrends(lines, list(lines)[best], float(shares[best] @ (slopes * scales)), found)


def _slope(data: Levels, design: Floats, values: Floats, may_drift: bool) -> tuple[Slope, str, float]:
    freedom, spread = len(values) - design.shape[1], float(design[:, 0] @ design[:, 0])
    scatter, value = _misfit(design, values) / freedom, float(np.linalg.lstsq(design, values)[0][0])
    by_rows = Slope(value, (max(data.noise, scatter) / spread) ** 0.5, max(1, data.sizes.sum() - 2))
    chance = data.chance_of(scatter, freedom)
    # When sampling explains all the scatter about the line, the rows are independent evidence for it.
    explained = chance > 0.05 or not may_drift
    # Far less scatter than sampling would give means that the same things were measured in every period.
    panel = chance > 0.99 and not data.counting
    if len(values) >= FEW_PERIODS and (panel or not explained):
        serial = serial_slope(design, values)
        if not panel or serial.error > by_rows.error:
            return serial, "linear trend with AR(1) errors", chance
    # A few periods say little alone, so their rows also speak for them if every step goes the same way.
    steps = np.diff(data.values)
    if explained or (data.noise > 0 and ((steps > 0).all() or (steps < 0).all())):
        return by_rows, "linear trend over rows", chance
    return Slope(value, (scatter / spread) ** 0.5, freedom), "linear trend over periods", chance


def _misfit(design: Floats, values: Floats) -> float:
    residuals = values - design @ np.linalg.lstsq(design, values)[0]
    return float(residuals @ residuals)


def _fits_better(full: Floats, plain: Floats, values: Floats) -> bool:
    """Whether a level for each season explains far more than chance, given two rounds of the seasons."""
    extra, freedom = full.shape[1] - plain.shape[1], len(values) - full.shape[1]
    if extra < 1 or len(values) < 2 * (extra + 1):
        return False
    before, after = _misfit(plain, values), _misfit(full, values)
    if before <= 1e-20 * (values @ values):
        return False
    return bool((before - after) / extra > stats.f.isf(0.001, extra, freedom) * after / freedom)
