"""Count repeated rows exactly without holding the table: hashes find the candidates, and their cells confirm them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from datamind.datasets.profile.table import StoredTable

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CHECKED_AFTER = (5, 20, 100)


class RowHashes:
    """A hash of each row, column by column. Once all differ, no row can repeat and the rest need no hashing."""

    def __init__(self, height: int) -> None:
        self.values = np.zeros(height, dtype=np.uint64)
        self.all_differ = False
        self._columns = 0

    def mix_in(self, column: pl.Series) -> None:
        if self.all_differ:
            return
        self.values *= _MIXER
        self.values += column.hash().to_numpy()
        self._columns += 1
        if self._columns in _CHECKED_AFTER:
            self.all_differ = pl.Series(self.values).n_unique() == len(self.values)


def count_duplicates(table: StoredTable, row_hashes: NDArray[np.uint64]) -> int:
    """The number of rows that equal an earlier row. A missing cell equals a missing cell."""
    hashes = pl.Series("hash", row_hashes)
    if hashes.n_unique() == len(hashes):
        return 0
    rows = hashes.to_frame().lazy().with_row_index("row")
    suspects = rows.select("row", first=pl.col("row").min().over("hash")).filter(pl.col("row") != pl.col("first"))
    later, first = suspects.collect().get_columns()
    same = np.ones(len(later), dtype=bool)
    for column in table.columns():
        same &= column.gather(later).eq_missing(column.gather(first)).to_numpy()
    if same.all():
        return len(later)
    # Rows that only share a hash with the first of their group may still repeat one another.
    collided = later.filter(~same)
    cells = pl.DataFrame({str(at): column.gather(collided) for at, column in enumerate(table.columns())})
    return len(later) - cells.n_unique()
