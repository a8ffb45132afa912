import shutil

import pytest
from sqlalchemy import select

from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import tables
from datamind.errors import UnreadableData
from tests.conftest import PENGUINS

pytestmark = pytest.mark.on_both_databases


async def test_the_same_content_is_the_same_dataset_and_is_read_once(db, penguins, tmp_path):
    written = penguins.table.stat().st_mtime_ns
    again = await add_dataset(db, shutil.copy(PENGUINS, tmp_path / "copy.csv"), ReadOptions())

    assert (again.id, again.profile) == (penguins.id, penguins.profile)
    assert again.table.stat().st_mtime_ns == written


async def test_the_original_is_kept_unchanged(db, penguins):
    async with db.read() as session:
        row = await session.get(tables.Dataset, penguins.id)
    assert (db.folder / row.original_path).read_bytes() == PENGUINS.read_bytes()


async def test_other_options_give_another_revision_of_the_dataset(db, penguins):
    other = await add_dataset(db, PENGUINS, ReadOptions(column_type=("year=text",)))

    assert other.id == penguins.id
    assert other.revision != penguins.revision
    assert (other.profile.column("year").type, penguins.table.exists()) == ("text", True)


async def test_a_file_that_cannot_be_read_leaves_nothing(db, tmp_path):
    (tmp_path / "empty.csv").touch()
    with pytest.raises(UnreadableData, match="empty"):
        await add_dataset(db, tmp_path / "empty.csv", ReadOptions())

    assert list((db.folder / "datasets").glob("*")) == []
    async with db.read() as session:
        assert await session.scalar(select(tables.Dataset)) is None
