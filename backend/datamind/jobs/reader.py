"""Read, profile and repair a stored file, in a process of its own unless it is tiny.

A large file takes every core and gigabytes of memory. This way it yields to the server, can be stopped at once, gives
its memory back, and cannot take the server down with it.
"""

import asyncio
import json
import logging
import os
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from datamind.datasets.clean.cleaner import clean_dataset, recipe_for
from datamind.datasets.read import ReadOptions
from datamind.datasets.read.source import known_as, readable_size
from datamind.datasets.staging import remove_abandoned_staging, to_the_end
from datamind.datasets.store import add_dataset, save_reading
from datamind.db import Database, Location, open_database
from datamind.errors import DatabaseUnavailable, DataMindError, UnreadableData
from datamind.lifetime import exit_with_parent

log = logging.getLogger(__name__)

_TINY_BYTES = 100_000
_NICENESS = 10
_REFUSED = 2
_NO_DATABASE = 3


@dataclass(frozen=True)
class _Order:
    """It goes through a pipe, since any user can read a command's arguments and the location has a password."""

    location: dict[str, Any]
    ticket: str
    original: str
    options: dict[str, Any]


async def read_stored(db: Database, ticket: str, original: Path, filename: str, options: ReadOptions) -> None:
    with known_as(original, filename):
        if _is_tiny(original):
            await to_the_end(_read(db, original, options))
        else:
            await _read_apart(db, ticket, original, filename, options)


def _is_tiny(original: Path) -> bool:
    """Reading it takes less time than starting a process. Only text: archives and workbooks unfold to any size."""
    return readable_size(original) <= _TINY_BYTES and b"\0" not in original.read_bytes()


async def _read_apart(db: Database, ticket: str, original: Path, filename: str, options: ReadOptions) -> None:
    order = _Order(asdict(db.location), ticket, str(original), options.model_dump(mode="json"))
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        # Ctrl-C then reaches only the server.
        process_group=0,
    )
    assert child.stdin
    assert child.stdout
    assert child.stderr
    try:
        child.stdin.write(json.dumps(asdict(order), default=str).encode() + b"\n")
        reason, crash, exit_code = await asyncio.gather(child.stdout.read(), child.stderr.read(), child.wait())
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        child.stdin.close()
        await child.wait()
        await asyncio.to_thread(remove_abandoned_staging, db.folder / "datasets")
    if exit_code == _REFUSED:
        raise UnreadableData(json.loads(reason))
    if exit_code == _NO_DATABASE:
        raise DatabaseUnavailable(json.loads(reason))
    if exit_code < 0:
        raise UnreadableData(f"Reading {filename} was killed, perhaps for lack of memory. Try a smaller file.")
    if exit_code:
        log.error("Reading a file failed unexpectedly.\n%s", crash.decode(errors="replace"))
        raise DataMindError(f"DataMind hit an internal error while reading {filename}. The server's log has the cause.")


async def _read(db: Database, original: Path, options: ReadOptions) -> None:
    as_read = await add_dataset(db, original, options, on_trial=True)
    await clean_dataset(db, as_read, await recipe_for(db, as_read, None))
    await save_reading(db, as_read)


async def _carry_out(order: _Order) -> None:
    async with open_database(TypeAdapter(Location).validate_python(order.location)) as db:
        with db.fenced(order.ticket):
            await _read(db, Path(order.original), ReadOptions(**order.options))


def _main() -> None:
    # Before Polars starts its threads, since on Linux each keeps the priority that it was born with.
    os.nice(_NICENESS)
    order = _Order(**json.loads(sys.stdin.readline()))
    exit_with_parent()
    try:
        asyncio.run(_carry_out(order))
    except DataMindError as error:
        print(json.dumps(str(error)))
        sys.exit(_NO_DATABASE if isinstance(error, DatabaseUnavailable) else _REFUSED)


if __name__ == "__main__":
    _main()
