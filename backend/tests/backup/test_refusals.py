"""Each refusal names its cause, and changes nothing."""

import hashlib
import json
import resource
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from zipfile import ZipFile

import pytest

from datamind.backup import back_up, restore
from datamind.backup.archive import MANIFEST_FILE
from datamind.config import DataSettings
from datamind.db import migrate
from datamind.errors import DataMindError
from tests.backup.conftest import BACKUP, DEFAULT, everything_in, sql
from tests.conftest import PENGUINS


@contextmanager
def refused(folder, message):
    before = everything_in(folder)
    with pytest.raises(DataMindError, match=message):
        yield
    assert everything_in(folder) == before


def repacked(target, files=None, *, listed=True, **fields):
    """The sample backup with other files, which its manifest vouches for if they are `listed`."""
    with ZipFile(BACKUP) as source, ZipFile(target, "w") as archive:
        members = {name: source.read(name) for name in source.namelist()} | (files or {})
        manifest = json.loads(members.pop(MANIFEST_FILE)) | fields
        for name, held in members.items():
            archive.writestr(name, held)
            if listed:
                manifest["files"][name] = {"size_bytes": len(held), "sha256": hashlib.sha256(held).hexdigest()}
        archive.writestr(MANIFEST_FILE, json.dumps(manifest))


def with_rows(target, statement):
    with ZipFile(BACKUP) as source:
        folder = target.parent / "unpacked" / DEFAULT
        source.extract(f"{DEFAULT}/datamind.db", target.parent / "unpacked")
    sql(folder, statement)
    repacked(target, {f"{DEFAULT}/datamind.db": (folder / "datamind.db").read_bytes()})


def flipped(target):
    content = bytearray(BACKUP.read_bytes())
    content[len(content) // 2] ^= 0xFF
    target.write_bytes(content)


OTHER_RETURNS = {f"{DEFAULT}/files/returns.md": b"# Returns\n\nA return costs 9 euros.\n"}
ARCHIVES = {
    "missing": (lambda path: None, "Cannot read .* No such file"),
    "a table": (lambda path: shutil.copy(PENGUINS, path), "not a DataMind backup"),
    "another zip": (lambda path: ZipFile(path, "w").close(), "not a DataMind backup"),
    "cut": (lambda path: path.write_bytes(BACKUP.read_bytes()[:-2000]), "damaged: it was cut short"),
    "flipped": (flipped, "is damaged"),
    "edited": (lambda path: repacked(path, OTHER_RETURNS, listed=False), "returns.md does not have its checksum"),
    "no manifest": (lambda path: repacked(path, uploads=7), "manifest cannot be read"),
    "upwards": (lambda path: repacked(path, {f"{DEFAULT}/../../../../x": b""}), "no place in a data folder"),
    "absolute": (lambda path: repacked(path, {f"{path}.out": b""}), "no place in a data folder"),
    "a row's path": (lambda path: with_rows(path, "UPDATE visualization SET path = '../x'"), "no place in a data"),
    "no database": (lambda path: repacked(path, {"global/datamind.db": b"text " * 99}), "global/datamind.db cannot"),
    "newer format": (lambda path: repacked(path, format=2), r"backup\.zip was written by a newer DataMind"),
    "newer tables": (
        lambda path: with_rows(path, "UPDATE alembic_version SET version_num = '9999'"),
        r"backup\.zip was written by a newer DataMind",
    ),
}


@pytest.mark.parametrize(("make", "message"), ARCHIVES.values(), ids=ARCHIVES)
def test_a_bad_archive(tmp_path, make, message):
    make(tmp_path / "backup.zip")
    with refused(tmp_path, message):
        restore(DataSettings(home=tmp_path / "new/home"), tmp_path / "backup.zip")


def test_a_wrong_place(data, tmp_path):
    (tmp_path / "link").symlink_to(data.folder)
    (tmp_path / "earlier.zip").write_text("An earlier backup.")
    with refused(tmp_path, "is not empty"):
        restore(data, BACKUP)
    with refused(tmp_path, "nothing to back up"):
        back_up(DataSettings(home=tmp_path / "typo"), tmp_path / "backup.zip")
    for name, message in {"link/b.zip": "inside the data", "earlier.zip": "exists", "no/b.zip": "no folder"}.items():
        with refused(tmp_path, message):
            back_up(data, tmp_path / name)


def test_a_disk_that_takes_no_more(data, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with refused(tmp_path, "Cannot back up .* free disk space"):
            back_up(data, tmp_path / "backup.zip")
        with refused(tmp_path, "Cannot restore .* free disk space"):
            restore(DataSettings(home=tmp_path / "copy"), BACKUP)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_restore_that_was_killed_is_not_in_the_way(tmp_path):
    (tmp_path / f".staging-{socket.gethostname()}@{2**22 + 1}-a/profiles").mkdir(parents=True)
    restore(DataSettings(home=tmp_path), BACKUP)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["global", "profiles"]


def test_an_older_backup_passes_through_the_later_migrations(tmp_path, monkeypatch):
    scripts = shutil.copytree(migrate.SCRIPTS, tmp_path / "alembic")
    last = max(script.name[:4] for script in (scripts / "versions").glob("[0-9]*.py"))
    (scripts / "versions/9000_later.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{last}'\n"
        "def upgrade():\n    op.execute('UPDATE memory SET text = upper(text)')\n"
    )
    monkeypatch.setattr(migrate, "SCRIPTS", scripts)

    restore(DataSettings(home=tmp_path / "home"), BACKUP)

    assert sql(tmp_path / "home/global", "SELECT text FROM memory") == [("THE FINANCIAL YEAR STARTS IN APRIL.",)]


# In one process, since importing DataMind is all that each would spend.
EVERY_ENTRY = """
import sys, datamind
from datamind.cli.main import app

table = sys.argv[1]
commands = [["profile", table], ["analyze", table], ["chat", "Hello"], ["tool", "call", "kb_count"], ["reindex"],
            ["audit", "verify"], ["doctor"], ["backup", "backup.zip"], ["serve", "--port", "0"], ["worker"], ["mcp"]]
calls = [lambda: datamind.ask(table, "Mean mass?"), lambda: datamind.analyze(table), lambda: datamind.call("kb_count")]
for entry in [*calls, *(lambda words=words: app(words, standalone_mode=False) for words in commands)]:
    try:
        entry()
    except datamind.DataMindError as error:
        print("Refused:", error, file=sys.stderr)
"""


def test_a_newer_data_folder_is_refused_untouched_by_every_entry(data, tmp_path, monkeypatch):
    sql(data.folder, "UPDATE alembic_version SET version_num = '9999'")
    monkeypatch.setenv("DATAMIND__LLM__MODEL", "none")
    before = everything_in(tmp_path)

    done = subprocess.run([sys.executable, "-c", EVERY_ENTRY, PENGUINS], capture_output=True, text=True, input="")

    refusal = f"Refused: {data.folder / 'datamind.db'} was written by a newer DataMind."
    assert done.stderr.count(refusal) == 14, done.stderr
    assert everything_in(tmp_path) == before
