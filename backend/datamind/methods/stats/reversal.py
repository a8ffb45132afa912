"""Simpson's paradox: a relationship that points the other way inside groups."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from datamind.methods.columns import Floats, Groups
from datamind.methods.stats.evidence import ALPHA, t_test

_MIN_ROWS = 5
_MIN_AGREEMENT = 0.75


@dataclass(frozen=True)
class Reversal:
    """The correlation and the slope that remain once each group's means are taken out."""

    groups: Groups
    r: float
    slope: float
    unanimous: bool

    @property
    def scope(self) -> str:
        return "every group" if self.unanimous else "most groups"


def find_reversal(x: Floats, y: Floats, sign: float, candidates: Iterable[Groups]) -> Reversal | None:
    """The strongest grouping inside which `x` and `y` relate significantly, and mostly, against `sign`."""
    found = (reversal for groups in candidates if (reversal := _inside(x, y, sign, groups)))
    return max(found, key=lambda reversal: abs(reversal.r), default=None)


def _inside(x: Floats, y: Floats, sign: float, groups: Groups) -> Reversal | None:
    known = groups.codes >= 0
    codes, x, y = groups.codes[known], x[known], y[known]
    n = np.bincount(codes)
    x = x - (np.bincount(codes, x) / np.maximum(n, 1))[codes]
    y = y - (np.bincount(codes, y) / np.maximum(n, 1))[codes]
    xx, yy, xy = (np.bincount(codes, product) for product in (x * x, y * y, x * y))
    usable = (n >= _MIN_ROWS) & (xx > 1e-12 * xx.sum()) & (yy > 1e-12 * yy.sum())
    # A few groups that hold little of the table cannot overturn it.
    if usable.sum() < 2 or n[usable].sum() < len(known) / 2:
        return None
    n, xx, yy, xy = n[usable], xx[usable].sum(), yy[usable].sum(), xy[usable]
    r = float(np.clip(xy.sum() / (xx * yy) ** 0.5, -1, 1))
    freedom = n.sum() - len(n) - 1
    against = xy * sign < 0
    significant = t_test(r, ((1 - r**2) / freedom) ** 0.5, freedom) < ALPHA
    if r * sign < 0 and significant and against.mean() > 0.5 and n[against].sum() >= _MIN_AGREEMENT * n.sum():
        return Reversal(groups, r, xy.sum() / xx, bool(against.all() and len(n) == len(np.unique(codes))))
    return None
