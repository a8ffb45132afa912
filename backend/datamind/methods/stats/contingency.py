"""The test of a table of counts."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from datamind.methods.columns import Ints
from datamind.methods.outcome import Evidence
from datamind.methods.stats.evidence import evidence

_RESAMPLES = 4999
_MAX_RESAMPLED_CELLS = 300


@dataclass(frozen=True)
class Independence:
    evidence: Evidence
    chi_square: float
    chi_square_p: float
    freedom: int
    sparse: bool


def independence(observed: Ints, correction: bool = True) -> Independence:
    """SciPy's chi-square test, with Yates' `correction` for 2 x 2. The evidence is exact where counts are small."""
    observed = observed[observed.any(axis=1)][:, observed.any(axis=0)]
    textbook = stats.chi2_contingency(observed, correction)
    test, p, freedom, expected = "chi-square test", textbook.pvalue, textbook.dof, textbook.expected_freq
    chi_square = ((observed - expected) ** 2 / expected).sum()
    sparse = bool((expected < 5).mean() > 0.2 or expected.min() < 1)
    if sparse and observed.size == 4:
        test, p = "Fisher's exact test", stats.fisher_exact(observed).pvalue
    elif sparse and observed.size <= _MAX_RESAMPLED_CELLS:
        tables = stats.random_table(observed.sum(axis=1), observed.sum(axis=0), seed=0).rvs(_RESAMPLES)
        chance = ((tables - expected) ** 2 / expected).sum(axis=(1, 2))
        test, p = "permutation chi-square test", (1 + (chance >= chi_square - 1e-9).sum()) / (1 + _RESAMPLES)

    n, shape = int(observed.sum()), np.array(observed.shape)
    v = (chi_square / n / (shape.min() - 1)) ** 0.5
    # Bergsma's correction: by chance alone, plain V grows with the number of categories.
    room = (shape - (shape - 1) ** 2 / (n - 1)).min() - 1
    corrected = (max(0, chi_square / n - freedom / (n - 1)) / room) ** 0.5 if room > 0 else 0
    found = evidence(test, min(1, p), "Cramér's V", v, corrected)
    return Independence(found, textbook.statistic, textbook.pvalue, int(freedom), sparse)
