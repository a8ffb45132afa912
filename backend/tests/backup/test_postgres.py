import asyncio
from pathlib import Path

import pytest
from sqlalchemy import delete, select

from datamind.backup import back_up, restore
from datamind.config import DataSettings
from datamind.db import Location, open_database, postgres, tables, transfer
from datamind.errors import StorageError
from tests.backup.conftest import BACKUP, sql


@pytest.fixture
def storage():
    return "postgres"


def test_all_tables_are_of_one_moment_and_no_writer_waits(data, tmp_path, monkeypatch):
    copy_rows = transfer._copy_rows

    async def delete_insights():
        async with open_database(Location.of_profile(data)) as db, db.write() as session:
            await session.execute(delete(tables.Insight))

    def copy_late(source, target):
        source.execute(select(tables.Dataset.id))
        asyncio.run(delete_insights())
        copy_rows(source, target)

    monkeypatch.setattr(transfer, "_copy_rows", copy_late)
    back_up(data, tmp_path / "backup.zip")

    restore(copy := DataSettings(home=tmp_path / "copy"), tmp_path / "backup.zip")
    assert sql(copy.folder, "SELECT count(*) FROM insight") == [(2,)]


def test_a_database_in_use_is_refused_and_so_is_its_folder_without_it(data, tmp_path):
    with pytest.raises(StorageError, match=r"has the schema datamind_\w+ already"):
        restore(data.model_copy(update={"home": tmp_path / "copy"}), BACKUP)
    with pytest.raises(StorageError, match="is on PostgreSQL"):
        back_up(DataSettings(home=data.home), tmp_path / "backup.zip")
    assert list(tmp_path.iterdir()) == [data.home]


def test_a_restore_that_fails_at_its_last_step_leaves_no_schema_and_no_file(tmp_path, database_url, monkeypatch):
    data, copy_in = DataSettings(home=tmp_path / "home", database_url=database_url), transfer.copy_in

    def copy_while_a_command_starts(*arguments):
        copy_in(*arguments)
        data.folder.mkdir(parents=True)

    monkeypatch.setattr(transfer, "copy_in", copy_while_a_command_starts)
    with pytest.raises(StorageError, match="Cannot restore"):
        restore(data, BACKUP)

    assert [path.relative_to(data.home) for path in data.home.rglob("*")] == [
        Path("profiles"),
        Path("profiles/default"),
    ]
    postgres.check_empty(Location.of_profile(data))
