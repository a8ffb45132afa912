"""Write a stored table to a file that the user names."""

import shutil
from pathlib import Path

import polars as pl
import polars.selectors as cs

from datamind.errors import InvalidSetting, StorageError

SUFFIXES = (".parquet", ".csv")
_FORMULA = r"^([=+\-@\t\r])"


def check_target(target: Path) -> None:
    if target.suffix.lower() not in SUFFIXES:
        raise InvalidSetting(f"Cannot tell what to write to {target.name}. End the name in {' or '.join(SUFFIXES)}.")


def export_table(table: Path, target: Path) -> None:
    partial = target.with_name(f".{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.suffix.lower() == ".parquet":
            shutil.copyfile(table, partial)
        else:
            # A spreadsheet would run a cell that starts like a formula.
            pl.scan_parquet(table).with_columns(cs.string().str.replace(_FORMULA, "'$1")).sink_csv(partial)
        partial.replace(target)
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror}. Choose another place.") from error
