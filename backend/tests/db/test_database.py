import asyncio
import math

import pytest
from alembic import command
from sqlalchemy import delete, func, select, text, update

from datamind.db import Location, open_database, tables
from datamind.db.job_tables import Job
from datamind.db.migrate import alembic_config
from datamind.errors import NotFound, StorageError

pytestmark = pytest.mark.on_both_databases


async def test_the_migrations_make_the_tables_that_the_code_declares(db):
    async with db.read() as session:
        await (await session.connection()).run_sync(lambda connection: command.check(alembic_config(connection)))
        assert db.location.database_url or await session.scalar(text("PRAGMA journal_mode")) == "wal"


async def test_deleting_a_dataset_deletes_what_it_owns(db, penguins):
    async with db.write() as session:
        await session.execute(delete(tables.Dataset).filter_by(id=penguins.id))
        assert await session.scalar(select(tables.DatasetProfile)) is None


async def test_times_come_back_with_their_zone(db, penguins):
    async with db.read() as session:
        assert (await session.get(tables.Dataset, penguins.id)).created_at.tzname() == "UTC"


async def test_writers_that_read_first_wait_for_each_other(tmp_path, database_url):
    async def add_users():
        async with open_database(Location(tmp_path / "shared", database_url)) as db:
            for _ in range(10):
                async with db.write() as session:
                    number = await session.scalar(select(func.count(tables.LocalUser.id)))
                    session.add(tables.LocalUser(email=f"{number}@example.org", password_hash=""))
        return number

    assert max(await asyncio.gather(add_users(), add_users(), add_users())) == 29


async def test_a_newer_database_is_refused_untouched(tmp_path, database_url):
    location = Location(tmp_path / "newer", database_url)
    async with open_database(location) as db, db.write() as session:
        await session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    (location.folder / "datamind.lock").unlink(missing_ok=True)
    before = {path: path.read_bytes() for path in location.folder.iterdir()}

    for _ in range(2):
        with pytest.raises(StorageError, match="newer DataMind"):
            async with open_database(location):
                pass
    assert {path: path.read_bytes() for path in location.folder.iterdir()} == before


async def test_only_the_ticket_of_a_running_job_may_write(db, penguins):
    async with db.write() as session:
        session.add(job := Job(dataset_id=penguins.id, kind="report", arguments={}, status="running"))

    async def rename(name):
        async with db.write() as session:
            await session.execute(update(tables.Dataset).values(filename=name))

    with db.fenced(job.ticket):
        await rename("first")
    async with db.write() as session:
        await session.execute(update(Job).values(ticket="another"))
    with db.fenced(job.ticket), pytest.raises(NotFound, match="another worker"):
        await asyncio.create_task(rename("second"))
    async with db.read() as session:
        assert await session.scalar(select(tables.Dataset.filename)) == "first"


async def test_what_postgres_has_no_place_for_does_not_fail_a_write(db):
    async with db.write() as session:
        payload = {"node": "n", "text": "a\0b \ud800", "mean": math.inf if db.location.database_url else 0}
        session.add(tables.Event(seq=2**40, dataset_id="a\0b", type="run_update", payload=payload))
    async with db.read() as session:
        found = select(tables.Event.seq, tables.Event.payload["node"].as_string()).filter_by(dataset_id="a\0b")
        assert (await session.execute(found)).all() == [(2**40, "n")]


async def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "datamind.db").write_text("not a database, but long enough to be read as one" * 5)

    with pytest.raises(StorageError, match=r"datamind\.db.*not a database"):
        async with open_database(tmp_path):
            pass
    assert (tmp_path / "datamind.db").read_text().startswith("not a database")
