"""A table as CSV."""

import csv
import io
from pathlib import Path

import polars as pl

from datamind.datasets.export.rows import row_batches
from datamind.datasets.profile.table import open_table

_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
# A spreadsheet runs neither a negative number nor a lone dash, and an apostrophe would spoil both.
_HARMLESS = r"^-(?:[0-9]+(?:\.[0-9]+)?)?$"


def write_csv(table: Path, target: Path) -> None:
    """For Excel too: a byte-order mark names the encoding, and an apostrophe keeps a formula from running."""
    names = pl.DataFrame({"name": open_table(table).names}).select(_as_text(pl.first())).to_series()
    header = io.StringIO()
    csv.writer(header).writerow(names)
    with target.open("wb") as file:
        file.write(header.getvalue().encode("utf-8-sig"))
        for batch in row_batches(table):
            texts = (name for name, dtype in batch.schema.items() if dtype == pl.String)
            batch.with_columns(_as_text(pl.col(name)).alias(name) for name in texts).write_csv(
                file,
                include_header=False,
                line_terminator="\r\n",
                datetime_format="%Y-%m-%d %H:%M:%S%.f",
                time_format="%H:%M:%S%.f",
                # With one column, a gap would be an empty line, which readers skip.
                null_value='""' if batch.width == 1 else "",
            )


def _as_text(cells: pl.Expr) -> pl.Expr:
    return pl.when(cells.str.contains(_FORMULA) & ~cells.str.contains(_HARMLESS)).then("'" + cells).otherwise(cells)
