"""How many independent rows a relationship is worth, when rows follow each other in time or share an entity."""

from dataclasses import dataclass

import numpy as np
from scipy import signal, stats

from datamind.methods.columns import Floats, Ints
from datamind.methods.stats.dependence import autocorrelation, may_be_walk

_FEWEST = 4.0
_MIN_SERIES = 12
_BLOCKS = 20
# How much stronger the evidence from the steps must be to stand without the levels.
_STEPS_ALONE = 20


@dataclass(frozen=True)
class Worth:
    """`steps_p` tests the changes from row to row, where both series may be random walks."""

    rows: int
    effective: float
    freedom: float
    steps_p: float | None = None

    def p_value(self, f: float, terms: int = 1) -> float:
        """The p-value of an F statistic that was computed as if the rows were independent."""
        p = float(stats.f.sf(f * (self.effective - 2) / (self.rows - 2), terms, self.freedom))
        return p if self.steps_p is None else max(self.steps_p, min(p, _STEPS_ALONE * self.steps_p))


def serial(x: Floats, y: Floats, residuals: Floats, in_time: bool, terms: int) -> Worth | None:
    """Bartlett's formula. Without `in_time` the order is only the table's, and weak signs do not count."""
    n = len(x)
    if n < _MIN_SERIES:
        return None
    # A table that is merely ordered by group shows mild autocorrelation too.
    strong = min(_persistence(x), _persistence(residuals)) >= min(0.75, 0.35 + n / 250)
    if not strong and not (in_time and min(autocorrelation(x), autocorrelation(residuals)) > 2.5 / n**0.5):
        return None
    slow = _slow_inflation(x, residuals, terms)
    effective = min(_bartlett(x, residuals, terms), n / _long_inflation(x, residuals), n / slow)
    effective = max(_FEWEST, effective)
    walks = slow > 1 or (may_be_walk(x) and may_be_walk(residuals))
    return Worth(n, effective, effective - 2, _steps_p(x, y) if walks else None)


def clustered(x: Floats, residuals: Floats, entities: Ints) -> Worth | None:
    """Moulton's design effect, with degrees of freedom that fall towards the number of entities as it grows."""
    n, sizes = len(x), np.bincount(entities)
    if not 1 < len(sizes) < n:
        return None
    inflation = 1 + (sizes @ sizes / n - 1) * _intraclass(x, entities) * _intraclass(residuals, entities)
    if inflation == 1:
        return None
    effective = max(_FEWEST, n / inflation)
    return Worth(n, effective, min(effective - 2, max(1, len(sizes) - 2) / (1 - 1 / inflation) ** 2))


def is_sorted(values: Floats, codes: Ints | None = None) -> bool:
    """Whether the values were sorted, perhaps inside groups: they go one way, in steps as uneven as random gaps."""
    steps = np.diff(values) if codes is None else np.diff(values)[np.diff(codes) == 0]
    if not len(steps):
        return False
    one_way = max((steps >= 0).mean(), (steps <= 0).mean()) > 0.98
    return bool(one_way and np.median(np.abs(steps)) < 0.85 * np.abs(steps).mean())


def is_arranged(cells: Ints) -> bool:
    """Whether categories come in runs because of sorting. A state that drifts over time also flickers at its edges."""
    runs = np.diff(np.flatnonzero(np.diff(cells, prepend=-1, append=-1)))
    return bool(len(runs) <= 1.5 * len(np.unique(cells)) or (runs == 1).mean() < 0.1)


def _persistence(values: Floats, terms: int = 1) -> float:
    """Autocorrelation, raised by its bias, which grows with the terms that were fitted and is worst for a walk."""
    rho = autocorrelation(values)
    return min(1.0, rho + terms * (1 + 5 * rho) / len(values))


def _bartlett(x: Floats, residuals: Floats, terms: int) -> float:
    product = _persistence(x) * _persistence(residuals, terms)
    return len(x) * (1 - product) / (1 + product)


def _slow_inflation(x: Floats, residuals: Floats, terms: int) -> float:
    """The cost of a slow drift in both series, which shows in the means of long blocks however noisy the rows are."""
    n = len(x)
    blocks = np.arange(n) * _BLOCKS // n
    if n < 3 * _BLOCKS:
        return 1.0
    a, b = (np.bincount(blocks, values) / np.bincount(blocks) for values in (x, residuals))
    if min(autocorrelation(a), autocorrelation(b)) < 0.3:
        return 1.0
    shared = _intraclass(x, blocks) * _intraclass(residuals, blocks)
    return 1 + shared * (n / max(2.0, _bartlett(a, b, terms)) - 1)


def _long_inflation(x: Floats, y: Floats) -> float:
    """The sum over all lags at which both series still remember, which a noisy series hides at the first lag."""
    n = len(x)
    a, b = (signal.correlate(v - v.mean(), v - v.mean(), method="fft")[n - 1 :] / (n * v.var()) for v in (x, y))
    end = int(np.argmax((a <= 0) | (b <= 0)))
    return 1 + 2 * float(a[1:end] @ b[1:end])


def _steps_p(x: Floats, y: Floats) -> float | None:
    """Whether the series move together from row to row, the way that their levels do. None if `x` barely steps."""
    dx, dy = np.diff(x), np.diff(y)
    if dx.std() <= 0.1 * abs(dx.mean()) or np.count_nonzero(dx) < _MIN_SERIES - 1:
        return None
    products = (dx - dx.mean()) * (dy - dy.mean()) * np.sign((x - x.mean()) @ (y - y.mean()))
    # Scaling by the products' own size keeps a few shared jumps from passing for many steps.
    size = float(products @ products) ** 0.5
    return min(1.0, 2 * float(stats.norm.sf(products.sum() / size))) if size else None


def _intraclass(values: Floats, entities: Ints) -> float:
    """The share of the variance that lies between entities, by one-way ANOVA."""
    n, sizes = len(values), np.bincount(entities)
    k, means = len(sizes), np.bincount(entities, values) / sizes
    between = sizes @ (means - values.mean()) ** 2 / (k - 1)
    within = ((values - means[entities]) ** 2).sum() / (n - k)
    total = between + ((n - sizes @ sizes / n) / (k - 1) - 1) * within
    return max(0.0, float((between - within) / total)) if total > 0 else 0.0
