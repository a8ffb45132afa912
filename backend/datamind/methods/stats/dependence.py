"""Slopes and correlations whose uncertainty allows for neighbours that resemble each other."""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from datamind.methods.columns import Floats

_NOTABLE = 0.5


@dataclass(frozen=True)
class Slope:
    value: float
    error: float
    freedom: float
    autocorrelation: float = 0.0
    dependent: bool = False


def autocorrelation(values: Floats) -> float:
    """The correlation of each value with the next."""
    centred = values - values.mean()
    total = centred @ centred
    return float(centred[1:] @ centred[:-1] / total) if total > 0 else 0.0


def effective_rows(x: Floats, y: Floats, residuals: Floats) -> float:
    """How many independent rows a correlation is worth, by Bartlett's formula on the order of the rows."""
    n = len(x)
    # Sorting by a column makes neighbours alike without making them dependent.
    if n < 20 or _is_sorted(y):
        return n
    # A sample's autocorrelation falls short of the truth, most of all for a random walk.
    first, second = (min(1.0, rho + (1 + 5 * rho) / n) for rho in (autocorrelation(x), autocorrelation(residuals)))
    if min(first, second) < 0.75:
        return n
    return max(4.0, n * (1 - first * second) / (1 + first * second))


def _is_sorted(values: Floats) -> bool:
    """Whether the values were sorted: they go one way, in steps as uneven as the gaps between random draws."""
    steps = np.diff(values)
    one_way = max((steps >= 0).mean(), (steps <= 0).mean()) > 0.98
    return bool(one_way and np.median(np.abs(steps)) < 0.85 * np.abs(steps).mean())


def serial_slope(design: Floats, values: Floats) -> Slope:
    """The least-squares coefficient of the first column, with its error under AR(1) noise up to a random walk."""
    n, freedom = len(values), len(values) - design.shape[1]
    inverse = np.linalg.pinv(design)
    coefficients = inverse @ values
    residuals = values - design @ coefficients
    if np.abs(residuals).max() <= 1e-10 * np.abs(values).max():
        return Slope(coefficients[0], 0.0, freedom)
    measured = autocorrelation(residuals)
    # Removing a line hides much of a random walk's persistence, so the estimate is raised generously.
    rho = float(np.clip(measured + (2 + 11 * max(measured, 0)) / n, 0, 1))
    shocks = residuals[1:] - rho * residuals[:-1]
    variance = shocks @ shocks / max(freedom - 1, 1)
    # Averaging a walk over periods leaves its steps correlated too.
    variance *= 1 + 2 * rho * max(0.0, autocorrelation(shocks))
    # How much of each shock reaches the slope, through its own period and all later ones.
    reach = signal.lfilter([1], [1, -rho], inverse[0][::-1])[::-1]
    spread = reach[1:] @ reach[1:] + (reach[0] ** 2 / (1 - rho**2) if rho < 1 else 0)
    dependent = measured > 0.2 and rho >= _NOTABLE
    return Slope(coefficients[0], (variance * spread) ** 0.5, max(freedom - 1, 1), measured, dependent)
