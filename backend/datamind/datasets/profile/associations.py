"""Rank the pairs of columns that go together, within a fixed budget of work."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, combinations_with_replacement, groupby, product
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from datamind.datasets.profile import strengths
from datamind.datasets.profile.model import Association, Column
from datamind.datasets.profile.strengths import Matrix

MOST_PAIRS = 2_000
MOST_ROWS = 25_000
FEWEST_ROWS = 1_000
FEWEST_SHARED_ROWS = 10
# Rows times the square of the number of measures and levels.
WORK = 4e10
LEVEL_CAPS = (200, 50, 20, 10, 5)
LEVEL_BUDGET = 6_000
BLOCK = 600

Measure = Literal["pearson", "correlation_ratio", "cramers_v"]
Values = TypeVar("Values")
Stack = TypeVar("Stack")


@dataclass(frozen=True)
class _Block(Generic[Stack]):
    positions: NDArray[np.intp]
    stack: Stack


class _Pair(NamedTuple):
    value: float
    first: int
    second: int
    measure: Measure
    rows: int


def rows_to_use(height: int, width: int) -> int:
    return min(height, MOST_ROWS, max(FEWEST_ROWS, int(WORK / max(width, 1) ** 2)))


def draw(column: Column, series: pl.Series, rows: pl.Series) -> Matrix | None:
    """The given rows as numbers, with each label as its rank; None for a column that takes no part."""
    if column.role == "measure" or column.is_year:
        return series[rows].to_numpy().astype(np.float64)
    if column.role in ("category", "flag"):
        return series[rows].rank("dense").to_numpy().astype(np.float64)
    return None


def find_associations(columns: list[Column], drawn: list[Matrix | None]) -> tuple[list[Association], int]:
    """Return the strongest pairs and the number of rows used. `drawn` holds the same shuffled rows of each column."""
    samples = {at: sample for at, sample in enumerate(drawn) if sample is not None}
    levels = {at: columns[at].distinct for at in samples if columns[at].role in ("category", "flag")}
    totals = {cap: sum(min(size, cap) for size in levels.values()) for cap in LEVEL_CAPS}
    cap = next((cap for cap, total in totals.items() if total <= LEVEL_BUDGET), LEVEL_CAPS[-1])
    rows = rows_to_use(max(map(len, samples.values()), default=0), len(samples) - len(levels) + totals[cap])
    if rows < 3:
        return [], rows

    def numbers_with(role: str) -> list[_Block[strengths.Measures]]:
        chosen = {at: sample[:rows] for at, sample in samples.items() if columns[at].role == role}
        return _blocks(chosen, [1] * len(chosen), strengths.stack_measures)

    measures, years = numbers_with("measure"), numbers_with("date")
    codes = {at: found for at in levels if (found := _level_codes(samples[at][:rows], cap)) is not None}
    groupings = _blocks(codes, [min(levels[at], cap) for at in codes], strengths.stack_groupings)

    best = _Strongest(min(FEWEST_SHARED_ROWS, rows))
    with np.errstate(divide="ignore", invalid="ignore"):
        best.search("pearson", strengths.pearson, [*combinations_with_replacement(measures, 2)])
        best.search("pearson", strengths.pearson, [*product(years, measures)])
        best.search("correlation_ratio", strengths.correlation_ratio, [*product(groupings, measures)])
        best.search("cramers_v", strengths.cramers_v, [*combinations_with_replacement(groupings, 2)])
    return [
        Association(first=columns[first].name, second=columns[second].name, measure=measure, value=value, rows=shared)
        for value, first, second, measure, shared in best.pairs
    ], rows


class _Strongest:
    """The strongest pairs seen so far, strongest first."""

    def __init__(self, fewest_rows: int) -> None:
        self.pairs: list[_Pair] = []
        self._fewest_rows = fewest_rows

    def search(
        self,
        measure: Measure,
        strength: Callable[[Values, Stack], tuple[Matrix, Matrix]],
        blocks: list[tuple[_Block[Values], _Block[Stack]]],
    ) -> None:
        for one, other in blocks:
            values, rows = strength(one.stack, other.stack)
            floor = abs(self.pairs[-1].value) if len(self.pairs) == MOST_PAIRS else -1
            usable = (np.abs(values) > floor) & (rows >= self._fewest_rows)
            down, across = np.nonzero(np.triu(usable, 1) if one.positions is other.positions else usable)
            if len(down) > MOST_PAIRS:
                top = np.argpartition(-np.abs(values[down, across]), MOST_PAIRS)[:MOST_PAIRS]
                down, across = down[top], across[top]
            # Rounded, so that the order in which a machine adds up cannot change the profile.
            self.pairs += [
                _Pair(round(float(values[i, j]), 10), one.positions[i], other.positions[j], measure, int(rows[i, j]))
                for i, j in zip(down, across, strict=True)
            ]
            self.pairs.sort(key=lambda pair: (-abs(pair.value), pair.first, pair.second))
            del self.pairs[MOST_PAIRS:]


def _blocks(
    columns: dict[int, Values], sizes: list[int], stack: Callable[[list[Values]], Stack]
) -> list[_Block[Stack]]:
    """Split the columns into blocks of about the same total size."""
    runs = groupby(zip(columns, accumulate(sizes), strict=True), key=lambda placed: placed[1] // BLOCK)
    chosen = ([at for at, _ in run] for _, run in runs)
    return [_Block(np.array(positions), stack([columns[at] for at in positions])) for positions in chosen]


def _level_codes(sample: Matrix, cap: int) -> NDArray[np.intp] | None:
    """Number the `cap` commonest levels and give other rows -1, unless those levels cover too little of the column."""
    ranks = np.nan_to_num(sample).astype(np.intp)
    counts = np.bincount(ranks)[1:]
    kept = np.argsort(-counts, kind="stable")[:cap]
    if len(kept) < 2 or counts[kept].sum() < 0.1 * counts.sum():
        return None
    codes = np.full(len(counts) + 1, -1, dtype=np.intp)
    codes[kept + 1] = np.arange(len(kept))
    return codes.take(ranks)
