"""Write a stored table to a file that the user names, without holding it in memory."""

import shutil
import uuid
from collections.abc import Callable
from pathlib import Path

from datamind.datasets.export.delimited import write_csv
from datamind.datasets.export.workbook import write_workbook
from datamind.errors import InvalidSetting, StorageError
from datamind.methods.words import listing

__all__ = ["check_target", "export_table", "write_csv"]

_WRITERS: dict[str, Callable[[Path, Path], object]] = {
    ".csv": write_csv,
    ".parquet": shutil.copyfile,
    ".xlsx": write_workbook,
}


def check_target(target: Path, source: str) -> None:
    if target.suffix.lower() not in _WRITERS:
        endings = listing(list(_WRITERS), "or")
        raise InvalidSetting(f"Cannot tell what to write to {target.name}. End the name in {endings}.")
    if target.resolve() == Path(source).expanduser().resolve():
        raise InvalidSetting(f"--to would overwrite {source}. Choose another name.")


def export_table(table: Path, target: Path) -> None:
    partial = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _WRITERS[target.suffix.lower()](table, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot write {target}: {error.strerror or error}. Choose another place.") from error
