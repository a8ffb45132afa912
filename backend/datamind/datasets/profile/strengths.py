"""The three measures of association, for whole blocks of columns at once.

Each pair uses the rows where both columns are filled. Every sum is a matrix product, which is what keeps a table of
thousands of columns quick.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
# Below this share of the sum of squares, a variance is rounding error.
_NOISE = 1e-10


@dataclass(frozen=True)
class Measures:
    """One row for each column: its centred and scaled values, with zero in the gaps, and where it is filled."""

    values: Matrix
    filled: Matrix
    complete: bool

    def totals_over(self, selections: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """For each selection of rows and each column: the count, the sum and the sum of squares."""
        return selections @ self.filled.T, selections @ self.values.T, selections @ (self.values**2).T


@dataclass(frozen=True)
class Groupings:
    """One row of zeros and ones for each level, the levels of a column together from its place in `starts`."""

    members: NDArray[np.float32]
    starts: NDArray[np.intp]
    filled: Matrix

    def by_column(self, per_level: NDArray[np.generic], axis: int = 0) -> Matrix:
        return np.add.reduceat(per_level, self.starts, axis=axis, dtype=np.float64)


def stack_measures(columns: list[Matrix]) -> Measures:
    values = np.array(columns)
    filled = np.isfinite(values)
    values[~filled] = 0
    values /= np.maximum(np.abs(values).max(axis=1, keepdims=True), np.finfo(float).tiny)
    values -= values.sum(axis=1, keepdims=True) / np.maximum(filled.sum(axis=1, keepdims=True), 1)
    values[~filled] = 0
    return Measures(values, filled.astype(np.float64), bool(filled.all()))


def stack_groupings(columns: list[NDArray[np.intp]]) -> Groupings:
    """Each column holds level numbers from zero up, and -1 for a row that is left out."""
    levels = [codes == np.arange(codes.max() + 1)[:, None] for codes in columns]
    starts = np.cumsum([0, *(len(members) for members in levels[:-1])])
    return Groupings(np.concatenate(levels, dtype=np.float32), starts, (np.array(columns) >= 0).astype(np.float64))


def pearson(first: Measures, second: Measures) -> tuple[Matrix, Matrix]:
    """Like the other two, returns each pair's strength (NaN where it has none) and its number of rows."""
    rows, sum_second, squares_second = second.totals_over(first.filled[:1] if first.complete else first.filled)
    _, sum_first, squares_first = (
        total.T for total in first.totals_over(second.filled[:1] if second.complete else second.filled)
    )
    covariance = first.values @ second.values.T - sum_first * sum_second / rows
    spreads = _spread(squares_first, sum_first, rows) * _spread(squares_second, sum_second, rows)
    return np.clip(covariance / np.sqrt(spreads), -1, 1), np.broadcast_to(rows, covariance.shape)


def correlation_ratio(first: Groupings, second: Measures) -> tuple[Matrix, Matrix]:
    """With Kelley's correction (epsilon), or a column of many small groups would seem to explain any measure."""
    members = first.members.astype(np.float64)
    sums = members @ second.values.T
    counts = members @ (second.filled[:1] if second.complete else second.filled).T
    squares = first.filled @ (second.values**2).T
    rows, total, groups = first.by_column(counts), first.by_column(sums), first.by_column(counts > 0)
    between = first.by_column(sums**2 / np.maximum(counts, 1)) - total**2 / rows
    unexplained = (1 - between / _spread(squares, total, rows)) * (rows - 1) / (rows - groups)
    ratio = np.sqrt(np.clip(1 - unexplained, 0, 1))
    usable = (groups > 1) & (rows >= 2 * groups)
    return np.where(usable, ratio, np.nan), np.broadcast_to(rows, ratio.shape)


def cramers_v(first: Groupings, second: Groupings) -> tuple[Matrix, Matrix]:
    """With Bergsma's correction for the bias of small samples and many levels."""
    table = first.members @ second.members.T
    row_totals, column_totals = second.by_column(table, axis=1), first.by_column(table)
    rows = first.by_column(row_totals)
    height, width = first.by_column(row_totals > 0), second.by_column(column_totals > 0, axis=1)
    levels = np.diff(first.starts, append=len(table))
    shares = np.square(table, dtype=np.float64) / np.repeat(np.maximum(column_totals, 1), levels, axis=0)
    phi_squared = first.by_column(second.by_column(shares, axis=1) / np.maximum(row_totals, 1)) - 1
    corrected = np.maximum(phi_squared - (height - 1) * (width - 1) / (rows - 1), 0)
    freedom = np.minimum(height - (height - 1) ** 2 / (rows - 1), width - (width - 1) ** 2 / (rows - 1)) - 1
    usable = (np.minimum(height, width) > 1) & (rows >= 2 * np.maximum(height, width))
    return np.where(usable, np.sqrt(np.minimum(corrected / freedom, 1)), np.nan), rows


def _spread(squares: Matrix, total: Matrix, rows: Matrix) -> Matrix:
    spread = squares - total**2 / rows
    return np.where(spread > _NOISE * squares, spread, np.nan)
