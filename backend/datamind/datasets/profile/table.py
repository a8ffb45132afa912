"""Read a stored table a few columns at a time, so that memory follows the largest column and not the table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from datamind.errors import UnreadableData

BATCH_CELLS = 10_000_000


@dataclass(frozen=True)
class StoredTable:
    frame: pl.LazyFrame
    width: int
    height: int

    def batches(self) -> Iterator[list[pl.Series]]:
        """Yield every column in order, with NaN as missing."""
        step = max(1, BATCH_CELLS // max(1, self.height))
        for start in range(0, self.width, step):
            # By position, since Polars takes a name such as `*` or `^a$` for a pattern.
            batch = self.frame.select(pl.nth(range(start, min(start + step, self.width)))).collect()
            yield [_without_nan(column) for column in batch.get_columns()]

    def columns(self) -> Iterator[pl.Series]:
        for batch in self.batches():
            yield from batch


def open_table(parquet: Path) -> StoredTable:
    frame = pl.scan_parquet(parquet, glob=False)
    try:
        return StoredTable(frame, len(frame.collect_schema()), frame.select(pl.len()).collect().item())
    except (OSError, pl.exceptions.PolarsError) as error:
        raise UnreadableData(f"The stored table {parquet} is missing or damaged. Read its source again.") from error


def _without_nan(column: pl.Series) -> pl.Series:
    if column.dtype.is_float() and column.is_nan().any():
        return column.alias("value").fill_nan(None).alias(column.name)
    return column
