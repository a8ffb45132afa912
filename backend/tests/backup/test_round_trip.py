"""A backup holds one moment of a data folder, whatever happens to the folder meanwhile."""

import asyncio
import json
import re
import shutil
import signal

import pytest
from sqlalchemy import delete, select, update
from typer.testing import CliRunner

from datamind import __version__
from datamind.backup import back_up, contents, restore
from datamind.backup.archive import Writer
from datamind.cli.main import app
from datamind.config import DataSettings
from datamind.datasets.store import dataset_folder
from datamind.db import Location, open_database, sqlite, tables, transfer
from datamind.db.base import Base
from datamind.db.events import announce
from datamind.knowledge.revisions import publishing
from datamind.tools import audit
from tests.backup.conftest import everything_in, sql
from tests.promises.folders import BIRTHPLACE, unpack

REBUILT = re.compile(r"\.lock$|/queue\.db|/datamind\.db")


def rows_of(home):
    found = {}
    for file in home.rglob("datamind.db"):
        sqlite.prepare(Location(file.parent))
        with transfer.opened(Location(file.parent)) as session:
            for table in Base.metadata.sorted_tables:
                rows = [repr(row) for row in session.execute(select(table))]
                moved = [row.replace(str(home), str(BIRTHPLACE / "home")) for row in rows]
                found[file.relative_to(home), table.name] = [] if table.name == "worker" else sorted(moved)
    return found


def files_of(home):
    return {name: held for name, held in everything_in(home).items() if held is not False and not REBUILT.search(name)}


@pytest.fixture
def copy(tmp_path):
    return DataSettings(home=tmp_path / "copy")


@pytest.fixture
def round_trip(data, copy, tmp_path):
    """Gives the backup's warnings."""

    def run():
        warnings = back_up(data, tmp_path / "backup.zip").warnings
        restore(copy, tmp_path / "backup.zip")
        return warnings

    return run


@pytest.fixture
def meanwhile(data, monkeypatch):
    """Does something to the live profile once, just before the backup copies a file whose name has this part."""

    def plan(part, act):
        add, waiting = Writer.add, [act]

        async def on_profile():
            async with open_database(Location.of_profile(data)) as db:
                await waiting.pop()(db)

        def add_late(self, name, path):
            if part in name and waiting:
                asyncio.run(on_profile())
            return add(self, name, path)

        monkeypatch.setattr(Writer, "add", add_late)

    return plan


def audit_of(data):
    async def verify():
        async with open_database(Location.of_profile(data)) as db:
            return await audit.verify(db)

    return asyncio.run(verify())


@pytest.mark.on_both_databases
def test_every_row_and_file_comes_back(round_trip, copy, tmp_path):
    original = unpack(__version__, tmp_path / "original")

    assert round_trip() == []

    assert rows_of(copy.home) == rows_of(original)
    assert files_of(copy.home) == files_of(original)
    assert sql(copy.folder, "PRAGMA journal_mode") == [("wal",)]
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "backup.zip", copy.folder)] == [0o600, 0o700]


@pytest.mark.on_both_databases
async def test_odd_rows_arrive_and_events_go_on_from_their_number(tmp_path, database_url):
    laptop = DataSettings(home=unpack(__version__, tmp_path / "laptop"))
    async with open_database(laptop.folder) as db, db.write() as session:
        twin = {"filename": "a\0b", "source": "", "status": "ready"}
        # More than a batch of rows that point to a later one.
        session.add_all(tables.Dataset(id=f"alias {number}", **twin) for number in range(250))
        await session.flush()
        session.add(tables.Dataset(id="twin", **twin))
        await session.flush()
        await session.execute(update(tables.Dataset).where(tables.Dataset.id.like("alias %")).values(same_as="twin"))
        session.add(tables.Event(seq=5000, dataset_id="twin", type="run_update", payload={"mean": float("nan")}))
        run = await session.scalar(select(tables.AnalysisRun).filter_by(status="queued"))
        run.status, run.process = "running", "another-computer@1"
    await asyncio.to_thread(back_up, laptop, tmp_path / "backup.zip")

    moved = DataSettings(home=tmp_path / "moved", database_url=database_url)
    await asyncio.to_thread(restore, moved, tmp_path / "backup.zip")

    async with open_database(Location.of_profile(moved)) as db, db.write() as session:
        announce(session, "twin", "dataset_update")
        assert (await session.get(tables.Dataset, "alias 0")).same_as == "twin"
        assert (await session.get(tables.AnalysisRun, run.id)).status == "cancelled"
        assert list(await session.scalars(select(tables.Event.seq).where(tables.Event.seq > 5000))) == [5001, 5002]


