"""The queues, on DBOS. It is given only job ids, so its file can be deleted without losing a job."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dbos import DBOS, Queue, SetWorkflowID
from sqlalchemy import URL

Lane = Literal["intake", "tables", "questions", "runs"]
Workflow = Callable[[str, Lane], Coroutine[Any, Any, None]]

QUEUE_FILE = "queue.db"
# How many of each lane's jobs run at once, until the model says how many it can serve.
_WIDTHS: Mapping[Lane, int] = {"intake": 2, "tables": 2, "questions": 1, "runs": 2}
# DBOS resumes only the jobs of its own version, which by default changes with every release.
_VERSION = "1"
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


@dataclass(frozen=True)
class Queues:
    _lanes: Mapping[Lane, Queue]
    _workflow: Workflow

    async def put(self, jobs: Iterable[tuple[str, Lane]]) -> None:
        """A job that is in its queue already stays where it is."""
        for job_id, lane in jobs:
            with SetWorkflowID(job_id):
                await self._lanes[lane].enqueue_async(self._workflow, job_id, lane)
            DBOS.wake_queue(lane)

    async def widen(self, lane: Lane, width: int) -> None:
        await self._lanes[lane].set_worker_concurrency_async(width)


@asynccontextmanager
async def open_queues(folder: Path, execute: Callable[[str], Coroutine[Any, Any, None]]) -> AsyncIterator[Queues]:
    """DBOS is one object a process. It calls `execute` on this event loop, at once for the jobs that were cut short."""
    path = folder / QUEUE_FILE
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    DBOS(
        config={
            "name": "datamind",
            "system_database_url": URL.create("sqlite", database=str(path)).render_as_string(),
            "application_version": _VERSION,
            "executor_id": "serve",
            "enable_otlp": False,
            "log_level": "ERROR",
        }
    )

    @DBOS.step(name="execute")
    async def step(job_id: str) -> None:
        await execute(job_id)

    @DBOS.workflow(name="job")
    async def workflow(job_id: str, lane: Lane) -> None:
        await step(job_id)
        # The place is free once this task has ended. Unwoken, the queue would notice up to a second later.
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: is_open and DBOS.wake_queue(lane))

    is_open = True
    try:
        DBOS.launch()
        finished = await DBOS.list_workflows_async(status=_FINISHED, load_input=False, load_output=False)
        await DBOS.delete_workflows_async([each.workflow_id for each in finished])
        lanes = {
            lane: await DBOS.register_queue_async(lane, worker_concurrency=width, on_conflict="always_update")
            for lane, width in _WIDTHS.items()
        }
        yield Queues(lanes, workflow)
    finally:
        is_open = False
        # DBOS has made its own threads the loop's default ones, and takes them with it.
        loop, threads = asyncio.get_running_loop(), ThreadPoolExecutor()
        await loop.run_in_executor(threads, lambda: DBOS.destroy(destroy_registry=True))
        loop.set_default_executor(threads)
