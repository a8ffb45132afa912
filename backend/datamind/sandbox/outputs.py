"""Takes a script's output files, trusting nothing about them."""

import os
import shutil
import stat
import uuid
from pathlib import Path
from typing import BinaryIO

from datamind.errors import StorageError
from datamind.sandbox.job import MB

MAX_KEPT = 32
_MAX_NAME = 120
_MAX_NOTES = 10

# How each kind of file must begin. HTML, SVG and pickles are absent because opening one can run code.
_SIGNATURES = {
    ".csv": b"",
    ".jpeg": b"\xff\xd8\xff",
    ".jpg": b"\xff\xd8\xff",
    ".json": b"",
    ".md": b"",
    ".parquet": b"PAR1",
    ".png": b"\x89PNG\r\n\x1a\n",
    ".tsv": b"",
    ".txt": b"",
}


class _LeftOut(Exception):
    """Why a file is not kept."""


def keep_outputs(output: Path, keep_in: Path, file_size_mb: int) -> tuple[tuple[str, ...], list[str]]:
    """Copy the acceptable files. Returns their names, and a line about each one that was left out."""
    try:
        keep_in.mkdir(parents=True, exist_ok=True)
        return _keep_all(output, keep_in, file_size_mb)
    except OSError as error:
        raise StorageError(
            f"Cannot save the script's output in {keep_in}: {error.strerror}. Free some space or use another folder."
        ) from error


def _keep_all(output: Path, keep_in: Path, file_size_mb: int) -> tuple[tuple[str, ...], list[str]]:
    try:
        folder = os.open(output, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError:
        return (), ["Left out everything: ./output is no longer a folder."]
    kept: list[str] = []
    notes: list[str] = []
    try:
        for name in sorted(os.listdir(folder)):  # noqa: PTH208
            try:
                if len(kept) == MAX_KEPT:
                    raise _LeftOut(f"only {MAX_KEPT} files are kept")
                with _open(folder, name, file_size_mb) as source:
                    _copy(source, keep_in / name)
                kept.append(name)
            except _LeftOut as reason:
                notes.append(f"Left out {name[:_MAX_NAME]!r}: {reason}.")
    finally:
        os.close(folder)
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"Left out {len(notes) - _MAX_NOTES} more."]
    return tuple(kept), notes


def _open(folder: int, name: str, file_size_mb: int) -> BinaryIO:
    if not name.isprintable() or name.startswith(".") or "\\" in name or len(name) > _MAX_NAME:
        raise _LeftOut(f"a name must be visible, printable and at most {_MAX_NAME} characters")
    try:
        found = os.stat(name, dir_fd=folder, follow_symlinks=False)
        if not stat.S_ISREG(found.st_mode) or found.st_nlink > 1:
            raise _LeftOut("only plain files directly in ./output are kept, not links, folders or pipes")
        suffix = Path(name).suffix.lower()
        if suffix not in _SIGNATURES:
            raise _LeftOut(f"the types kept are {' '.join(_SIGNATURES)}")
        if found.st_size > file_size_mb * MB:
            raise _LeftOut(f"it is larger than {file_size_mb} MB (DATAMIND__SANDBOX__FILE_SIZE_MB)")
        file = os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb")
    except OSError as error:
        raise _LeftOut("it cannot be read") from error
    if not file.peek().startswith(_SIGNATURES[suffix]):
        file.close()
        raise _LeftOut(f"its content is not that of a {suffix} file")
    return file


def _copy(source: BinaryIO, destination: Path) -> None:
    partial = destination.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as copy:
            shutil.copyfileobj(source, copy)
        partial.replace(destination)
    finally:
        partial.unlink(missing_ok=True)
