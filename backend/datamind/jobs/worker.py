"""Run each job to one ending, however often it has to be started."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from sqlalchemy import select, update
from sqlalchemy.exc import OperationalError
from tenacity import before_sleep_log, retry, retry_if_exception_type, wait_exponential

from datamind import errors
from datamind.analysis.records.runs import ACTIVE
from datamind.db import Database, tables
from datamind.errors import DataMindError, NotFound, Stopping, WrongState
from datamind.jobs.queue import Queues, open_queues
from datamind.jobs.rows import LANES, announce_job, end_job

log = logging.getLogger(__name__)

# A job that takes the server down with it, by using up its memory say, must not do so for ever.
MAX_STARTS = 5

# A job whose row cannot be written, as on a full disk, would otherwise look unfinished until the next start.
_until_stored = retry(
    retry=retry_if_exception_type(OperationalError),
    wait=wait_exponential(max=30),
    before_sleep=before_sleep_log(log, logging.WARNING),
)

# It returns the ids of what it made.
Perform = Callable[[tables.Job], Awaitable[Sequence[str]]]


@dataclass(frozen=True)
class Activity:
    """What slow work is doing, with the bytes of a download."""

    text: str
    done: int | None = None
    total: int | None = None


@dataclass
class Worker:
    db: Database
    activities: dict[str, Activity] = field(default_factory=dict)
    queues: Queues = field(init=False)
    _tasks: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    _is_ready: asyncio.Event = field(default_factory=asyncio.Event)
    _is_stopping: bool = False

    @asynccontextmanager
    async def working(self, perform: Perform) -> AsyncIterator[None]:
        async with open_queues(self.db.folder, lambda job_id: self._execute(job_id, perform)) as self.queues:
            try:
                # A job's row and its place in the queue are two commits, and a crash can come between them.
                unfinished = select(tables.Job).where(tables.Job.status.in_(ACTIVE)).order_by(tables.Job.created_at)
                async with self.db.read() as session:
                    jobs = list(await session.scalars(unfinished))
                await self.submit(jobs)
                self._is_ready.set()
                yield
            finally:
                await self.stop()

    async def submit(self, jobs: Iterable[tables.Job]) -> None:
        await self.queues.put((job.id, LANES[job.kind]) for job in jobs)

    async def outcome(self, job: tables.Job) -> list[str]:
        """Submit a job and wait for it. Its failure is raised here as the same kind of error."""
        await self.submit([job])
        async for _ in self.db.changes():
            async with self.db.read() as session:
                now = await session.get(tables.Job, job.id)
            if now is None:
                raise NotFound("The dataset was deleted before the work was done.")
            if now.status == "succeeded":
                return now.made
            if now.status not in ACTIVE:
                raise getattr(errors, now.error_kind or "", WrongState)(now.error)
            if self._is_stopping:
                break
        raise Stopping(f"The server is stopping. It finishes job {job.id} after its next start.")

    async def cancel(self, job_id: str) -> None:
        """The ending is stored first, so it holds even if the server dies before the work has stopped."""
        async with self.db.write() as session:
            job = await session.get(tables.Job, job_id)
            if job is None or job.status not in ACTIVE:
                raise WrongState("It has ended already, so there is nothing to cancel.")
            await end_job(session, job, "cancelled")
            self.interrupt([job_id])

    def interrupt(self, job_ids: Iterable[str]) -> list[asyncio.Task[None]]:
        """Stop those that are at work, in mid-call. Their rows stay as they are."""
        tasks = [self._tasks[job_id] for job_id in job_ids if job_id in self._tasks]
        for task in tasks:
            if not task.cancelling():
                task.cancel()
        return tasks

    async def stop(self) -> None:
        """Whatever is unfinished starts again with the next server."""
        self._is_stopping = True
        self._is_ready.set()
        at_work, job = list(self._tasks), tables.Job
        await asyncio.gather(*self.interrupt(at_work), return_exceptions=True)
        # They did nothing wrong, so this start does not count against them.
        cut_short = update(job).where(job.id.in_(at_work), job.status == "running")
        async with self.db.write() as session:
            await session.execute(cut_short.values(status="queued", starts=job.starts - 1))

    async def _execute(self, job_id: str, perform: Perform) -> None:
        await self._is_ready.wait()
        if not self._is_stopping:
            # A context of its own, since DBOS lets no step put a job in a queue.
            task = asyncio.create_task(self._attempt(job_id, perform), context=contextvars.Context())
            self._tasks[job_id] = task
            await asyncio.wait([task])
            del self._tasks[job_id]
            self.activities.pop(job_id, None)
            if not task.cancelled():
                return task.result()
        if self._is_stopping:
            # The one exception that DBOS does not take for the job's ending.
            raise asyncio.CancelledError
        return None

    async def _attempt(self, job_id: str, perform: Perform) -> None:
        if not (job := await self._claim(job_id)):
            return
        made: Sequence[str] = ()
        problem: DataMindError | None = None
        try:
            made = await perform(job)
        except DataMindError as error:
            problem = error
        except Exception as error:
            log.exception("A %s job failed unexpectedly.", job.kind)
            problem = DataMindError(f"DataMind hit an internal error: {error!r}")
        await self._end(job_id, made, problem)

    @_until_stored
    async def _end(self, job_id: str, made: Sequence[str], problem: DataMindError | None) -> None:
        async with self.db.write() as session:
            if (now := await session.get(tables.Job, job_id)) and now.status in ACTIVE:
                now.made = list(made)
                await end_job(session, now, "failed" if problem else "succeeded", problem)

    @_until_stored
    async def _claim(self, job_id: str) -> tables.Job | None:
        async with self.db.write() as session:
            job = await session.get(tables.Job, job_id)
            if job is None or job.status not in ACTIVE:
                return None
            if job.starts == MAX_STARTS:
                reason = f"The server died {MAX_STARTS} times during this work, which may have used up its memory."
                await end_job(session, job, "failed", DataMindError(reason))
                return None
            job.status, job.starts = "running", job.starts + 1
            announce_job(session, job)
            return job
