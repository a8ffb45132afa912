"""The queues, on DBOS. They hold only jobs' tickets, so they can be deleted without losing a job."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from dbos import DBOS, DBOSConfig, Queue, SetEnqueueOptions, SetWorkflowID
from dbos import error as dbos_errors
from filelock import AsyncFileLock
from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError

from datamind.db import Location
from datamind.db.job_tables import Job
from datamind.db.postgres import server_url
from datamind.errors import DatabaseUnavailable

log = logging.getLogger(__name__)

Lane = Literal["intake", "tables", "questions", "runs"]
Execute = Callable[[str], Coroutine[Any, Any, None]]

QUEUE_FILE = "queue.db"
LANES: Mapping[str, Lane] = {
    "ingest": "intake",
    "clean": "tables",
    "report": "tables",
    "questions": "questions",
    "run": "runs",
}
# How many of each lane's jobs a worker runs at once, until the models say how many they can serve.
WIDTHS: Mapping[Lane, int] = {"intake": 2, "tables": 2, "questions": 1, "runs": 2}
_PUT_SECONDS = 5
# DBOS hands out only the jobs of its own version, which by default changes with every release.
_VERSION = "1"
# A job's priority is the second in which it was accepted, so one that is queued again keeps its place.
_FIRST_SECOND = datetime(2025, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Queues:
    _lanes: Mapping[Lane, Queue]
    _workflow: Callable[[str, Lane], Coroutine[Any, Any, None]]
    _is_listening: bool

    async def put(self, jobs: Iterable[Job]) -> None:
        """A ticket that is in its queue stays where it is. One that cannot be put there now is at the next refill."""
        try:
            for job in jobs:
                lane, priority = LANES[job.kind], max(1, int((job.created_at - _FIRST_SECOND).total_seconds()))
                with SetWorkflowID(job.ticket), SetEnqueueOptions(priority=priority):
                    # DBOS would wait out an outage, and the request with it.
                    async with asyncio.timeout(_PUT_SECONDS):
                        await self._lanes[lane].enqueue_async(self._workflow, job.ticket, lane)
                if self._is_listening:
                    DBOS.wake_queue(lane)
        except (DBAPIError, TimeoutError):
            log.warning("A job has to wait, since the queue cannot be written now.")

    async def widen(self, widths: Mapping[Lane, int]) -> None:
        """For every worker."""
        for lane, width in widths.items():
            if await self._lanes[lane].get_worker_concurrency_async() != width:
                await self._lanes[lane].set_worker_concurrency_async(width)

    async def live_tickets(self, live_workers: Callable[[], Awaitable[Collection[str]]]) -> set[str]:
        """Those that wait, or that a live worker has taken. All others are removed."""
        tickets = await DBOS.list_workflows_async(load_input=False, load_output=False)
        # Second, so that a worker which joins meanwhile is not taken for a dead one.
        workers = await live_workers()
        live = {
            each.workflow_id
            for each in tickets
            if each.status == "ENQUEUED" or (each.status == "PENDING" and each.executor_id in workers)
        }
        if spent := [each.workflow_id for each in tickets if each.workflow_id not in live]:
            await DBOS.delete_workflows_async(spent)
        return live


@asynccontextmanager
async def open_queues(location: Location, worker_id: str, execute: Execute | None) -> AsyncIterator[Queues]:
    """DBOS is one object a process. It calls `execute` on this event loop. Without that, this process takes no job."""
    is_listening = execute is not None

    @DBOS.workflow(name="job")
    async def workflow(ticket: str, lane: Lane) -> None:
        assert execute, "only a process that listens is given a ticket"
        await execute(ticket)
        # The place is free once this task has ended. Unwoken, the queue would notice up to a second later.
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: is_listening and DBOS.wake_queue(lane))

    try:
        # Processes that start together would all make the queue's tables.
        async with AsyncFileLock(location.folder / "queue.lock"):
            lanes = await _launch(location, worker_id, is_listening)
        yield Queues(lanes, workflow, is_listening)
    finally:
        is_listening = False
        # DBOS has made its own threads the loop's default ones, and takes them with it.
        loop, threads = asyncio.get_running_loop(), ThreadPoolExecutor()
        await loop.run_in_executor(threads, lambda: DBOS.destroy(destroy_registry=True))
        loop.set_default_executor(threads)


async def _launch(location: Location, worker_id: str, is_listening: bool) -> dict[Lane, Queue]:
    config: DBOSConfig = {"name": "datamind", "application_version": _VERSION, "executor_id": worker_id}
    logging.getLogger("dbos").addFilter(_is_news)
    try:
        DBOS(config={**config, "enable_otlp": False, "log_level": "ERROR", **_storage(location)})
        DBOS.listen_queues(list(WIDTHS) if is_listening else [])
        DBOS.launch()
        return {
            lane: await DBOS.register_queue_async(lane, worker_concurrency=width, on_conflict="never_update")
            for lane, width in WIDTHS.items()
        }
    except (DBAPIError, dbos_errors.DBOSException, sqlite3.Error) as error:
        raise DatabaseUnavailable(f"Cannot open the job queue: {getattr(error, 'orig', error)}") from error


def _is_news(record: logging.LogRecord) -> bool:
    """A worker that was taken for dead finds its tickets gone, which is as it should be."""
    return not (record.exc_info and isinstance(record.exc_info[1], dbos_errors.DBOSNonExistentWorkflowError))


def _storage(location: Location) -> DBOSConfig:
    if location.database_url:
        return {
            "system_database_url": server_url(location).render_as_string(hide_password=False),
            "dbos_system_schema": location.inside("queue").schema,
            "sys_db_pool_size": 5,
        }
    path = location.folder / QUEUE_FILE
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    return {"system_database_url": URL.create("sqlite", database=str(path)).render_as_string()}
