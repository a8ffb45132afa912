"""Read a stored table a few columns at a time, so that memory follows the largest column and not the table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from datamind.errors import UnreadableData

BATCH_CELLS = 10_000_000


@dataclass(frozen=True)
class StoredTable:
    frame: pl.LazyFrame
    names: list[str]
    height: int

    def batches(self) -> Iterator[dict[str, pl.Series]]:
        """Yield every column in order, with NaN as missing."""
        step = max(1, BATCH_CELLS // max(1, self.height))
        for start in range(0, len(self.names), step):
            names = self.names[start : start + step]
            # Polars takes a name such as `^a$` for a pattern, even in a Series' own methods, so no Series keeps one.
            batch = self.frame.select(pl.nth(range(start, start + len(names)))).collect()
            yield {name: _without_nan(batch.to_series(at).alias("value")) for at, name in enumerate(names)}

    def columns(self) -> Iterator[pl.Series]:
        for batch in self.batches():
            yield from batch.values()


def open_table(parquet: Path) -> StoredTable:
    frame = pl.scan_parquet(parquet, glob=False)
    try:
        return StoredTable(frame, frame.collect_schema().names(), frame.select(pl.len()).collect().item())
    except (OSError, pl.exceptions.PolarsError) as error:
        raise UnreadableData(f"The stored table {parquet} is missing or damaged. Read its source again.") from error


def _without_nan(column: pl.Series) -> pl.Series:
    # A sum is NaN if any cell is, and is much quicker than looking at each.
    return column.fill_nan(None) if column.dtype.is_float() and math.isnan(column.sum()) else column
