"""Exact statistics and a histogram from the tally of a numeric column."""

import math

import numpy as np

from datamind.datasets.profile.model import Histogram, Numbers
from datamind.datasets.profile.tally import NumberTally

BINS = 20


def summarise(tally: NumberTally) -> Numbers:
    q1, median, q3 = _quartiles(tally)
    mean, std, skew = _moments(tally)
    return Numbers(
        mean=mean,
        std=std,
        min=tally.values[0],
        q1=q1,
        median=median,
        q3=q3,
        max=tally.values[-1],
        skew=skew,
        outliers=count_outside(tally, q1, q3, reach=1.5),
    )


def count_outside(tally: NumberTally, q1: float, q3: float, reach: float) -> int:
    """Count the cells that lie more than `reach` interquartile ranges outside the quartiles."""
    margin = reach * (q3 - q1)
    return int(tally.counts[(tally.values < q1 - margin) | (tally.values > q3 + margin)].sum())


def histogram(tally: NumberTally) -> Histogram:
    """Bins of equal width. Whole numbers get bins of whole width, or the bars would alternate in height."""
    low, high = float(tally.values[0]), float(tally.values[-1])
    if tally.whole and max(-low, high) < 2**52:
        width = math.ceil((high - low + 1) / BINS)
        edges = low - 0.5 + width * np.arange(math.ceil((high - low + 1) / width) + 1)
    else:
        shares = np.linspace(0, 1, BINS + 1)
        inner = np.unique(low * (1 - shares) + high * shares)
        edges = np.concatenate([[low], inner[(inner > low) & (inner < high)], [high]])
    below = np.concatenate([[0], tally.counts.cumsum()])[np.searchsorted(tally.values, edges[:-1])]
    return Histogram(edges=edges.tolist(), counts=np.diff(below, append=tally.total).tolist())


def _quartiles(tally: NumberTally) -> list[float]:
    ranks = (tally.total - 1) * np.array([0.25, 0.5, 0.75])
    ends = tally.counts.cumsum()
    below = tally.values[np.searchsorted(ends, np.floor(ranks).astype(np.int64), side="right")]
    above = tally.values[np.searchsorted(ends, np.ceil(ranks).astype(np.int64), side="right")]
    between = below * (1 - ranks % 1) + above * (ranks % 1)
    return [float(quartile) for quartile in np.clip(between, below, above)]


def _moments(tally: NumberTally) -> tuple[float, float | None, float | None]:
    """The mean, the sample standard deviation and the adjusted Fisher-Pearson skewness."""
    size = tally.total
    low, high = float(tally.values[0]), float(tally.values[-1])
    if low == high:
        return low, 0.0 if size > 1 else None, None
    # A power of two rescales without rounding, and keeps the cubes of huge or tiny values in range.
    scale = math.ldexp(1.0, math.frexp(max(-low, high))[1] - 1)
    deviations = tally.values / scale
    mean = float((deviations * tally.counts).sum()) / size
    deviations -= mean
    squares = deviations * deviations * tally.counts
    second, third = float(squares.sum()) / size, float((squares * deviations).sum()) / size
    std = math.sqrt(second * size / (size - 1)) * scale
    skew = third / second**1.5 * math.sqrt(size * (size - 1)) / (size - 2) if size > 2 else None
    return min(max(mean * scale, low), high), std if math.isfinite(std) else None, skew
