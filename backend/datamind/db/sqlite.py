"""A database in a file, which the processes of one computer can share."""

from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, NullPool, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from datamind.db.location import DATABASE_FILE, SERVER_FILE, Location
from datamind.db.migrate import is_current, upgrade
from datamind.errors import StorageError

_PATIENCE = {"timeout": 60}


def check_kind(folder: Path) -> None:
    if (folder / SERVER_FILE).exists():
        raise StorageError(f"The database of {folder} is on PostgreSQL. Set DATAMIND__DATA__DATABASE_URL to it.")


def prepare(location: Location) -> None:
    folder, path = location.folder, location.folder / DATABASE_FILE
    check_kind(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _migrate(path)
    except (OSError, DatabaseError) as error:
        cause = error.orig if isinstance(error, DatabaseError) else error.strerror
        raise StorageError(f"Cannot use {path}: {cause}. Set DATAMIND__DATA__HOME to another folder.") from error


def connect(location: Location) -> AsyncEngine:
    url = URL.create("sqlite+aiosqlite", database=str(location.folder / DATABASE_FILE))
    engine = create_async_engine(url, connect_args=_PATIENCE, hide_parameters=True)
    event.listen(engine.sync_engine, "connect", _configure)
    event.listen(engine.sync_engine, "begin", _begin)
    return engine


def _migrate(path: Path) -> None:
    # Foreign keys stay off here: rebuilding a table with them on would delete every row that it owns.
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, connect_args=_PATIENCE)
    with engine.connect() as connection:
        # Before the lock, so that a newer version's folder is left without even that file.
        if is_current(connection, str(path)):
            return
        with FileLock(path.with_suffix(".lock")):
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            # The driver starts no transaction for DDL, and a migration must happen whole or not at all.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            upgrade(connection)
            if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StorageError(f"The upgrade was undone: rows of {broken[0]} point nowhere. Restore a backup.")
            connection.commit()


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, not the driver.
    cursor = connection.cursor()
    cursor.execute("PRAGMA foreign_keys=ON")
    cursor.execute("PRAGMA synchronous=NORMAL")
    cursor.close()


def _begin(connection: Connection) -> None:
    # A transaction that reads first and writes later fails at once, whatever the timeout, if another wrote meanwhile.
    # A reader needs no transaction: each of its statements sees what was committed when it began.
    if connection.get_execution_options().get("writes"):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
