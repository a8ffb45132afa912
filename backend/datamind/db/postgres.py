"""A database as a schema on a PostgreSQL server, made to behave as the SQLite file does.

Writers take turns here too. So a transaction may read and then write, and events are committed in the order of their
numbers.
"""

import json
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from datamind.db.base import new_id
from datamind.db.location import DATABASE_FILE, SERVER_FILE, Location
from datamind.db.migrate import is_current, upgrade
from datamind.errors import DatabaseUnavailable, InvalidSetting, StorageError
from datamind.extras import missing_extra

_SETTING = "DATAMIND__DATA__DATABASE_URL"
# PostgreSQL cuts a longer name short, and two profiles would then share a schema.
_MAX_PROFILE_CHARACTERS = 40
# Without these, a server that vanishes from the network is waited for until the system gives up.
_PATIENCE = {"connect_timeout": "10", "tcp_user_timeout": "30000", "keepalives_idle": "15"}
# A writer that freezes or is cut off holds up all others for this long.
_FROZEN_SECONDS = 15
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def server_url(location: Location) -> URL:
    try:
        url = make_url(location.database_url or "")
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql") or not url.database:
        # Never the value, which holds a password.
        raise InvalidSetting(f"{_SETTING} must have the form postgresql://user:password@host:port/database.")
    if "@" in f"{url.host}{url.database}":
        raise InvalidSetting(f"In the password of {_SETTING}, write @ as %40.")
    if not find_spec("psycopg"):
        raise InvalidSetting(missing_extra("postgres", "A database on PostgreSQL"))
    return url.set(drivername="postgresql+psycopg", query={**_PATIENCE, **url.query})


def prepare(location: Location) -> None:
    folder = location.folder
    if (folder / DATABASE_FILE).exists():
        raise StorageError(
            f"{folder} has its database in SQLite. Unset {_SETTING}, or move it to PostgreSQL with "
            "`datamind backup` and `datamind restore` into an empty data folder."
        )
    try:
        with transaction(location) as connection:
            _take_turn(connection, location)
            if _is_new(connection, location):
                create_schema(connection, location)
            elif not is_current(connection, f"The schema {location.schema} in {_where(location)}"):
                _upgrade(connection)
    except OSError as error:
        raise StorageError(f"Cannot use {folder}: {error.strerror}. Check DATAMIND__DATA__HOME.") from error


@contextmanager
def transaction(location: Location, **options: Any) -> Iterator[Connection]:
    """On a connection of its own, for work on a whole schema."""
    engine = create_engine(server_url(location), poolclass=NullPool, json_serializer=_to_json, **options)
    try:
        with _configured(engine, location).begin() as connection:
            yield connection
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0].rstrip(".")
        raise DatabaseUnavailable(
            f"Cannot use {_where(location)}: {cause}. Check the server and {_SETTING}."
        ) from error


def create_schema(connection: Connection, location: Location) -> None:
    """With its tables, and tied to its folder. The rest of the transaction works in it."""
    if len(location.profile) > _MAX_PROFILE_CHARACTERS:
        raise InvalidSetting(f"On PostgreSQL, a profile's name has at most {_MAX_PROFILE_CHARACTERS} characters.")
    if not inspect(connection).has_schema(location.schema):
        connection.exec_driver_sql(f'CREATE SCHEMA "{location.schema}"')
    connection.exec_driver_sql(f'SET LOCAL search_path = "{location.schema}"')
    _upgrade(connection)
    _tie_to_folder(connection, location)


def check_empty(location: Location) -> None:
    with transaction(location) as connection:
        if schema := connection.scalar(text("SELECT min(nspname) FROM pg_namespace WHERE nspname ~ '^datamind_'")):
            raise StorageError(f"{_where(location)} has the schema {schema} already. Set {_SETTING} to a new database.")


def connect(location: Location) -> AsyncEngine:
    engine = create_async_engine(
        server_url(location),
        pool_size=3,
        max_overflow=12,
        # Otherwise each pooled connection would fail once after the server has restarted.
        pool_pre_ping=True,
        hide_parameters=True,
        json_serializer=_to_json,
    )
    _configured(engine.sync_engine, location)

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("writes"):
            _take_turn(connection, location)

    return engine


def _configured(engine: Engine, location: Location) -> Engine:
    @event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        cursor.execute(f"SET search_path = \"{location.schema}\"; SET timezone = 'UTC'; SET lock_timeout = '60s'")
        cursor.close()
        connection.commit()

    @event.listens_for(engine, "before_cursor_execute", retval=True, named=True)
    def make_storable(statement: str, parameters: Any, **_: object) -> tuple[str, Any]:
        return statement, _storable(parameters)

    return engine


def _where(location: Location) -> str:
    url = server_url(location)
    return f"PostgreSQL's database {url.database}" + (f" at {url.host}" if url.host else "")


def _upgrade(connection: Connection) -> None:
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
    upgrade(connection)


def _take_turn(connection: Connection, location: Location) -> None:
    limit = f"set_config('idle_in_transaction_session_timeout', '{_FROZEN_SECONDS}s', true)"
    connection.exec_driver_sql(f"SELECT {limit}, pg_advisory_xact_lock({zlib.crc32(location.schema.encode())})")


def _is_new(connection: Connection, location: Location) -> bool:
    """A process that had the rows but not the files, or the reverse, would fail every job that it took."""
    tie = location.folder / SERVER_FILE
    comment = text("SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = :name")
    schema = connection.execute(comment, {"name": location.schema}).first()
    on_server, in_folder = schema[0] if schema else None, tie.read_text().strip() if tie.exists() else None
    # A first start can fail between writing the tie and its commit.
    is_unused = on_server is None and all(path == tie for path in location.folder.glob("*"))
    if on_server != in_folder and not is_unused:
        raise StorageError(
            f"{location.folder} does not belong to the schema {location.schema} in {_where(location)}. "
            f"Give every process the same {_SETTING}, and the same shared folder as DATAMIND__DATA__HOME."
        )
    return on_server is None


def _tie_to_folder(connection: Connection, location: Location) -> None:
    tie = new_id()
    connection.exec_driver_sql(f"COMMENT ON SCHEMA \"{location.schema}\" IS '{tie}'")
    location.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (location.folder / SERVER_FILE).write_text(f"{tie}\n")


def _to_json(value: Any) -> str:
    return json.dumps(_storable(value))


def _storable(value: Any) -> Any:
    """PostgreSQL has no NUL or half character in text, and no NaN or infinity in JSON."""
    match value:
        case str():
            return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)
        case float() if not math.isfinite(value):
            return None
        case dict():
            return {_storable(key): _storable(each) for key, each in value.items()}
        case list() | tuple():
            return [_storable(each) for each in value]
    return value
