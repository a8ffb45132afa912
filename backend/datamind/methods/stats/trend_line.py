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

    if len(levels) >= FEW_PERIODS:
        slope, test = serial_slope(design, values), "linear trend with AR(1) errors"
    else:
        spread = weights @ time**2
        value = float(weights @ (time * (levels - mean)) / spread)
        misfit, steps = _misfit(design, values), np.diff(levels)
        # A few periods say little alone. Their rows can speak for them, unless the periods jump about the line.
        steady = (steps > 0).all() or (steps < 0).all()
        if noise > 0 and (steady or stats.chi2.sf(misfit / noise, len(levels) - 2) > 0.05):
            variance = noise if len(levels) == 3 or not steady else max(noise, misfit / (len(levels) - 2))
            slope, test = Slope(value, (variance / spread) ** 0.5, rows - 2), "linear trend over rows"
        else:
            error = (misfit / (len(levels) - 2) / spread) ** 0.5
            slope, test = Slope(value, error, len(levels) - 2), "linear trend over periods"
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
