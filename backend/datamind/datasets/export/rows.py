"""Read a stored table a few rows at a time."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

BATCH_CELLS = 2_000_000


def row_batches(table: Path) -> Iterator[pl.DataFrame]:
    """Columns are named by their position, since Polars takes a name such as `^a$` for a pattern."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(table, pre_buffer=False) as file:
        places = [str(at) for at in range(len(file.schema_arrow))]
        for batch in file.iter_batches(batch_size=max(1, BATCH_CELLS // len(places))):
            yield pl.DataFrame(batch.rename_columns(places))
