"""Put a table's profile together in one pass over its columns."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from datamind.datasets.profile.alerts import collect_alerts
from datamind.datasets.profile.associations import draw, find_associations, rows_to_use
from datamind.datasets.profile.cells import to_cells
from datamind.datasets.profile.columns import Examined, examine
from datamind.datasets.profile.duplicates import RowHashes, count_duplicates
from datamind.datasets.profile.model import Cell, Profile
from datamind.datasets.profile.table import open_table

# Raise this whenever the same table would get another profile, so that stored ones are made again.
PROFILE_VERSION = 3
SAMPLE_ROWS = 20
# Shorter columns spend their time in Python, where threads only contend.
THREADED_ROWS = 50_000


def profile_table(parquet: Path) -> Profile:
    """Profile a stored table. Blocks until it is done, and gives the same profile on every run."""
    table = open_table(parquet)
    random = np.random.default_rng(0)
    shown_rows = pl.Series(_spread_rows(table.height, random))
    drawn_rows = pl.Series(random.choice(table.height, rows_to_use(table.height, len(table.names)), replace=False))
    row_hashes = RowHashes(table.height)
    examined: list[Examined] = []
    shown: dict[str, list[Cell]] = {}
    drawn: list[NDArray[np.float64] | None] = []

    with ThreadPoolExecutor(pl.thread_pool_size() if table.height >= THREADED_ROWS else 1) as pool:
        for batch in table.batches():
            for series, found in zip(batch.values(), pool.map(examine, batch, batch.values()), strict=True):
                examined.append(found)
                shown[found.column.name] = to_cells(series[shown_rows])
                drawn.append(draw(found.column, series, drawn_rows))
                row_hashes.mix_in(series)

    columns = [found.column for found in examined]
    has_key = any(column.distinct == table.height for column in columns)
    duplicate_rows = 0 if has_key or row_hashes.all_differ else count_duplicates(table, row_hashes.values)
    associations, association_rows = find_associations(columns, drawn)
    return Profile(
        row_count=table.height,
        duplicate_rows=duplicate_rows,
        columns=columns,
        associations=associations,
        association_rows=association_rows,
        alerts=collect_alerts(examined, table.height, duplicate_rows),
        sample=[dict(zip(shown, row, strict=True)) for row in zip(*shown.values(), strict=True)],
    )


def _spread_rows(height: int, random: np.random.Generator) -> NDArray[np.int64]:
    """One row from each of twenty equal stretches, so that a sorted table shows its whole range."""
    if height <= SAMPLE_ROWS:
        return np.arange(height)
    bounds = np.arange(SAMPLE_ROWS + 1) * height // SAMPLE_ROWS
    return random.integers(bounds[:-1], bounds[1:])
