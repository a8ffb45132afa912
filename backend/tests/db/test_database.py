import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import create_engine, delete, func, select

from datamind.db import open_database, tables
from datamind.db.migrate import alembic_config
from datamind.errors import StorageError


async def test_the_migrations_make_the_tables_that_the_code_declares(db):
    engine = create_engine(f"sqlite:///{db.folder}/datamind.db")
    with engine.connect() as connection:
        command.check(alembic_config(connection))
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    engine.dispose()


async def test_deleting_a_dataset_deletes_what_it_owns(db, penguins):
    async with db.write() as session:
        await session.execute(delete(tables.Dataset).filter_by(id=penguins.id))
        assert await session.scalar(select(tables.DatasetProfile)) is None


async def test_times_come_back_with_their_zone(db, penguins):
    async with db.read() as session:
        assert (await session.get(tables.Dataset, penguins.id)).created_at.tzname() == "UTC"


async def test_writers_that_read_first_wait_for_each_other(tmp_path):
    async def add_users():
        async with open_database(tmp_path / "shared") as db:
            for _ in range(10):
                async with db.write() as session:
                    number = await session.scalar(select(func.count(tables.LocalUser.id)))
                    session.add(tables.LocalUser(email=f"{number}@example.org", password_hash=""))
        return number

    assert max(await asyncio.gather(add_users(), add_users(), add_users())) == 29


async def test_a_newer_database_is_refused(db):
    with closing(sqlite3.connect(db.folder / "datamind.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(StorageError, match="newer DataMind"):
        async with open_database(db.folder):
            pass


async def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "datamind.db").write_text("not a database, but long enough to be read as one" * 5)

    with pytest.raises(StorageError, match=r"datamind\.db.*not a database"):
        async with open_database(tmp_path):
            pass
    assert (tmp_path / "datamind.db").read_text().startswith("not a database")
