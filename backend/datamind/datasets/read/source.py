"""Refuse at once what is not a file that can be read, and in a refusal call a file as the user does."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from datamind.datasets.read.limits import check_size
from datamind.errors import UnreadableData


def readable_size(source: Path) -> int:
    refusal = f"Cannot read {source}."
    try:
        if source.is_dir():
            raise UnreadableData(f"{refusal} It is a folder. Give one of the files in it.")
        if not source.exists():
            raise UnreadableData(f"{refusal} There is no such file. Check the path.")
        if not source.is_file():
            raise UnreadableData(f"{refusal} It is a pipe or a device. Save its content to a file first.")
        source.open("rb").close()
        size = source.stat().st_size
    except OSError as error:
        raise UnreadableData(f"{refusal} {error.strerror}. Check the path and the file's permissions.") from error
    check_size(size, f"{refusal} It")
    return size


@contextmanager
def known_as(source: Path, name: str) -> Iterator[None]:
    """The reader's errors name the path that it was given, which for a copy or a download the user has never seen."""
    try:
        yield
    except UnreadableData as error:
        raise UnreadableData(str(error).replace(str(source), name)) from error
