"""Write files so that other processes only ever see finished ones."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from datamind.db.base import new_id
from datamind.db.processes import has_ended, this_process
from datamind.errors import StorageError

Result = TypeVar("Result")

_PREFIX = ".staging-"


def staging_path(parent: Path) -> Path:
    """A new name, which tells whose it is."""
    return parent / f"{_PREFIX}{this_process()}-{new_id()}"


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """A folder beside the final one, from which a file gets there by a rename."""
    staging = staging_path(parent)
    try:
        staging.mkdir(parents=True)
        yield staging
    except OSError as error:
        raise StorageError(f"Cannot store the table in {parent}: {error}. Check the free disk space.") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def is_abandoned(path: Path) -> bool:
    return path.name.startswith(_PREFIX) and has_ended(path.name.removeprefix(_PREFIX).rpartition("-")[0])


def remove_abandoned_staging(folder: Path) -> None:
    """A process that was killed could not remove its own."""
    for depth in ("", "*/", "*/reports/"):
        for staging in list(folder.glob(f"{depth}{_PREFIX}*")):
            if is_abandoned(staging):
                shutil.rmtree(staging, ignore_errors=True)


async def write_in_thread(write: Callable[[], Result]) -> Result:
    """A thread cannot be stopped, so a cancellation waits for it. Whoever then removes its folder gets every file."""
    return await to_the_end(asyncio.to_thread(write))


async def to_the_end(work: Awaitable[Result]) -> Result:
    """A cancellation takes effect only once the work has ended."""
    writing = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(writing)
    except asyncio.CancelledError:
        await asyncio.gather(writing, return_exceptions=True)
        raise