def test_a_dataset_that_is_deleted_meanwhile_leaves_neither_rows_nor_files(meanwhile, round_trip, copy):
    async def delete_orders(db):
        async with db.write() as session:
            dataset = await session.scalar(select(tables.Dataset).filter_by(filename="orders.csv"))
            await session.delete(dataset)
        shutil.rmtree(dataset_folder(db, dataset.sha256))

    meanwhile("/runs/", delete_orders)

    assert round_trip() == []
    kept = {sha256[:32] for (sha256,) in sql(copy.folder, "SELECT sha256 FROM dataset WHERE filename != 'orders.csv'")}
    assert {folder.name for folder in (copy.folder / "datasets").iterdir()} == kept
    assert sql(copy.folder, "SELECT * FROM insight") == []


def test_calls_that_are_logged_meanwhile_leave_the_log_intact(data, meanwhile, round_trip, copy):
    before = audit_of(data)
    meanwhile("/datasets/", lambda db: audit.append(db, {"tool": "calculator"}))

    round_trip()

    assert audit_of(copy) == before
    assert audit_of(data).entries == before.entries + 1


def test_a_cut_log_stays_cut(data, round_trip, copy):
    sql(data.folder, "DELETE FROM audit_entry WHERE seq > 3")
    round_trip()
    assert "Its end was removed" in audit_of(copy).problem


def test_a_revision_that_is_pruned_meanwhile_is_gone_whole(meanwhile, round_trip, copy):
    meanwhile("/datasets/", lambda db: publishing.prune(db, keep=1))

    assert round_trip() == []
    assert sql(copy.folder, "SELECT is_head FROM revision") == [(1,)]


def test_a_prune_is_noticed_before_it_has_reached_the_files(data):
    """For each version by itself, or two prunes in a row would look like one earlier loss."""
    profile = Location.of_profile(data)
    with transfer.opened(profile) as rows, transfer.opened(profile.inside("revisions")) as shelf:
        assert contents.unshelved(rows, shelf) == set()
        shelf.execute(delete(tables.Dataset))
        assert [each.rpartition("/")[2] for each in contents.unshelved(rows, shelf)] == ["customers.csv"] * 2


def test_a_report_that_is_being_replaced_is_not_kept_in_part(data, round_trip, copy):
    (report,) = data.folder.glob("datasets/*/reports/*")
    shutil.copytree(report, report.with_name("newer"))
    (report / "report.html").unlink()

    assert round_trip() == []
    assert list(copy.folder.glob("datasets/*/reports/*")) == []


def test_what_was_lost_before_is_named_and_the_rest_is_saved(data, round_trip, copy):
    (lost := next(data.folder.glob("datasets/*/original"))).unlink()
    (link := data.folder / "skills/elsewhere").symlink_to(data.home.parent)

    assert round_trip() == [
        f"{link} is a link, and was left out.",
        f"{lost} is missing, so the backup lacks it too.",
    ]
    assert files_of(copy.home) == {name: held for name, held in files_of(data.home).items() if "elsewhere" not in name}


def test_the_commands_print_json(data, tmp_path, monkeypatch):
    datamind = CliRunner()
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    saved = json.loads(datamind.invoke(app, ["backup", "backup.zip", "--json"]).stdout)
    monkeypatch.setenv("DATAMIND__DATA__HOME", str(tmp_path / "copy"))
    restored = json.loads(datamind.invoke(app, ["restore", "backup.zip", "--json"]).stdout)

    assert (saved["file"], saved["profiles"]) == (str(tmp_path / "backup.zip"), ["default", "second"])
    assert restored == saved | {"folder": str(tmp_path / "copy")}
