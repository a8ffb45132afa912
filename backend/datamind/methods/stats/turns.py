"""Whether one number first rises and then falls along another, or the other way round."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from datamind.methods.columns import Floats, Ints
from datamind.methods.stats.differences import Moments, moments
from datamind.methods.stats.effective_rows import is_sorted
from datamind.methods.stats.evidence import evidence
from datamind.methods.stats.links import Link

MIN_ROWS = 20
_MAX_BANDS = 10
_ROWS_A_BAND = 15


@dataclass(frozen=True)
class Turn:
    """The mean of y in each band of x, and the inner band at which it comes nearest to turning."""

    bands: Moments
    at: int
    is_peak: bool
    link: Link


def bands_of(x: Floats) -> Ints:
    """Bands with about the same number of rows. Equal values stay together."""
    count = int(np.clip(len(x) // _ROWS_A_BAND, 5, _MAX_BANDS))
    distinct, codes, sizes = np.unique(x, return_inverse=True, return_counts=True)
    if len(distinct) <= count and sizes.min() >= 3:
        return codes
    middles = (np.cumsum(sizes) - sizes / 2) / len(x)
    return np.unique((middles * count).astype(np.intp), return_inverse=True)[1][codes]


def find_turn(codes: Ints, y: Floats) -> Turn | None:
    """Lines on the two sides must slope opposite ways, since a parabola would also fit a mere levelling off."""
    if len(y) < MIN_ROWS or np.ptp(y) == 0:
        return None
    bands = moments(y, codes, int(codes.max()) + 1)
    count = len(bands.n)
    if count < 3 or not bands.n.all():
        return None
    # A band that is steady by luck must not count for more than the others.
    noise = np.maximum(bands.variance, max(bands.pooled_variance, 1e-12 * y.var()))
    scores = {
        (at, sign): min(sign * _slope_score(bands, noise, 0, at), -sign * _slope_score(bands, noise, at, count - 1))
        for at in (1 + int(bands.mean[1:-1].argmax()), 1 + int(bands.mean[1:-1].argmin()))
        for sign in (1, -1)
    }
    (at, sign), score = max(scores.items(), key=lambda item: item[1])
    f, searched = max(0.0, score) ** 2, count - 2
    p = min(1.0, searched * special.fdtrc(1, len(y) - count, f))
    # The effect is what the bands explain beyond the best line that only rises or only falls.
    one_way = (optimize.isotonic_regression(bands.mean, weights=bands.n, increasing=up).x for up in (True, False))
    beyond = min(bands.n @ (bands.mean - fit) ** 2 for fit in one_way) / (len(y) * y.var())
    found = evidence("two-lines test", p, "variation beyond a one-way fit", beyond, beyond**0.5)
    share = float(bands.mean[codes].std() / y.std())
    # Dependence is judged on a plain V. The bands' own means would follow the wanderings of any series.
    distance = np.abs(codes - at) - np.abs(codes - at).mean()
    fitted = distance * (distance @ y) / (distance @ distance)
    return Turn(bands, at, sign > 0, Link(found, share, f, 1, fitted, y, y - fitted, not is_sorted(y), searched))


def _slope_score(bands: Moments, noise: Floats, first: int, last: int) -> float:
    """The t statistic of a line through the bands from `first` to `last`."""
    part = slice(first, last + 1)
    sizes, places = bands.n[part], np.arange(last + 1 - first)
    contrast = sizes * (places - np.average(places, weights=sizes))
    return float(contrast @ bands.mean[part] / (contrast**2 @ (noise[part] / sizes)) ** 0.5)
