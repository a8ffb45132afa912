"""Copy whole databases. A SQLite file is the form in which one travels, wherever it is kept."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import URL, Connection, NullPool, create_engine, func, insert, inspect, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from datamind.db import chat_tables, job_tables, knowledge_tables, postgres, revision_tables, sqlite  # noqa: F401
from datamind.db.base import Base
from datamind.db.location import DATABASE_FILE, Location
from datamind.db.migrate import is_current
from datamind.db.tables import Event

_BATCH = 200


class Unusable(OSError):
    """A SQLite file is damaged, or is not DataMind's."""


def copy_out(location: Location, copy: Location) -> None:
    """One moment of a database, at this version, in place of whatever is at `copy`. No writer has to wait for it."""
    shutil.rmtree(copy.folder, ignore_errors=True)
    copy.folder.mkdir()
    if location.database_url:
        postgres.prepare(location)
        sqlite.prepare(copy)
        with postgres.transaction(location, isolation_level="REPEATABLE READ") as source, _file(copy) as target:
            _copy_rows(source, target)
        return
    sqlite.check_kind(location.folder)
    with _file(location) as source:
        is_current(source, str(location.folder / DATABASE_FILE))
        # Unlike a copy of its pages, this leaves out what was deleted.
        source.exec_driver_sql("VACUUM INTO ?", (str(copy.folder / DATABASE_FILE),))
    sqlite.prepare(copy)


def adopt(location: Location, name: str) -> None:
    """Make the SQLite file in this folder ready for use by this version. `name` is how a message calls it."""
    with _file(location) as connection:
        if not inspect(connection).has_table("alembic_version"):
            raise Unusable(errno.EINVAL, "it has no tables of DataMind")
        is_current(connection, name)
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    sqlite.prepare(Location(location.folder))


def copy_in(locations: Sequence[Location], server: Connection) -> None:
    """Give each folder a new schema in place of its SQLite file. PostgreSQL undoes them all if one fails."""
    for location in locations:
        postgres.create_schema(server, location)
        with _file(location) as source:
            _copy_rows(source, server)
        # The rows came with their numbers, so the counter has not moved.
        counter = func.pg_get_serial_sequence(Event.__tablename__, Event.seq.key)
        server.execute(select(func.setval(counter, func.max(Event.seq))))
        (location.folder / DATABASE_FILE).unlink()


@contextmanager
def opened(location: Location) -> Iterator[Session]:
    """The SQLite file in this folder, which no other process may be using."""
    with _file(location) as connection, Session(connection) as session:
        yield session


@contextmanager
def _file(location: Location) -> Iterator[Connection]:
    path = str(location.folder / DATABASE_FILE)
    engine = create_engine(URL.create("sqlite", database=path), poolclass=NullPool, connect_args={"timeout": 60})
    try:
        with engine.begin() as connection:
            yield connection
    except DBAPIError as error:
        if not isinstance(error.orig, sqlite3.Error):
            raise
        kind = OSError if isinstance(error.orig, sqlite3.OperationalError) else Unusable
        raise kind(errno.EIO, str(error.orig), path) from error


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in Base.metadata.sorted_tables:
        # A row that points to another of its table comes after those that point to none.
        order = [key.parent.is_not(None) for key in table.foreign_keys if key.column.table is table]
        rows = source.execute(select(table).order_by(*order).execution_options(yield_per=_BATCH))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
