"""A page of a stored table's rows."""

from pathlib import Path

import polars as pl

from datamind.datasets.profile.cells import to_cells
from datamind.datasets.profile.model import Cell


def preview_rows(table: Path, offset: int, limit: int) -> list[list[Cell]]:
    """Dates are ISO text, and long text is cut."""
    page = pl.scan_parquet(table, glob=False).slice(offset, limit).collect()
    return [list(row) for row in zip(*map(to_cells, page), strict=True)]
