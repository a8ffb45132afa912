"""Reduce a column to its distinct values and their counts, from which every exact statistic follows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

EXAMPLES = 200


@dataclass(frozen=True)
class NumberTally:
    """Finite values in rising order. `ordered` says that the column itself never falls."""

    values: NDArray[Any]
    counts: NDArray[np.int64]
    ordered: bool

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def whole(self) -> bool:
        return self.values.dtype.kind == "i" or bool((self.values == np.floor(self.values)).all())


@dataclass(frozen=True)
class LabelTally:
    """Values of any type, in an order that is the same on every run."""

    values: pl.Series
    counts: NDArray[np.int64]

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def examples(self) -> list[str]:
        """A few distinct texts from all over the column, trimmed, to judge what kind of thing it holds."""
        size = len(self.values)
        picked = self.values
        if size > EXAMPLES:
            picked = picked.gather(np.random.default_rng(0).choice(size, EXAMPLES, replace=False))
        return [text.strip()[:500] for text in picked.to_list()]


def tally_numbers(cells: pl.Series) -> NumberTally:
    ordered = cells.is_sorted()
    rising = (cells if ordered else cells.sort()).to_numpy()
    is_first = np.ones(len(rising), dtype=bool)
    is_first[1:] = rising[1:] != rising[:-1]
    starts = np.flatnonzero(is_first)
    return NumberTally(rising[starts], np.diff(starts, append=len(rising)), ordered)


def tally_labels(cells: pl.Series) -> LabelTally:
    # Distinct hashes prove distinct values, at a fraction of the time and memory that grouping a key column takes.
    if cells.head(10_000).n_unique() == min(len(cells), 10_000) and cells.hash().n_unique() == len(cells):
        return LabelTally(cells, np.ones(len(cells), dtype=np.int64))
    groups = cells.to_frame("value").group_by("value", maintain_order=True).len()
    return LabelTally(groups["value"], groups["len"].to_numpy().astype(np.int64))


def commonest(counts: NDArray[np.int64], limit: int) -> NDArray[np.intp]:
    """The positions of the largest counts, largest first; the earlier one wins a tie."""
    positions = np.arange(len(counts))
    if len(counts) > limit:
        least = np.partition(counts, -limit)[-limit]
        positions = np.concatenate([np.flatnonzero(counts > least), np.flatnonzero(counts == least)[:limit]])
    return positions[np.argsort(-counts[positions], kind="stable")[:limit]]
