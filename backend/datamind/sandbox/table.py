"""Turns the Parquet file into the DataFrame that pandas' own CSV reader would have taught a model to expect."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def read_table(file: BinaryIO, columns: Sequence[str] | None) -> pd.DataFrame:
    parquet = pq.ParquetFile(file, pre_buffer=False)
    present = parquet.schema_arrow.names
    names = present if columns is None else list(dict.fromkeys(columns))
    if unknown := [name for name in names if name not in present]:
        raise KeyError(f"The table has no column {unknown[0]!r}.")
    if not names:
        return pd.DataFrame(index=pd.RangeIndex(parquet.metadata.num_rows))
    stored = parquet.read(names, use_threads=False)
    try:
        frame: pd.DataFrame = pa.table({name: _plain(stored[name]) for name in names}).to_pandas(use_threads=False)
    except pa.ArrowException as error:
        # This is how Arrow reports that Python had no memory left for a string.
        if "Wrapping" in str(error):
            raise MemoryError("The table's columns do not fit in memory.") from None
        raise
    for name in names:
        # Arrow gives None, where code written for pandas looks for NaN.
        if stored[name].null_count and frame[name].dtype == object:
            frame[name] = np.where(stored[name].is_null().to_numpy(), np.nan, frame[name].to_numpy())
    return frame


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return column.cast(kind.value_type)
    if pa.types.is_decimal(kind):
        # The direct cast can land on a neighbour of the float that the same digits give in a script.
        return column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(kind):
        return column.cast(pa.float64())
    if pa.types.is_integer(kind):
        # Narrow and unsigned integers wrap around without a word.
        return _cast_if_it_fits(column, pa.int64())
    if pa.types.is_date(kind):
        return _cast_if_it_fits(column.cast(pa.timestamp("ms")), pa.timestamp("ns"))
    if pa.types.is_timestamp(kind):
        return _cast_if_it_fits(column, pa.timestamp("ns", kind.tz))
    if pa.types.is_duration(kind):
        return _cast_if_it_fits(column, pa.duration("ns"))
    return column


def _cast_if_it_fits(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    """Nanoseconds end in 2262, and tables use 9999-12-31 for "never"."""
    try:
        return column.cast(kind)
    except pa.ArrowInvalid:
        return column
