"""Reads a Parquet file, narrowing its types to the few that the rest of the product handles."""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from datamind.datasets.read.limits import check_width
from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.table import Table
from datamind.errors import UnreadableData

BATCH_CELLS = 2_000_000


def read_parquet(path: Path) -> Table:
    names: list[str] = []

    def batches(remarks: Remarks) -> Iterator[pl.DataFrame]:
        try:
            with path.open("rb") as file:
                frame = pl.scan_parquet(file)
                schema = frame.collect_schema()
                check_width(len(schema))
                for batch in frame.collect_batches(chunk_size=BATCH_CELLS // max(1, len(schema))):
                    columns = [flat for column in batch for flat in _flattened(column)]
                    check_width(len(columns))
                    names[:] = [column.name for column in columns]
                    yield pl.DataFrame({str(at): _narrowed(column, remarks) for at, column in enumerate(columns)})
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            cause = str(error).splitlines()[0]
            raise UnreadableData(f"It is cut off or damaged ({cause}). Download or save it again.") from error

    return Table(batches, names, declared=True)


def _flattened(column: pl.Series) -> list[pl.Series]:
    if column.dtype != pl.Struct:
        return [column]
    return [flat for part in column.struct.unnest() for flat in _flattened(part.alias(f"{column.name}.{part.name}"))]


def _narrowed(column: pl.Series, remarks: Remarks) -> pl.Series:
    name, dtype = column.name, column.dtype
    column = column.alias("")
    if dtype in (pl.UInt64, pl.Int128):
        # As text, these get a type that holds for all rows.
        return column.cast(pl.String)
    if dtype.is_integer():
        return column.cast(pl.Int64)
    if dtype == pl.Float32:
        # By way of text, 0.1 stays 0.1 and does not become 0.10000000149.
        return column.cast(pl.String).cast(pl.Float64)
    if dtype.is_numeric():
        return column.cast(pl.Float64)
    if isinstance(dtype, pl.Datetime):
        if dtype.time_zone:
            remarks.note(f"times are those of the zone {dtype.time_zone}.", name)
        return column.dt.replace_time_zone(None).dt.cast_time_unit("us")
    if dtype == pl.Duration:
        remarks.note("durations are in seconds.", name)
        return column.dt.total_microseconds() / 1e6
    if dtype.is_nested():
        remarks.note("lists are kept as JSON text.", name)
        texts = [
            None if items is None else json.dumps(items, default=str, ensure_ascii=False) for items in column.to_list()
        ]
        return pl.Series(texts, dtype=pl.String)
    if dtype == pl.Binary:
        remarks.note("bytes are kept as hexadecimal text.", name)
        return column.bin.encode("hex")
    return column if dtype in (pl.Boolean, pl.Date, pl.Time) else column.cast(pl.String)
