"""How each kind of database is made read-only for one query, and how that query is stopped."""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection

from datamind.knowledge.sql.model import Dialect

Interrupt = Callable[[], object]


def _sqlite(connection: Connection, seconds: float) -> Interrupt:
    """The file is opened read-only. With no database to attach, VACUUM INTO fails too."""
    driver: Any = connection.connection.driver_connection
    deadline = time.monotonic() + seconds
    driver.execute("PRAGMA query_only = ON")
    driver.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    driver.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
    driver.text_factory = lambda text: text.decode(errors="replace")
    return lambda: driver.interrupt()


def _postgres(connection: Connection, seconds: float) -> Interrupt:
    """The query then runs as a cursor, which can only be one SELECT."""
    driver: Any = connection.connection.driver_connection
    driver.execute("SET TRANSACTION READ ONLY")
    driver.execute(f"SET LOCAL statement_timeout = {_milliseconds(seconds)}")
    # So that the server ends a string where the parser did.
    driver.execute("SET LOCAL standard_conforming_strings = on")
    if driver.info.parameter_status("is_superuser") == "on" and driver.info.server_version >= 140000:
        # This role reads every table and no file. A table with row security then fails, and does not look empty.
        driver.execute("SET LOCAL ROLE pg_read_all_data")
        driver.execute("SET LOCAL row_security = off")
    for name in ("date", "timestamp", "timestamptz"):
        _keep_endless_dates(driver.adapters, name)
    return lambda: driver.cancel_safe(timeout=5)


def _keep_endless_dates(adapters: Any, name: str) -> None:
    """Python has no date for `infinity`, which often marks a period that is still open."""
    usual = adapters.get_loader(adapters.types[name].oid, 0)
    from psycopg import DataError
    from psycopg.adapt import Buffer, Loader

    class OrText(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self._usual = usual(oid, context)

        def load(self, data: Buffer) -> object:
            try:
                return self._usual.load(data)
            except DataError:
                return bytes(data).decode()

    adapters.register_loader(name, OrText)


def _mysql(connection: Connection, seconds: float) -> Interrupt:
    """The driver sends one statement at a time, and no local file."""
    driver: Any = connection.connection.driver_connection
    is_mariadb = "mariadb" in driver.get_server_info().lower()
    limit = f"max_statement_time = {seconds:f}" if is_mariadb else f"max_execution_time = {_milliseconds(seconds)}"
    connection.exec_driver_sql(f"SET SESSION {limit}")
    # So that the server ends a string where the parser did.
    connection.exec_driver_sql("SET SESSION sql_mode = ''")
    connection.exec_driver_sql("SET SESSION TRANSACTION READ ONLY")
    connection.exec_driver_sql("START TRANSACTION READ ONLY")
    thread = int(driver.thread_id())

    def interrupt() -> None:
        with connection.engine.connect() as other:
            other.exec_driver_sql(f"KILL QUERY {thread}")

    return interrupt


def _milliseconds(seconds: float) -> int:
    return max(1, round(seconds * 1000))


RESTRICT: dict[Dialect, Callable[[Connection, float], Interrupt]] = {
    "sqlite": _sqlite,
    "postgres": _postgres,
    "mysql": _mysql,
}
