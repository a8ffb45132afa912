"""Whether a series repeats over the year, the week or the day."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from datamind.methods.columns import Floats, Ints
from datamind.methods.outcome import Evidence
from datamind.methods.periods import Timeline
from datamind.methods.stats.dependence import autocorrelation
from datamind.methods.stats.evidence import ALPHA, evidence
from datamind.methods.stats.period_levels import Levels, levels

_DAYS_IN_MONTH = 365.25 / 12


@dataclass(frozen=True)
class Cycle:
    """The level of each season that occurs, with any steady trend taken out."""

    data: Levels
    seasons: Ints
    levels: Floats
    rows: Ints
    autocorrelation: float
    evidence: Evidence


def strongest_cycle(lines: Iterable[Timeline], values: Floats | None) -> Cycle | None:
    """The strongest of the cycles that are clear, or else the nearest to clear. Its p-value pays for the choice."""
    found = [cycle for line in lines if (cycle := _cycle(_even_months(levels(line, values))))]
    if not found:
        return None
    clear = [cycle for cycle in found if cycle.evidence.p_value * len(found) < ALPHA / 50]
    best = max(clear, key=lambda c: c.evidence.strength) if clear else min(found, key=lambda c: c.evidence.p_value)
    p = min(1.0, best.evidence.p_value * len(found))
    return replace(best, evidence=best.evidence.model_copy(update={"p_value": p}))


def _even_months(data: Levels) -> Levels:
    """Scale counts to a month of average length, or February would be a low season of everything."""
    if not data.counting or data.line.period.name != "month":
        return data
    days = ((data.starts + 1).astype("datetime64[D]") - data.starts.astype("datetime64[D]")).astype(float)
    # The same number of rows in every month is a schedule, which does not grow with the month's length.
    return replace(data, values=data.values * _DAYS_IN_MONTH / days) if np.ptp(data.values) else data


def _cycle(data: Levels) -> Cycle | None:
    seasons, codes = np.unique(data.line.seasons(data.used), return_inverse=True)
    count, weights = len(data.used), data.weights
    freedom = count - len(seasons) - 2
    if len(seasons) < 2 or freedom < max(3, len(seasons) - 4):
        return None

    def inside(values: Floats) -> Floats:
        return values - _means(values, codes, weights)[codes]

    time = data.line.elapsed[data.used]
    slope = (weights * inside(time)) @ inside(data.values) / (weights @ inside(time) ** 2)
    flat = data.values - slope * (time - np.average(time, weights=weights))
    means, residuals = _means(flat, codes, weights), inside(flat)
    scatter = float(weights @ residuals**2) / (freedom + 1)
    between = float(weights @ (means[codes] - data.mean) ** 2) / (len(seasons) - 1)
    measured = autocorrelation(residuals * np.sqrt(weights))
    if between <= 1e-20 * (data.variation + data.mean**2):
        p = 1.0
    elif data.chance_of(scatter, freedom + 1) > 0.1 and data.sizes.sum() > count and measured < 2 / count**0.5:
        p = special.fdtrc(len(seasons) - 1, data.sizes.sum() - len(seasons), between / max(scatter, data.noise))
    else:
        p = _whitened_test(flat, codes, weights, float(np.clip(measured + (2 + 8 * max(measured, 0)) / freedom, 0, 1)))
    # Seasons differ a little by chance, so that share is taken off the effect.
    shrink = max(0.0, 1 - scatter / between) ** 0.5 if between > 0 else 0
    strength = data.strength(data.mean + shrink * (means[codes] - data.mean))
    found = evidence("seasonal F-test with AR(1) errors", p, "seasonal range", float(np.ptp(means)), strength)
    return Cycle(data, seasons, means, np.bincount(codes, data.sizes).astype(np.intp), measured, found)


def _whitened_test(values: Floats, codes: Ints, weights: Floats, rho: float) -> float:
    """Compare the seasons on what each period adds to the one before, so that slow drift is no season."""
    shocks, codes = values[1:] - rho * values[:-1], codes[1:]
    weights = 1 / (1 / weights[1:] + rho**2 / weights[:-1])
    fitted, seasons = _means(shocks, codes, weights)[codes], len(np.unique(codes))
    freedom = len(shocks) - seasons - 1
    between = weights @ (fitted - np.average(shocks, weights=weights)) ** 2 / max(1, seasons - 1)
    scatter = weights @ (shocks - fitted) ** 2 / freedom
    return float(special.fdtrc(max(1, seasons - 1), freedom, between / scatter)) if scatter > 0 else 0.0


def _means(values: Floats, codes: Ints, weights: Floats) -> Floats:
    return np.bincount(codes, values * weights) / np.maximum(np.bincount(codes, weights), 1e-300)
