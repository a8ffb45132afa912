"""The straight line through a series of periods, and how sure its slope is."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from datamind.methods.columns import Floats, Ints
from datamind.methods.stats.dependence import Slope, serial_slope

FEW_PERIODS = 8


@dataclass(frozen=True)
class TrendLine:
    slope: Slope
    fitted: Floats
    seasonal: bool
    test: str


def trend_line(
    elapsed: Floats, levels: Floats, weights: Floats, seasons: Ints | None, noise: float, rows: int
) -> TrendLine:
    """Fit `levels` by weighted least squares. `noise / weights` is each level's sampling variance, if it is known."""
    time = elapsed - np.average(elapsed, weights=weights)
    mean = np.average(levels, weights=weights)
    root = np.sqrt(weights)
    design, values = np.column_stack([time, np.ones(len(time))]) * root[:, None], (levels - mean) * root
    seasonal = False
    if seasons is not None:
        full = np.column_stack([time, seasons[:, None] == np.unique(seasons)]) * root[:, None]
        seasonal = _fits_better(full, design, values)
        design = full if seasonal else design

    # When sampling explains all the scatter about the line, the rows are independent evidence for it.
    freedom, spread = len(levels) - design.shape[1], float(weights @ time**2)
    scatter = _misfit(design, values) / freedom
    explained = noise > 0 and stats.chi2.sf(scatter * freedom / noise, freedom) > 0.05
    if len(levels) >= FEW_PERIODS and not explained:
        slope, test = serial_slope(design, values), "linear trend with AR(1) errors"
    else:
        value, steps = float(np.linalg.lstsq(design, values)[0][0]), np.diff(levels)
        # A few periods say little alone, so their rows also speak for them if every step goes the same way.
        if explained or (noise > 0 and ((steps > 0).all() or (steps < 0).all())):
            slope, test = Slope(value, (max(noise, scatter) / spread) ** 0.5, rows - 2), "linear trend over rows"
        else:
            slope, test = Slope(value, (scatter / spread) ** 0.5, freedom), "linear trend over periods"
    return TrendLine(slope, mean + slope.value * time, seasonal, test)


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
