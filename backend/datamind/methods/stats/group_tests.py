"""The textbook tests of whether groups differ, by name, exactly as SciPy runs them."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from datamind.methods.columns import Floats
from datamind.methods.stats.differences import Comparison
from datamind.methods.stats.evidence import CORRELATION_STEPS, DIFFERENCE_STEPS, Z, evidence

TESTS = {
    "student": "Student's t-test",
    "welch": "Welch's t-test",
    "mann_whitney": "Mann-Whitney U test",
    "anova": "one-way ANOVA",
    "kruskal": "Kruskal-Wallis test",
    "ks": "Kolmogorov-Smirnov test",
}
FOR_TWO = ("student", "mann_whitney", "ks")
OF_RANKS = ("mann_whitney", "kruskal", "ks")


def named_test(test: str, samples: list[Floats], means: Comparison) -> Comparison:
    """`means` with this test in place of Welch's. The samples are in their groups' natural order."""
    functions = {
        "student": stats.ttest_ind,
        "mann_whitney": stats.mannwhitneyu,
        "anova": stats.f_oneway,
        "kruskal": stats.kruskal,
        "ks": stats.ks_2samp,
    }
    with warnings.catch_warnings():
        # SciPy warns about constant groups, and when it falls back from an exact p-value.
        warnings.simplefilter("ignore")
        result = functions[test](*samples)
    p, statistic = float(result.pvalue), float(result.statistic)
    if np.isnan(p):
        return means
    facts = {key: value for key, value in means.statistics.items() if not key.endswith(("statistic", "freedom"))}
    found = means.evidence.model_copy(update={"test": TESTS[test], "p_value": p})
    if test == "student":
        half = np.ptp(result.confidence_interval()) / 2
        gap = means.estimate[0] - means.estimate[1]
        facts |= {"difference_low": gap - half, "difference_high": gap + half, "degrees_of_freedom": result.df}
    elif test == "mann_whitney":
        facts |= _rank_biserial(*samples)
        r = facts["rank_biserial"]
        found = evidence(TESTS[test], p, "rank-biserial r", r, r, CORRELATION_STEPS)
    elif test == "kruskal":
        facts["epsilon_squared"] = size = statistic / (sum(map(len, samples)) - 1)
        found = evidence(TESTS[test], p, "epsilon squared", size, max(size, 0) ** 0.5, DIFFERENCE_STEPS)
    elif test == "ks":
        found = evidence(TESTS[test], p, "D", statistic, statistic)
    return replace(means, evidence=found, statistics=facts | {"statistic": statistic})


def _rank_biserial(first: Floats, second: Floats) -> dict[str, Any]:
    """How much more often the higher group's values exceed the other's than the reverse, with DeLong's interval."""
    ranks = np.split(stats.rankdata(np.concatenate([first, second])), [len(first)])
    beats = (ranks[0] - stats.rankdata(first)) / len(second), (ranks[1] - stats.rankdata(second)) / len(first)
    r = abs(2 * beats[0].mean() - 1)
    half = 2 * Z * sum(share.var(ddof=1) / len(share) for share in beats) ** 0.5
    return {"rank_biserial": r, "rank_biserial_low": max(-1, r - half), "rank_biserial_high": min(1, r + half)}
