"""Who is working. Each worker reports in, and gives the jobs of a silent one back to the queue."""

import logging
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.db import Database
from datamind.db.base import now
from datamind.db.job_tables import Job, WorkerRecord
from datamind.db.processes import has_ended, this_process
from datamind.jobs.models import ModelKeeper
from datamind.jobs.queue import WIDTHS, Queues
from datamind.jobs.rows import queue_again

log = logging.getLogger(__name__)

# Silence is counted in the observer's own reports. So no two clocks need agree, and an outage of the database, in
# which nobody can report, does not count.
SILENT_REPORTS = 6


@dataclass
class Roster:
    db: Database
    worker_id: str
    models: ModelKeeper
    # As of the last report, the longest-serving first.
    workers: list[WorkerRecord] = field(default_factory=list)
    _silence: dict[tuple[str, datetime], int] = field(default_factory=dict)

    @property
    def is_senior(self) -> bool:
        """One worker looks after the queues for all."""
        return self.workers[0].id == self.worker_id

    async def report(self, *, is_regular: bool = True) -> None:
        """A worker that was taken for dead joins again by this."""
        own = WorkerRecord(
            id=self.worker_id,
            process=this_process(),
            seen_at=now(),
            model=self.models.models.name or self.models.settings.model,
            model_state=self.models.standing,
            widths=self.models.widths,
        )
        async with self.db.write() as session:
            await session.merge(own)
            workers = await list_workers(session)
            signs = [(each.id, each.seen_at) for each in workers]
            silence = {sign: self._silence.get(sign, -is_regular) + is_regular for sign in signs}
            dead = [each for each in workers if silence[each.id, each.seen_at] >= SILENT_REPORTS or self._is_gone(each)]
            for each in dead:
                await session.delete(each)
            orphans = select(Job).where(Job.status == "running", Job.worker.not_in(select(WorkerRecord.id)))
            for job in (moved := list(await session.scalars(orphans))):
                await queue_again(session, job)
        self.workers, self._silence = [each for each in workers if each not in dead], silence
        for job in moved:
            fields = {"trace_id": job.trace_id, "job_id": job.id, "from_worker": job.worker}
            log.warning("A job starts again, since its worker died or fell silent.", extra=fields)

    async def leave(self) -> None:
        """Its unfinished jobs did nothing wrong, so this start does not count against them."""
        async with self.db.write() as session:
            for job in list(await session.scalars(select(Job).filter_by(worker=self.worker_id, status="running"))):
                job.starts -= 1
                await queue_again(session, job)
            await session.execute(delete(WorkerRecord).filter_by(id=self.worker_id))

    async def refill(self, queues: Queues) -> None:
        """A job's row and its ticket are two commits, and a worker can die with a ticket that it has not yet used."""
        ready = [each.widths for each in self.workers if each.model_state == "ready"]
        await queues.widen({lane: min(widths[lane] for widths in ready) for lane in WIDTHS} if ready else {})
        async with self.db.read() as session:
            waiting = list(await session.scalars(select(Job).filter_by(status="queued").order_by(Job.created_at)))
        tickets = await queues.live_tickets(self._ids)
        await queues.put(job for job in waiting if job.ticket not in tickets)

    async def has_other_with_model(self) -> bool:
        others = select(WorkerRecord.id).where(WorkerRecord.id != self.worker_id, WorkerRecord.model_state == "ready")
        async with self.db.read() as session:
            return await session.scalar(others) is not None

    async def _ids(self) -> set[str]:
        async with self.db.read() as session:
            return set(await session.scalars(select(WorkerRecord.id)))

    def _is_gone(self, worker: WorkerRecord) -> bool:
        """On this computer there is no need to wait. A container's process has the same id after each restart."""
        return worker.id != self.worker_id and (worker.process == this_process() or has_ended(worker.process))


async def list_workers(session: AsyncSession) -> list[WorkerRecord]:
    return list(await session.scalars(select(WorkerRecord).order_by(WorkerRecord.created_at, WorkerRecord.id)))
