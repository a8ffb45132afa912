"""Hand stored jobs to whichever worker is free, wait for them, and cancel them."""

from collections.abc import Iterable
from dataclasses import dataclass

from datamind import errors
from datamind.analysis.records.runs import ACTIVE
from datamind.db import Database
from datamind.db.job_tables import Job
from datamind.errors import NotFound, Stopping, WrongState
from datamind.jobs.queue import Queues
from datamind.jobs.rows import end_job
from datamind.jobs.worker import Worker


@dataclass(frozen=True)
class Dispatcher:
    db: Database
    queues: Queues
    worker: Worker

    async def submit(self, jobs: Iterable[Job]) -> None:
        await self.queues.put(jobs)

    async def outcome(self, job: Job) -> list[str]:
        """Submit a job and wait for it. Its failure is raised here as the same kind of error."""
        await self.submit([job])
        async for _ in self.db.changes():
            async with self.db.read() as session:
                now = await session.get(Job, job.id)
            if now is None:
                raise NotFound("The dataset was deleted before the work was done.")
            if now.status == "succeeded":
                return now.made
            if now.status not in ACTIVE:
                raise getattr(errors, now.error_kind or "", WrongState)(now.error)
            if self.worker.has_stopped:
                break
        raise Stopping(f"The server is stopping. Job {job.id} is kept for another worker, or for its next start.")

    async def cancel(self, job_id: str) -> None:
        """Once the ending is stored, the job can write nothing more. Another process's worker stops it within 1 s."""
        async with self.db.write() as session:
            job = await session.get(Job, job_id)
            if job is None or job.status not in ACTIVE:
                raise WrongState("It has ended already, so there is nothing to cancel.")
            await end_job(session, job, "cancelled")
        self.worker.interrupt([job_id])
