"""Delete a dataset: first its rows, and once that is committed, its files.

Files come into a dataset's folder under the write lock, with its row. So whoever holds that lock and finds no row for a
folder can take it away, even while the same content is being added again.
"""

import asyncio
import shutil
from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.datasets.store import dataset_folder
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.events import announce

_MARK = ".deleted"
_DISCARDED = ".discarded-"


async def delete_rows(db: Database, session: AsyncSession, dataset: tables.Dataset) -> None:
    """Its files are only marked, since a commit that failed would otherwise leave a dataset without them."""
    if dataset.sha256:
        with suppress(OSError):  # A full disk must not stop a deletion.
            (dataset_folder(db, dataset.sha256) / _MARK).touch()
    await session.delete(dataset)
    await session.execute(delete(tables.Event).filter_by(dataset_id=dataset.id))
    announce(session, dataset.id, "dataset_update", status="deleted")


async def discard_files(db: Database, hashes: Iterable[str | None]) -> None:
    """Remove the folder of each content that no dataset has."""
    if not (folders := {dataset_folder(db, sha256) for sha256 in hashes if sha256}):
        return
    async with db.write() as session:
        in_use = {dataset_folder(db, each) for each in await session.scalars(select(tables.Dataset.sha256)) if each}
        # A rename is quick, so nobody waits for the lock while a large folder is removed.
        for folder in folders - in_use:
            with suppress(FileNotFoundError):
                folder.rename(folder.with_name(_DISCARDED + new_id()))
    await _remove_discarded(db)


async def finish_deletions(db: Database) -> None:
    """Remove the files that a process left when it died after a deletion's commit."""
    # Only marked ones: a new database in an old folder knows none of the files.
    await discard_files(db, [mark.parent.name for mark in (db.folder / "datasets").glob(f"[!.]*/{_MARK}")])
    await _remove_discarded(db)


async def _remove_discarded(db: Database) -> None:
    for folder in list((db.folder / "datasets").glob(f"{_DISCARDED}*")):
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
