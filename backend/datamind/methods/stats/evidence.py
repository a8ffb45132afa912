"""The conventions that every test shares: its level, its intervals and the names of effect sizes."""

from bisect import bisect_right
from typing import Any

from scipy import stats

from datamind.methods.outcome import Evidence, Magnitude

ALPHA = 0.05
CONFIDENCE_PERCENT = 95
Z = float(stats.norm.isf(ALPHA / 2))

# Cohen's small, medium and large, on the scale of a correlation.
CORRELATION_STEPS = (0.1, 0.3, 0.5)
DIFFERENCE_STEPS = (0.0995, 0.243, 0.371)
_MAGNITUDES: tuple[Magnitude, ...] = ("negligible", "small", "medium", "large")


def evidence(
    test: str, p: float, effect_name: str, effect: float, strength: float, steps: tuple[float, ...] = CORRELATION_STEPS
) -> Evidence:
    strength = min(1.0, abs(strength))
    magnitude = _MAGNITUDES[bisect_right(steps, strength)]
    return Evidence(
        test=test, p_value=p, effect_name=effect_name, effect=effect, strength=strength, magnitude=magnitude
    )


def margin(error: Any, freedom: Any) -> Any:
    """Half the width of a t interval, for one standard error or an array of them."""
    return error * stats.t.isf(ALPHA / 2, freedom)


def t_test(estimate: float, error: float, freedom: float) -> float:
    """The two-sided p-value of an estimate against zero."""
    if error == 0:
        return float(estimate == 0)
    return float(2 * stats.t.sf(abs(estimate) / error, freedom))
