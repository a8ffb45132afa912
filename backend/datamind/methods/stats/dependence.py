"""Slopes whose uncertainty allows for neighbours that resemble each other."""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from datamind.methods.columns import Floats

# The Dickey-Fuller statistic that a random walk around a line falls below about one time in a hundred.
_NO_WALK = -4.0


@dataclass(frozen=True)
class Slope:
    value: float
    error: float
    freedom: float
    autocorrelation: float = 0.0
    may_be_walk: bool = False


def autocorrelation(values: Floats) -> float:
    """The correlation of each value with the next."""
    centred = values - values.mean()
    total = centred @ centred
    return float(centred[1:] @ centred[:-1] / total) if total > 0 else 0.0


def may_be_walk(values: Floats) -> bool:
    """Whether a Dickey-Fuller test leaves it open that the values are a random walk."""
    return _dickey_fuller(values - values.mean()) > _NO_WALK


def serial_slope(design: Floats, values: Floats) -> Slope:
    """The least-squares coefficient of the first column, with its error under AR(1) noise up to a random walk."""
    n, freedom = len(values), len(values) - design.shape[1]
    inverse = np.linalg.pinv(design)
    coefficients = inverse @ values
    residuals = values - design @ coefficients
    if np.abs(residuals).max() <= 1e-10 * np.abs(values).max():
        # An exact fit leaves only rounding, which must not pass for a slope.
        flat = np.abs(coefficients[0] * design[:, 0]).max() <= 1e-10 * np.abs(values).max()
        return Slope(0.0 if flat else coefficients[0], 0.0, freedom)
    measured = autocorrelation(residuals)
    walk = may_be_walk(residuals)
    # Removing a line hides some persistence, so the measured autocorrelation is raised by its bias and more.
    rho = 1.0 if walk else float(np.clip(measured + (2 + 8 * max(measured, 0)) / n, 0, 1))
    shocks = residuals[1:] - rho * residuals[:-1]
    variance = shocks @ shocks / max(freedom - 1, 1)
    # Averaging a walk over periods leaves its steps correlated too.
    variance *= 1 + 2 * rho * max(0.0, autocorrelation(shocks))
    # How much of each shock reaches the slope, through its own period and all later ones.
    reach = signal.lfilter([1], [1, -rho], inverse[0][::-1])[::-1]
    spread = reach[1:] @ reach[1:] + (reach[0] ** 2 / (1 - rho**2) if rho < 1 else 0)
    return Slope(coefficients[0], (variance * spread) ** 0.5, max(freedom - 1, 1), measured, walk)


def _dickey_fuller(residuals: Floats) -> float:
    """How firmly the residuals are pulled back to the line. The more negative, the less they are like a walk."""
    before, steps = residuals[:-1], np.diff(residuals)
    pull = before @ steps / (before @ before)
    noise = steps - pull * before
    return float(pull / max(float(noise @ noise / (len(steps) - 1) / (before @ before)), 1e-30) ** 0.5)
