"""Read, profile and repair a stored file in a process of its own.

A large file takes every core and gigabytes of memory. This way it yields to the server, can be stopped at once, gives
its memory back, and cannot take the server down with it.
"""

import asyncio
import json
import logging
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from datamind.datasets.clean.cleaner import clean_dataset, recipe_for
from datamind.datasets.read import ReadOptions
from datamind.datasets.staging import remove_abandoned_staging
from datamind.datasets.store import add_dataset, save_reading
from datamind.db import Database, open_database
from datamind.errors import DataMindError, UnreadableData

log = logging.getLogger(__name__)

_NICENESS = 10
_REFUSED = 2


async def read_apart(db: Database, original: Path, filename: str, options: ReadOptions) -> None:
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
        order = {"folder": str(db.folder), "original": str(original), "options": options.model_dump(mode="json")}
        child.stdin.write(json.dumps(order).encode() + b"\n")
        reason, crash, exit_code = await asyncio.gather(child.stdout.read(), child.stderr.read(), child.wait())
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        child.stdin.close()
        await child.wait()
        await asyncio.to_thread(remove_abandoned_staging, db.folder / "datasets")
    if exit_code == _REFUSED:
        raise UnreadableData(json.loads(reason).replace(str(original), filename))
    if exit_code < 0:
        raise UnreadableData(f"Reading {filename} was killed, perhaps for lack of memory. Try a smaller file.")
    if exit_code:
        log.error("Reading a file failed unexpectedly.\n%s", crash.decode(errors="replace"))
        raise DataMindError(f"DataMind hit an internal error while reading {filename}. The server's log has the cause.")


async def _read(folder: Path, original: Path, options: ReadOptions) -> None:
    async with open_database(folder) as db:
        as_read = await add_dataset(db, original, options, on_trial=True)
        await clean_dataset(db, as_read, await recipe_for(db, as_read, None))
        await save_reading(db, as_read)


def _exit_with_parent() -> None:
    # The system closes the pipe however the parent ends, SIGKILL included.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main() -> None:
    # Before Polars starts its threads, since on Linux each keeps the priority that it was born with.
    os.nice(_NICENESS)
    order = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        asyncio.run(_read(Path(order["folder"]), Path(order["original"]), ReadOptions(**order["options"])))
    except DataMindError as error:
        print(json.dumps(str(error)))
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main()
