"""Open a database, and hand out sessions that several processes can use at once."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from sqlalchemy import event, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, async_sessionmaker

from datamind.db import postgres, sqlite
from datamind.db.job_tables import Job
from datamind.db.location import Location
from datamind.errors import DatabaseUnavailable, NotFound

_SHORTEST_PAUSE_SECONDS = 0.05
# How long another process's write can go unnoticed.
_LONGEST_PAUSE_SECONDS = 0.5


class Database:
    def __init__(self, engine: AsyncEngine, location: Location) -> None:
        self.location, self.folder = location, location.folder
        self._readers = async_sessionmaker(engine, expire_on_commit=False)
        self._writers = async_sessionmaker(engine.execution_options(writes=True), expire_on_commit=False)
        # SQLite makes a second writer sleep and try again, in no order, while it holds a connection of the pool.
        self._turn = asyncio.Lock()
        self._written = asyncio.Event()
        self._ticket: ContextVar[str | None] = ContextVar("ticket", default=None)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncSession]:
        with _naming_stall():
            async with self._readers() as session:
                yield session

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        """A transaction that commits on exit. It holds the only write lock, so keep slow work outside it."""
        try:
            with _naming_stall():
                async with self._turn, self._writers.begin() as session:
                    await self._check_ticket(session)
                    yield session
        except IntegrityError as error:
            if "foreign key" not in str(error.orig).lower():
                raise
            raise NotFound("The dataset or the question was deleted while this was at work on it.") from error
        self._written.set()
        self._written = asyncio.Event()

    @contextmanager
    def fenced(self, ticket: str) -> Iterator[None]:
        """This task, and those that it starts, can write only while a job is running under this ticket."""
        token = self._ticket.set(ticket)
        try:
            yield
        finally:
            self._ticket.reset(token)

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

    async def _check_ticket(self, session: AsyncSession) -> None:
        ticket = self._ticket.get()
        if ticket and await session.scalar(select(Job.status).filter_by(ticket=ticket)) != "running":
            raise NotFound("This work was cancelled, deleted or given to another worker.")


@asynccontextmanager
async def open_database(place: Location | Path) -> AsyncIterator[Database]:
    """A folder alone keeps its database in SQLite."""
    location = Location(place) if isinstance(place, Path) else place
    kind = postgres if location.database_url else sqlite
    await asyncio.to_thread(kind.prepare, location)
    engine = kind.connect(location)
    event.listen(engine.sync_engine, "handle_error", _name_outage)
    try:
        yield Database(engine, location)
    finally:
        await engine.dispose()


@contextmanager
def _naming_stall() -> Iterator[None]:
    try:
        yield
    except PoolTimeout as error:
        raise DatabaseUnavailable("The database does not answer. Try again once that is mended.") from error


def _name_outage(context: ExceptionContext) -> None:
    error = context.sqlalchemy_exception
    is_outage = isinstance(error, DBAPIError) and (context.is_disconnect or isinstance(error, OperationalError))
    # PostgreSQL's class 54 is a value past one of its limits, which no second try would mend.
    is_lasting = (getattr(context.original_exception, "sqlstate", None) or "").startswith("54")
    if is_outage and not is_lasting and not context.is_pre_ping:
        cause = str(context.original_exception).partition("\n")[0].rstrip(".")
        raise DatabaseUnavailable(f"The database cannot be used now: {cause}. Try again once that is mended.")
