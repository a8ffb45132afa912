"""Search the segments of a table for the one that stands out, or the one where a gap arises."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import special

from datamind.methods.columns import Floats, Ints
from datamind.methods.stats.differences import Moments, moments
from datamind.methods.stats.effective_rows import is_arranged, is_sorted
from datamind.methods.stats.evidence import DIFFERENCE_STEPS, evidence
from datamind.methods.stats.links import Link

MIN_ROWS = 10
_MAX_CELLS = 5000
_MAX_PAIRED = 6
# A second condition has to earn its place.
_PAIR_GAIN = 1.1

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Segment:
    """`labels` pairs the position of a grouping with a code in it. `effect` is the mean, or the gap, inside."""

    labels: tuple[tuple[int, int], ...]
    rows: int
    effect: float
    score: float

    def members(self, groupings: Sequence[Ints]) -> Mask:
        return np.asarray(np.all([groupings[position] == code for position, code in self.labels], axis=0))


@dataclass(frozen=True)
class Search:
    """The segments, best first, and the test of the best. `cells` are those that the test compared."""

    segments: list[Segment]
    cells: Moments
    link: Link


def find_standout(values: Floats, groupings: Sequence[Ints]) -> Search | None:
    """The label, or pair of labels, whose rows differ most surely from all the others. Cells: outside, inside."""
    total, mean, segments = len(values), values.mean() if len(values) else 0, []
    for labels, codes in _partitions(groupings):
        each = moments(values[codes >= 0], codes[codes >= 0], len(labels))
        for code in np.flatnonzero((each.n >= MIN_ROWS) & (each.n <= total - MIN_ROWS)):
            n, gap = int(each.n[code]), each.mean[code] - mean
            # Of two halves, the higher is named.
            score = abs(gap) * (n * total / (total - n)) ** 0.5 * (1 + 1e-9 * np.sign(gap))
            segments.append(Segment(labels[code], n, each.mean[code], score / _PAIR_GAIN ** (len(labels[code]) - 1)))
    if not segments or np.ptp(values) == 0:
        return None
    segments.sort(key=lambda segment: -segment.score)
    cells = segments[0].members(groupings).astype(np.intp)
    return _test(segments, values, cells, np.array([-1.0, 1]), "search for a segment")


def find_source(values: Floats, focus: Mask, groupings: Sequence[Ints]) -> Search | None:
    """The label inside which the gap between `focus` and the other rows most surely exceeds the gap elsewhere.

    Cells: outside the segment and then inside it, each without and then with the focus.
    """
    if focus.all() or not focus.any() or np.ptp(values) == 0:
        return None
    direction, contrast = np.sign(values[focus].mean() - values[~focus].mean()), np.array([1.0, -1, -1, 1])
    segments = []
    for position, codes in enumerate(groupings):
        for code in np.flatnonzero(np.bincount(codes[focus & (codes >= 0)]) >= MIN_ROWS).tolist():
            each = moments(values, 2 * (codes == code) + focus, 4)
            if each.n.min() >= MIN_ROWS:
                score = direction * (contrast @ each.mean) / (1 / each.n).sum() ** 0.5
                segments.append(Segment(((position, code),), int(each.n[2:].sum()), each.mean[3] - each.mean[2], score))
    segments.sort(key=lambda segment: -segment.score)
    if not segments or segments[0].score <= 0:
        return None
    return _test(segments, values, 2 * segments[0].members(groupings) + focus, contrast, "search for an interaction")


def _partitions(groupings: Sequence[Ints]) -> Iterator[tuple[list[tuple[tuple[int, int], ...]], Ints]]:
    sizes = [int(codes.max(initial=0)) + 1 for codes in groupings]
    for position, codes in enumerate(groupings):
        yield [((position, code),) for code in range(sizes[position])], codes
    for (i, a), (j, b) in combinations(enumerate(groupings[:_MAX_PAIRED]), 2):
        if sizes[i] * sizes[j] <= _MAX_CELLS:
            codes = np.where((a >= 0) & (b >= 0), a * sizes[j] + b, -1)
            yield [((i, x), (j, y)) for x in range(sizes[i]) for y in range(sizes[j])], codes


def _test(segments: list[Segment], values: Floats, cells: Ints, contrast: Floats, name: str) -> Search:
    """A t-test of a contrast of cells, with Bonferroni's correction for the segments that were tried."""
    each = moments(values, cells, len(contrast))
    pooled = max(each.pooled_variance, 1e-12 * values.var())
    # A small cell that is steady by luck must not count for more than the others.
    parts = np.maximum(each.variance, pooled) / each.n
    freedom = 1 / ((parts / parts.sum()) ** 2 / (each.n - 1)).sum()
    gap = float(contrast @ each.mean)
    f, d = gap**2 / parts.sum(), gap / pooled**0.5
    p = min(1.0, len(segments) * special.fdtrc(1, freedom, f))
    found = evidence(name, p, "Cohen's d", d, d / (d**2 + 4) ** 0.5, DIFFERENCE_STEPS)
    two_values = len(np.unique(values[:1000])) <= 2
    row_order = not (is_arranged(2 * cells + (values > values.min())) if two_values else is_sorted(values, cells))
    share, residuals = float(each.mean[cells].std() / values.std()), values - each.mean[cells]
    return Search(
        segments, each, Link(found, share, f, 1, contrast[cells], values, residuals, row_order, len(segments))
    )
