"""Open a profile's database, and hand out sessions that several processes can use at once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, async_sessionmaker, create_async_engine

from datamind.db.migrate import migrate
from datamind.errors import NotFound, StorageError

DATABASE_FILE = "datamind.db"
_SHORTEST_PAUSE_SECONDS = 0.05
# How long another process's write can go unnoticed.
_LONGEST_PAUSE_SECONDS = 0.5


class Database:
    def __init__(self, engine: AsyncEngine, folder: Path) -> None:
        self.folder = folder
        self._readers = async_sessionmaker(engine, expire_on_commit=False)
        self._writers = async_sessionmaker(engine.execution_options(writes=True), expire_on_commit=False)
        # SQLite makes a second writer sleep and try again, in no order, while it holds a connection of the pool.
        self._turn = asyncio.Lock()
        self._written = asyncio.Event()

    def read(self) -> AsyncSession:
        return self._readers()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        """A transaction that commits on exit. It holds the only write lock, so keep slow work outside it."""
        try:
            async with self._turn, self._writers.begin() as session:
                yield session
        except IntegrityError as error:
            if "foreign key" not in str(error.orig).lower():
                raise
            raise NotFound("The dataset or the question was deleted while this was at work on it.") from error
        self._written.set()
        self._written = asyncio.Event()

    async def changes(self) -> AsyncIterator[None]:
        """Yields at once, and then whenever there may be something new: soon after this process writes."""
        while True:
            written = self._written
            yield
            await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_PAUSE_SECONDS):
                    await written.wait()

    def relative(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()


@asynccontextmanager
async def open_database(folder: Path) -> AsyncIterator[Database]:
    path = folder / DATABASE_FILE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        await asyncio.to_thread(migrate, path)
    except (OSError, DatabaseError) as error:
        cause = error.orig if isinstance(error, DatabaseError) else error.strerror
        raise StorageError(f"Cannot use {path}: {cause}. Set DATAMIND__DATA__HOME to another folder.") from error

    engine = create_async_engine(URL.create("sqlite+aiosqlite", database=str(path)), connect_args={"timeout": 60})
    event.listen(engine.sync_engine, "connect", _configure)
    event.listen(engine.sync_engine, "begin", _begin)
    try:
        yield Database(engine, folder)
    finally:
        await engine.dispose()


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
