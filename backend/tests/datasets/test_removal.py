import asyncio
import shutil

import pytest

from datamind.datasets.read import ReadOptions
from datamind.datasets.removal import delete_rows, discard_files, finish_deletions
from datamind.datasets.store import ORIGINAL_FILE, add_dataset
from datamind.db import open_database, tables
from tests.conftest import PENGUINS

pytestmark = pytest.mark.on_both_databases


async def delete_and_die(db, dataset):
    async with db.write() as session:
        await delete_rows(db, session, await session.get(tables.Dataset, dataset.id))


async def test_deletions_that_a_crash_cut_short_are_finished(db, penguins, tmp_path):
    (tmp_path / "kept.csv").write_text("n,word\n1,x\n")
    kept = await add_dataset(db, tmp_path / "kept.csv", ReadOptions())
    shutil.copytree(penguins.table.parent, db.folder / "datasets/.discarded-earlier")
    await delete_and_die(db, penguins)

    await finish_deletions(db)

    assert list((db.folder / "datasets").iterdir()) == [kept.table.parent]


async def test_a_new_database_takes_no_files_for_deleted(penguins, empty_folder, tmp_path):
    folder = shutil.copytree(empty_folder, tmp_path / "new")
    files = shutil.copytree(penguins.table.parent, folder / "datasets" / penguins.table.parent.name)

    (tmp_path / "other.csv").write_text("n,word\n1,x\n")

    async with open_database(folder) as db:
        await delete_and_die(db, await add_dataset(db, tmp_path / "other.csv", ReadOptions()))
        await finish_deletions(db)

    assert files.exists()


async def test_content_that_is_being_added_again_keeps_its_files(db, penguins):
    await delete_and_die(db, penguins)

    # Writers take their turns in order, so the files are discarded after the reading and before its row.
    async with db.write():
        discarding = asyncio.create_task(discard_files(db, [penguins.sha256]))
        adding = asyncio.create_task(add_dataset(db, PENGUINS, ReadOptions()))
        await asyncio.wait([adding], timeout=0.3)
    again, _ = await asyncio.gather(adding, discarding)

    assert again.table.exists()
    assert again.table.with_name(ORIGINAL_FILE).read_bytes() == PENGUINS.read_bytes()


async def test_known_content_that_is_deleted_while_it_is_added_keeps_its_table(db, penguins):
    async with db.write() as session:
        adding = asyncio.create_task(add_dataset(db, PENGUINS, ReadOptions()))
        await asyncio.wait([adding], timeout=0.3)
        await delete_rows(db, session, await session.get(tables.Dataset, penguins.id))
        shutil.rmtree(penguins.table.parent)

    assert (await adding).table.exists()
