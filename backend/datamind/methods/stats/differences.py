"""Means and rates of groups, and tests of whether they differ."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats

from datamind.methods.columns import Floats, Ints
from datamind.methods.outcome import Evidence
from datamind.methods.stats.contingency import independence
from datamind.methods.stats.evidence import ALPHA, DIFFERENCE_STEPS, Z, evidence, margin, t_test


@dataclass(frozen=True)
class Moments:
    """The size, mean and sample variance of each group."""

    n: Ints
    mean: Floats
    variance: Floats

    def take(self, codes: Ints) -> "Moments":
        return Moments(self.n[codes], self.mean[codes], self.variance[codes])

    @property
    def pooled_variance(self) -> float:
        return float((self.n - 1) @ self.variance / (self.n - 1).sum())

    @property
    def between(self) -> float:
        """The sum of squares between the groups."""
        return float(self.n @ (self.mean - np.average(self.mean, weights=self.n)) ** 2)


@dataclass(frozen=True)
class Comparison:
    """Each group's estimate and interval, the test, and the test's own statistics by name."""

    estimate: Floats
    low: Floats
    high: Floats
    evidence: Evidence
    statistics: dict[str, float]


def moments(values: Floats, codes: Ints, groups: int) -> Moments:
    n = np.bincount(codes, minlength=groups)
    mean = np.bincount(codes, values, groups) / np.maximum(n, 1)
    variance = np.bincount(codes, (values - mean[codes]) ** 2, groups) / np.maximum(n - 1, 1)
    # A constant group keeps a trace of variance from the rounding of its sum.
    return Moments(n, mean, np.where(variance > (1e-11 * mean) ** 2, variance, 0))


def compare_means(groups: Moments, cautious: bool = True) -> Comparison:
    """Welch's t-test or Welch's ANOVA. A difference is the first group less the second."""
    half = margin(np.sqrt(groups.variance / groups.n), groups.n - 1)
    found, statistics = _welch_t(groups) if len(groups.n) == 2 else _welch_anova(groups, cautious)
    return Comparison(groups.mean, groups.mean - half, groups.mean + half, found, statistics)


def last_stands_apart(ranked: Moments) -> bool:
    """Whether the last of three or more groups, in order of their means, differs from a rest that are much alike."""
    if len(ranked.n) < 3:
        return False
    every = np.arange(len(ranked.n))
    whole, without_first, without_last = (ranked.take(codes).between for codes in (every, every[1:], every[:-1]))
    by_chance = ranked.pooled_variance * stats.chi2.isf(ALPHA, len(every) - 2)
    # Three evenly spaced means leave a quarter of the whole, whichever end is taken away.
    return bool(without_last < min(without_first, whole / 4) and without_last <= max(whole / 10, by_chance))


def wilson(rate: Any, n: Any) -> tuple[Any, Any]:
    """The ends of Wilson's interval, for one proportion or an array of them."""
    centre = (rate + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * np.sqrt(rate * (1 - rate) / n + Z**2 / (4 * n**2)) / (1 + Z**2 / n)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


def compare_rates(groups: Moments) -> Comparison:
    """Percentages with Wilson intervals, and Newcombe's interval for the difference of two."""
    n, rate = groups.n, groups.mean
    low, high = wilson(rate, n)
    hits = np.rint(rate * n).astype(np.intp)
    test = independence(np.column_stack([hits, n - hits]))
    statistics = {"statistic": test.chi_square, "p_value": test.chi_square_p, "cramers_v": test.evidence.effect}
    if len(n) == 2:
        gap = rate[0] - rate[1]
        statistics["difference_low"] = 100 * (gap - np.hypot(rate[0] - low[0], high[1] - rate[1]))
        statistics["difference_high"] = 100 * (gap + np.hypot(high[0] - rate[0], rate[1] - low[1]))
    return Comparison(100 * rate, 100 * low, 100 * high, test.evidence, statistics)


def widened(result: Comparison, factor: float) -> Comparison:
    """The same estimates with every interval wider by `factor`, for rows that are worth fewer independent ones."""
    estimate, statistics = result.estimate, dict(result.statistics)
    centres = statistics | {"difference": estimate[0] - estimate[-1]}
    for key, end in result.statistics.items():
        name, _, side = key.rpartition("_")
        if side in ("low", "high"):
            statistics[key] = centres[name] + factor * (end - centres[name])
    low, high = (estimate + factor * (end - estimate) for end in (result.low, result.high))
    if "cramers_v" in statistics:
        low, high = low.clip(0, 100), high.clip(0, 100)
    return replace(result, low=low, high=high, statistics=statistics)


def _welch_t(groups: Moments) -> tuple[Evidence, dict[str, float]]:
    n, gap = groups.n, groups.mean[0] - groups.mean[1]
    parts = groups.variance / n
    if not parts.any():
        return _separated()
    error = parts.sum() ** 0.5
    freedom = 1 / ((parts / parts.sum()) ** 2 / (n - 1)).sum()
    d = gap / groups.pooled_variance**0.5
    d_half = Z * ((1 / n).sum() + d**2 / (2 * n.sum())) ** 0.5
    p = t_test(gap, error, freedom)
    return evidence("Welch's t-test", p, "Cohen's d", d, d / (d**2 + 4) ** 0.5, DIFFERENCE_STEPS), {
        "difference_low": gap - margin(error, freedom),
        "difference_high": gap + margin(error, freedom),
        "cohens_d": d,
        "cohens_d_low": d - d_half,
        "cohens_d_high": d + d_half,
        "statistic": gap / error,
        "degrees_of_freedom": freedom,
    }


def _welch_anova(groups: Moments, cautious: bool) -> tuple[Evidence, dict[str, float]]:
    n, k, pooled = groups.n, len(groups.n), groups.pooled_variance
    if pooled == 0:
        return _separated()
    # A group without spread would get infinite weight.
    weights = n / np.where(groups.variance > 0, groups.variance, pooled)
    unevenness = ((1 - weights / weights.sum()) ** 2 / (n - 1)).sum() / (k**2 - 1)
    f = float(weights @ (groups.mean - np.average(groups.mean, weights=weights)) ** 2) / (k - 1)
    f /= 1 + 2 * (k - 2) * unevenness
    test, p = "Welch's ANOVA", stats.f.sf(f, k - 1, 1 / (3 * unevenness))

    between = float(n @ (groups.mean - np.average(groups.mean, weights=n)) ** 2)
    total = between + pooled * (n.sum() - k)
    # Welch's test finds differences in noise when groups are many and small, so the classic test must agree.
    classic = between / (k - 1) / pooled
    if cautious and n.min() < k and (classic_p := stats.f.sf(classic, k - 1, n.sum() - k)) > p:
        test, f, p = "one-way ANOVA", classic, classic_p
    omega = max(0, (between - (k - 1) * pooled) / (total + pooled))
    statistics = {"explained_percent": 100 * omega, "omega_squared": omega, "eta_squared": between / total}
    return evidence(test, p, "omega squared", omega, omega**0.5, DIFFERENCE_STEPS), statistics | {"statistic": f}


def _separated() -> tuple[Evidence, dict[str, float]]:
    """Groups that are each constant: the group fixes the value, and there is no noise to test against."""
    found = evidence("no variation within groups", 0, "omega squared", 1, 1, DIFFERENCE_STEPS)
    return found, {"explained_percent": 100, "omega_squared": 1, "eta_squared": 1}
