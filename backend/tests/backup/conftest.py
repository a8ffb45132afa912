import sqlite3
from contextlib import closing

import pytest

from datamind import __version__
from datamind.backup import restore
from datamind.config import load_settings
from tests.promises.folders import FOLDERS

BACKUP = FOLDERS / __version__ / "backup.zip"
DEFAULT = "profiles/default"


@pytest.fixture
def data(_own_settings, database_url, monkeypatch):
    """The settings of a data folder that has one of everything."""
    monkeypatch.setenv("DATAMIND__DATA__DATABASE_URL", database_url or "")
    restore(load_settings().data, BACKUP)
    return load_settings().data


def everything_in(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "datamind.db")) as db, db:
        return db.execute(statement).fetchall()
