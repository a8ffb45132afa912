"""Run each job to one ending, however often and wherever it has to be started."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from sqlalchemy import select, update
from tenacity import before_sleep_log, retry, retry_if_exception_type, wait_exponential

from datamind.db import Database
from datamind.db.job_tables import Job
from datamind.errors import DatabaseUnavailable, DataMindError
from datamind.jobs.queue import Queues
from datamind.jobs.roster import Roster
from datamind.jobs.rows import Activity, announce_job, end_job, queue_again
from datamind.logs import traced

log = logging.getLogger(__name__)

# A job that takes its worker down with it, by using up its memory say, must not do so for ever.
MAX_STARTS = 5
_OUTAGE_PAUSE_SECONDS = 10
_NEED_A_MODEL = ("questions", "run")

# A job whose row cannot be written, as on a full disk, would otherwise look unfinished for as long as its worker lives.
_until_stored = retry(
    retry=retry_if_exception_type(DatabaseUnavailable),
    wait=wait_exponential(max=5),
    before_sleep=before_sleep_log(log, logging.DEBUG),
)

# It returns the ids of what it made.
Perform = Callable[[Job], Awaitable[Sequence[str]]]


@dataclass
class _Work:
    job: Job
    task: asyncio.Task[None]
    activity: Activity | None = None
    stored_activity: Activity | None = None


@dataclass
class Worker:
    db: Database
    roster: Roster
    is_stopping: bool = False
    has_stopped: bool = False
    _perform: Perform = field(init=False)
    _queues: Queues = field(init=False)
    # By ticket: a job that was taken from this worker can come back to it before the first start has stopped.
    _work: dict[str, _Work] = field(default_factory=dict)
    _is_started: asyncio.Event = field(default_factory=asyncio.Event)
    _is_hurried: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def id(self) -> str:
        return self.roster.worker_id

    def start(self, queues: Queues, perform: Perform) -> None:
        self._queues, self._perform = queues, perform
        self._is_started.set()

    async def execute(self, ticket: str) -> None:
        """The queue gives this worker another ticket when this returns."""
        await self._is_started.wait()
        if not self.has_stopped:
            # A context of its own, since DBOS would take a job that this one queues for a part of it.
            task = asyncio.create_task(self._take(ticket), context=contextvars.Context())
            await asyncio.wait([task])
            self._work.pop(ticket, None)
            if not task.cancelled():
                task.result()
        if self.is_stopping:
            # The place stays taken until the process ends.
            await asyncio.Event().wait()

    def show(self, job: Job, activity: Activity) -> None:
        self._work[job.ticket].activity = activity

    def interrupt(self, job_ids: Iterable[str]) -> list[asyncio.Task[None]]:
        """Stop those that are at work here, in mid-call. Their rows stay as they are."""
        wanted = set(job_ids)
        return _cancel(work for work in self._work.values() if work.job.id in wanted)

    async def keep_in_touch(self) -> None:
        """Stop the work that another process has cancelled, deleted or taken over, and say what the rest is doing."""
        if not (at_work := dict(self._work)):
            return
        async with self.db.read() as session:
            mine = select(Job.ticket).where(Job.ticket.in_(at_work), Job.status != "cancelled")
            tickets = set(await session.scalars(mine))
        _cancel(self._work[ticket] for ticket in at_work.keys() - tickets if ticket in self._work)
        for ticket, work in at_work.items():
            if (activity := work.activity) and activity != work.stored_activity:
                async with self.db.write() as session:
                    running = update(Job).filter_by(ticket=ticket, status="running")
                    await session.execute(running.values(activity=asdict(activity)))
                work.stored_activity = activity

    def hurry(self) -> None:
        """End the time of grace."""
        self._is_hurried.set()

    async def stop(self, grace_seconds: float) -> None:
        """Take no more jobs, and stop those that have not finished in time."""
        self.is_stopping = True
        with suppress(TimeoutError):
            async with asyncio.timeout(grace_seconds):
                while self._work and not self._is_hurried.is_set():  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
        self.has_stopped = True
        await asyncio.gather(*_cancel(self._work.values()), return_exceptions=True)

    async def _take(self, ticket: str) -> None:
        if not (job := await self._job_of(ticket)):
            return
        with traced(job.trace_id, job_id=job.id, worker=self.id):
            if await self._should_pass(job):
                await self._pass_on(job)
                return
            task = asyncio.current_task()
            assert task
            self._work[ticket] = _Work(job, task)
            if await self._claim(ticket):
                await self._attempt(job)

    async def _attempt(self, job: Job) -> None:
        log.info("Job started", extra={"kind": job.kind, "dataset_id": job.dataset_id, "start": job.starts + 1})
        made: Sequence[str] = ()
        problem: DataMindError | None = None
        started = time.monotonic()
        try:
            made = await self._perform(job)
        except DatabaseUnavailable as error:
            # Work that is being stopped can meet the outage as it cleans up.
            if self._work[job.ticket].task.cancelling():
                raise asyncio.CancelledError from None
            log.warning("A job starts again once it can. %s", error)
            # A database that takes small writes but not the job's would otherwise use up its starts at once.
            await asyncio.sleep(_OUTAGE_PAUSE_SECONDS)
            await self._give_back(job)
            return
        except DataMindError as error:
            problem = error
        except Exception as error:
            log.exception("A %s job failed unexpectedly.", job.kind)
            problem = DataMindError(f"DataMind hit an internal error: {error!r}")
        if status := await self._end(job.ticket, made, problem):
            log.info("Job ended", extra={"status": status, "ms": round(1000 * (time.monotonic() - started))})

    @_until_stored
    async def _should_pass(self, job: Job) -> bool:
        """Without this, a worker whose model is down would fail job after job, faster than the others do them."""
        lacks_model = job.kind in _NEED_A_MODEL and self.roster.models.standing != "ready"
        return (lacks_model and await self.roster.has_other_with_model()) or self.is_stopping

    async def _pass_on(self, job: Job) -> None:
        """The place stays taken meanwhile, so that the queue offers no other job for it."""
        await self._give_back(job)
        while not self.is_stopping and await self._should_pass(job):  # noqa: ASYNC110
            await asyncio.sleep(1)

    @_until_stored
    async def _job_of(self, ticket: str) -> Job | None:
        async with self.db.read() as session:
            return await session.scalar(select(Job).filter_by(ticket=ticket, status="queued"))

    @_until_stored
    async def _claim(self, ticket: str) -> bool:
        async with self.db.write() as session:
            job = await session.scalar(select(Job).filter_by(ticket=ticket))
            if job is None or job.status != "queued":
                # The answer to an earlier try's commit may have been lost.
                return job is not None and (job.status, job.worker) == ("running", self.id)
            if job.starts == MAX_STARTS:
                reason = f"Its worker died {MAX_STARTS} times or lost the database. The work may need too much memory."
                await end_job(session, job, "failed", DataMindError(reason))
                return False
            job.status, job.worker, job.starts = "running", self.id, job.starts + 1
            announce_job(session, job)
            return True

    @_until_stored
    async def _end(self, ticket: str, made: Sequence[str], problem: DataMindError | None) -> str | None:
        async with self.db.write() as session:
            if job := await session.scalar(select(Job).filter_by(ticket=ticket, status="running")):
                job.made = list(made)
                await end_job(session, job, "failed" if problem else "succeeded", problem)
            return job.status if job else None

    @_until_stored
    async def _give_back(self, given: Job) -> None:
        self._work.pop(given.ticket, None)
        async with self.db.write() as session:
            job = await session.scalar(select(Job).filter_by(ticket=given.ticket))
            if job is None or not (job.status == "queued" or (job.status, job.worker) == ("running", self.id)):
                return
            await queue_again(session, job)
        await self._queues.put([job])


def _cancel(work: Iterable[_Work]) -> list[asyncio.Task[None]]:
    tasks = [each.task for each in work]
    for task in tasks:
        if not task.cancelling():
            task.cancel()
    return tasks
