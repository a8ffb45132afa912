"""What users stored opens whole in every later version. Never make a released version's folder again."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from alembic import command

from datamind import __version__
from datamind.backup import restore
from datamind.config import DataSettings
from datamind.db import Location, open_database
from datamind.db.migrate import alembic_config
from datamind.tools import audit
from tests.promises.folders import FOLDERS, Reopened, unpack

VERSIONS = sorted({__version__, *(folder.name for folder in FOLDERS.iterdir())})


def as_far_as(recorded, found):
    """What was found, without the fields that have been added since."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        return {key: as_far_as(recorded[key], found[key]) for key in recorded if key in found}
    if isinstance(recorded, list) and isinstance(found, list) and len(recorded) == len(found):
        return list(map(as_far_as, recorded, found))
    return found


@pytest.mark.parametrize("version", VERSIONS)
def test_every_table_of_its_time_has_rows(version, tmp_path):
    assert (FOLDERS / version).exists(), "`make data-folder` records this version's."
    with closing(sqlite3.connect(unpack(version, tmp_path / "home") / "profiles/default/datamind.db")) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        assert "insight" in tables
        assert [name for name in tables if not db.execute(f'SELECT 1 FROM "{name}"').fetchone()] == []


@pytest.mark.parametrize("version", VERSIONS)
def test_its_backup_restores_with_its_uploads_in_their_new_place(version, tmp_path):
    data = DataSettings(home=tmp_path / "home")
    restore(data, FOLDERS / version / "backup.zip")
    with closing(sqlite3.connect(data.folder / "datamind.db")) as db:
        (uri,) = db.execute("SELECT uri FROM document WHERE name = 'returns.md'").fetchone()
    assert uri == (data.folder / "files/returns.md").resolve(strict=True).as_uri()


@pytest.mark.parametrize("version", VERSIONS)
async def test_all_of_it_opens_and_its_queued_run_goes_on(version, tmp_path, database_url):
    """With --postgres, it gets there through its backup."""
    data = DataSettings(home=tmp_path / "home", database_url=database_url)
    if database_url:
        await asyncio.to_thread(restore, data, FOLDERS / version / "backup.zip")
    else:
        unpack(version, data.home)
    recorded = json.loads((FOLDERS / version / "recorded.json").read_text())

    with Reopened(data.home, DATA__DATABASE_URL=database_url) as server:
        for request, reply in recorded["replies"]:
            assert as_far_as(reply, server.answer(request)) == reply, request
        assert server.ended(recorded["queued_run"])["status"] == "succeeded"
    assert "Traceback" not in server.log

    async with open_database(Location.of_profile(data)) as db:
        async with db.read() as session:
            # A migration that was edited after this folder was made would leave it with other tables.
            await (await session.connection()).run_sync(lambda connection: command.check(alembic_config(connection)))
        assert (await audit.verify(db)).problem is None
        assert recorded["audit_digest"] in {entry["digest"] for entry in await audit.latest(db, 1000)}
