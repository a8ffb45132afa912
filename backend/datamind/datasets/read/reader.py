"""From a file to Parquet."""

from pathlib import Path

import polars as pl

from datamind.datasets.read.options import Reading, ReadOptions
from datamind.errors import UnreadableData


def read(source: Path, target: Path, options: ReadOptions) -> Reading:
    try:
        with source.open("rb") as file:
            is_json = file.read(100).lstrip().startswith(b"[")
        if is_json:
            table = pl.read_json(source, infer_schema_length=None)
        else:
            table = pl.read_csv(
                source,
                separator=options.separator or ",",
                null_values=["NA"],
                infer_schema_length=None,
                try_parse_dates=True,
            )
    except (OSError, pl.exceptions.PolarsError) as error:
        raise UnreadableData(f"Cannot read {source}: {error}. Give a CSV or JSON file.") from error
    table.fill_nan(None).write_parquet(target)
    return Reading(row_count=table.height, columns=table.columns, notes=[], warnings=[])
