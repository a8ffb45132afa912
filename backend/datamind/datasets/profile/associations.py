"""Rank the pairs of columns that go together, within a fixed budget of work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import Generic, Literal, TypeVar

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
BLOCK = 1_000

Measure = Literal["pearson", "correlation_ratio", "cramers_v"]
Stack = TypeVar("Stack")


@dataclass(frozen=True)
class _Block(Generic[Stack]):
    positions: NDArray[np.intp]
    stack: Stack


def rows_to_use(height: int, width: int) -> int:
    return min(height, MOST_ROWS, max(FEWEST_ROWS, int(WORK / max(width, 1) ** 2)))


def find_associations(columns: list[Column], samples: list[pl.Series]) -> tuple[list[Association], int]:
    """Return the strongest pairs and the number of rows used. `samples` holds the same shuffled rows of each column."""
    numeric = [at for at, column in enumerate(columns) if column.role == "measure" or column.is_year]
    grouping = [at for at, column in enumerate(columns) if column.role in ("category", "flag")]
    sizes = np.array([columns[at].distinct for at in grouping])
    cap = next((cap for cap in LEVEL_CAPS if np.minimum(sizes, cap).sum() <= LEVEL_BUDGET), LEVEL_CAPS[-1])
    rows = rows_to_use(len(samples[0]) if samples else 0, len(numeric) + int(np.minimum(sizes, cap).sum()))
    if rows < 3:
        return [], rows

    values = {at: samples[at].head(rows).to_numpy().astype(np.float64) for at in numeric}
    codes = {at: found for at in grouping if (found := _level_codes(samples[at].head(rows), cap)) is not None}
    plain = {at: values[at] for at in numeric if not columns[at].is_year}
    measures = list(_blocks(plain, strengths.stack_measures, 1))
    years = list(_blocks({at: values[at] for at in numeric if at not in plain}, strengths.stack_measures, 1))
    levels = max(1, int(np.minimum(sizes, cap).mean())) if grouping else 1
    groupings = list(_blocks(codes, strengths.stack_groupings, levels))

    fewest = min(FEWEST_SHARED_ROWS, rows)
    best = _Strongest(fewest)
    with np.errstate(divide="ignore", invalid="ignore"):
        for one, other in [*combinations_with_replacement(measures, 2), *product(years, measures)]:
            best.offer("pearson", one.positions, other.positions, *strengths.pearson(one.stack, other.stack))
        for groups, other in product(groupings, measures):
            ratios = strengths.correlation_ratio(groups.stack, other.stack)
            best.offer("correlation_ratio", groups.positions, other.positions, *ratios)
        for groups, others in combinations_with_replacement(groupings, 2):
            best.offer(
                "cramers_v", groups.positions, others.positions, *strengths.cramers_v(groups.stack, others.stack)
            )
    return [
        Association(first=columns[first].name, second=columns[second].name, measure=measure, value=value, rows=shared)
        for value, first, second, measure, shared in best.pairs
    ], rows


class _Strongest:
    """The strongest pairs seen so far, strongest first."""

    def __init__(self, fewest_rows: int) -> None:
        self.pairs: list[tuple[float, int, int, Measure, int]] = []
        self._fewest_rows = fewest_rows

    def offer(
        self, measure: Measure, firsts: NDArray[np.intp], seconds: NDArray[np.intp], values: Matrix, rows: Matrix
    ) -> None:
        floor = abs(self.pairs[-1][0]) if len(self.pairs) == MOST_PAIRS else 0
        usable = (np.abs(values) >= floor) & (rows >= self._fewest_rows)
        down, across = np.nonzero(np.triu(usable, 1) if firsts is seconds else usable)
        if len(down) > MOST_PAIRS:
            top = np.argpartition(-np.abs(values[down, across]), MOST_PAIRS)[:MOST_PAIRS]
            down, across = down[top], across[top]
        self.pairs += [
            (round(float(values[i, j]), 10), int(firsts[i]), int(seconds[j]), measure, int(rows[i, j]))
            for i, j in zip(down, across, strict=True)
        ]
        self.pairs.sort(key=lambda pair: (-abs(pair[0]), pair[1], pair[2]))
        del self.pairs[MOST_PAIRS:]


Values = TypeVar("Values")


def _blocks(columns: dict[int, Values], stack: Callable[[list[Values]], Stack], levels: int) -> Iterator[_Block[Stack]]:
    positions, step = list(columns), max(1, BLOCK // levels)
    for start in range(0, len(positions), step):
        chosen = positions[start : start + step]
        yield _Block(np.array(chosen), stack([columns[at] for at in chosen]))


def _level_codes(sample: pl.Series, cap: int) -> NDArray[np.intp] | None:
    """Number the `cap` commonest levels; other rows get -1. None where those levels cover too little to speak for it."""
    ranks = sample.alias("value").rank("dense").fill_null(0).to_numpy().astype(np.intp)
    counts = np.bincount(ranks)[1:]
    kept = np.argsort(-counts, kind="stable")[:cap]
    if len(kept) < 2 or counts[kept].sum() < 0.1 * counts.sum():
        return None
    codes = np.full(len(counts) + 1, -1, dtype=np.intp)
    codes[kept + 1] = np.arange(len(kept))
    return codes[ranks]
