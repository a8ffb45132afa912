"""Mistakes in setting up several machines are named before anything is written."""

from dataclasses import replace

import pytest
from sqlalchemy import select, text

from datamind.db import Location, open_database, postgres, tables
from datamind.db.location import SERVER_FILE
from datamind.errors import DatabaseUnavailable, InvalidSetting, StorageError
from tests.database_servers import PASSWORD, free_port


@pytest.fixture
def storage():
    return "postgres"


async def refusal(location, kind=StorageError):
    with pytest.raises(kind) as raised:
        async with open_database(location):
            pass
    assert PASSWORD not in str(raised.value)
    return str(raised.value)


async def test_a_folder_and_a_database_that_do_not_belong_together_are_refused(db, penguins, tmp_path, postgres_server):
    assert "does not belong" in await refusal(replace(db.location, folder=tmp_path / "unmounted"))
    assert not (tmp_path / "unmounted").exists()
    assert "does not belong" in await refusal(replace(db.location, database_url=postgres_server.new_database()))
    assert "Set DATAMIND__DATA__DATABASE_URL" in await refusal(Location(db.folder))
    assert not (db.folder / "datamind.db").exists()

    async with open_database(tmp_path / "laptop"):
        assert "`datamind backup`" in await refusal(replace(db.location, folder=tmp_path / "laptop"))


async def test_a_first_start_that_failed_half_way_can_be_repeated(tmp_path, database_url):
    (folder := tmp_path / "shared").mkdir()
    (folder / SERVER_FILE).write_text("never committed")
    async with open_database(Location(folder, database_url)) as db:
        assert db.location.identity != "never committed"


async def test_a_wrong_url_is_named_without_its_password(tmp_path, database_url):
    for url in (f"mysql://me:{PASSWORD}@127.0.0.1/shop", PASSWORD, f"postgresql://me:{PASSWORD}@127.0.0.1:port/db"):
        assert "must have the form" in await refusal(Location(tmp_path, url), InvalidSetting)
    unescaped = f"postgresql://me:top@{PASSWORD}@127.0.0.1/db"
    assert "%40" in await refusal(Location(tmp_path, unescaped), InvalidSetting)
    closed = f"postgresql://me:{PASSWORD}@127.0.0.1:{free_port()}/db"
    assert "refused" in await refusal(Location(tmp_path, closed), DatabaseUnavailable)
    assert "password authentication" in await refusal(Location(tmp_path, database_url.replace(PASSWORD, "wrong")))


async def test_profiles_do_not_see_each_other(db, penguins, tmp_path):
    location = replace(db.location, folder=tmp_path / "other", profile="Default")
    async with open_database(location) as other, other.read() as session:
        assert await session.scalar(select(tables.Dataset.id)) is None


async def test_a_frozen_writer_loses_its_turn_and_its_changes(db, monkeypatch):
    monkeypatch.setattr(postgres, "_FROZEN_SECONDS", 1)

    async def freeze_until_another_has_written():
        async with open_database(db.location) as other, db.write() as frozen:
            frozen.add(tables.LocalUser(email="frozen", password_hash=""))
            await frozen.flush()
            monkeypatch.undo()
            async with other.write() as session:
                session.add(tables.LocalUser(email="awake", password_hash=""))

    with pytest.raises(DatabaseUnavailable):
        await freeze_until_another_has_written()
    async with db.read() as session:
        assert list(await session.scalars(select(tables.LocalUser.email))) == ["awake"]


async def test_connections_that_the_server_ended_are_replaced(db, penguins, postgres_server):
    async with db.read() as session:
        user = await session.scalar(text("SELECT current_user"))
    postgres_server.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '{user}'")
    async with db.read() as session:
        assert await session.scalar(select(tables.Dataset.id)) == penguins.id
