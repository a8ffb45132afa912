"""Quick tests of one relationship, in one form, for searches that try many."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from datamind.methods.columns import Floats, Ints
from datamind.methods.dependent_rows import Dependence, Layout
from datamind.methods.outcome import Evidence
from datamind.methods.stats.differences import compare_means, moments
from datamind.methods.stats.effective_rows import is_arranged, is_sorted
from datamind.methods.stats.evidence import evidence

_MIN_ROWS = 5


@dataclass(frozen=True)
class Link:
    """A test that takes the rows as independent, with what is needed to correct it where they are not.

    `share` is the root of the share of variation explained. `searched` counts the places where the test looked.
    """

    evidence: Evidence
    share: float
    f: float
    terms: int
    fitted: Floats
    values: Floats
    residuals: Floats
    row_order: bool
    searched: int = 1

    def within(self, layout: Layout) -> tuple[Evidence, Dependence | None]:
        """The evidence once dependent rows are allowed for."""
        if np.ptp(self.fitted) == 0 or self.residuals.std() <= 1e-9 * self.values.std():
            return self.evidence, None
        dependence = layout.dependence(self.fitted, self.values, self.residuals, self.row_order, self.terms)
        if dependence is None:
            return self.evidence, None
        p = min(1.0, self.searched * dependence.worth.p_value(self.f, self.terms))
        return self.evidence.model_copy(update={"p_value": max(p, self.evidence.p_value)}), dependence


def line_link(x: Floats, y: Floats) -> Link | None:
    """Pearson's correlation. Like the others here, it takes rows without gaps, and gives None for too few."""
    if len(x) < _MIN_ROWS or np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    a, b = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    r = float(np.clip(a @ b / len(x), -1, 1))
    f = r**2 * (len(x) - 2) / max(1 - r**2, 1e-15)
    found = evidence("Pearson correlation", special.fdtrc(1, len(x) - 2, f), "r", r, r)
    return Link(found, abs(r), f, 1, a, b, b - r * a, not is_sorted(y))


def group_link(values: Floats, codes: Ints) -> Link | None:
    """Welch's test of the groups that have two rows or more."""
    if len(values) < _MIN_ROWS:
        return None
    every = moments(values, codes, int(codes.max()) + 1)
    groups = every.take(np.flatnonzero(every.n >= 2))
    terms = len(groups.n) - 1
    if terms < 1 or (np.ptp(groups.mean) == 0 and not groups.variance.any()):
        return None
    between = float(groups.n @ (groups.mean - np.average(groups.mean, weights=groups.n)) ** 2)
    pooled, fitted = groups.pooled_variance, every.mean[codes]
    share = (max(0, between - terms * pooled) / (between + pooled * (groups.n.sum() - terms))) ** 0.5
    f = between / terms / pooled if pooled else np.inf
    found = compare_means(groups).evidence
    return Link(found, share, f, terms, fitted, values, values - fitted, not is_sorted(values, codes))


def category_link(first: Ints, second: Ints) -> Link | None:
    """The smaller of Pearson's and the likelihood-ratio chi-square: thin cells inflate one or the other."""
    a, b = (np.cumsum(np.bincount(codes) > 0)[codes] - 1 for codes in (first, second))
    n = len(a)
    if n < _MIN_ROWS or not a.max() or not b.max():
        return None
    shape = np.array([a.max(), b.max()]) + 1
    cells = a * shape[1] + b
    observed = np.bincount(cells, minlength=shape.prod()).reshape(shape)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / n
    excess, freedom = (observed - expected) / np.sqrt(expected), int((shape - 1).prod())
    chi_square = float((excess**2).sum())
    statistic = max(0, min(chi_square, 2 * special.xlogy(observed, observed / expected).sum()))
    # Bergsma's correction: by chance alone, plain V grows with the number of categories.
    room = (shape - (shape - 1) ** 2 / (n - 1)).min() - 1
    v = min(1.0, (max(0, chi_square / n - freedom / (n - 1)) / room) ** 0.5) if room > 0 else 0.0
    found = evidence("chi-square test", special.chdtrc(freedom, statistic), "Cramér's V", v, v)
    # Dependence is judged on the combination that stands out.
    i, j = divmod(int(excess.argmax()), shape[1])
    x, y = (a == i).astype(float), (b == j).astype(float)
    residuals = y - np.where(a == i, y[a == i].mean(), y[a != i].mean())
    return Link(found, v, statistic / freedom, freedom, x, y, residuals, not is_arranged(cells))
