"""Tell a few far values from the body of a column."""

import math

import numpy as np
from numpy.typing import NDArray

from datamind.methods.columns import Floats, require_choice

_THRESHOLDS = {"iqr": 1.5, "zscore": 3.0}


def ordinary(values: Floats) -> NDArray[np.bool_]:
    """False beyond Tukey's outer fences, unless so many values are there that they are a population of their own."""
    q1, q3 = np.quantile(values[:: max(1, len(values) // 200_000)], [0.25, 0.75])
    inside: NDArray[np.bool_] = (values >= q1 - 3 * (q3 - q1)) & (values <= q3 + 3 * (q3 - q1))
    few = (~inside).sum() <= max(2, 0.05 * len(values))
    return inside if q1 < q3 and few else np.ones(len(values), dtype=bool)


def outlier_threshold(rule: str, threshold: float | None) -> float:
    """The given threshold, checked, or the rule's usual one."""
    require_choice("rule", rule, _THRESHOLDS)
    if threshold is None:
        return _THRESHOLDS[rule]
    if not isinstance(threshold, int | float) or not 0 < threshold < math.inf:
        raise ValueError(f"threshold cannot be {threshold!r}. Give a number above zero.")
    return threshold


def bounds(values: Floats, rule: str, threshold: float, population: bool) -> tuple[float, float]:
    """Tukey's fences, or the values whose z-score equals the threshold. With `population`, that is SciPy's z-score."""
    if rule == "iqr" or values.min() == values.max():
        q1, q3 = np.quantile(values, [0.25, 0.75])
        return q1 - threshold * (q3 - q1), q3 + threshold * (q3 - q1)
    mean, reach = values.mean(), threshold * values.std(ddof=0 if population else 1)
    return mean - reach, mean + reach
