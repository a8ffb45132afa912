"""How a job's row begins and ends, together with the dataset or the run that it works on."""

from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.records.runs import ACTIVE, CANCELLED, announce_run, end_run
from datamind.db import tables
from datamind.db.base import new_id
from datamind.db.events import announce
from datamind.db.job_tables import Job
from datamind.logs import current_trace_id

Kind = Literal["ingest", "clean", "questions", "run", "report"]
Ending = Literal["succeeded", "failed", "cancelled"]


@dataclass(frozen=True)
class Activity:
    """What slow work is doing, with the bytes of a download."""

    text: str
    done: int | None = None
    total: int | None = None


def add_job(
    session: AsyncSession, dataset_id: str, kind: Kind, arguments: dict[str, Any], job_id: str | None = None
) -> Job:
    """Nothing happens until the transaction has committed and the job is submitted."""
    job = Job(id=job_id or new_id(), dataset_id=dataset_id, kind=kind, arguments=arguments, status="queued")
    job.trace_id = current_trace_id()
    session.add(job)
    announce_job(session, job)
    return job


def announce_job(session: AsyncSession, job: Job) -> None:
    # A run has events of its own.
    if job.kind != "run":
        announce(session, job.dataset_id, "job_update", job_id=job.id, kind=job.kind, status=job.status)


async def queue_again(session: AsyncSession, job: Job) -> None:
    """Under a new ticket, so that whoever had it can write no more for it."""
    was_running = job.status == "running"
    job.status, job.ticket, job.activity = "queued", new_id(), None
    if was_running:
        announce_job(session, job)
        run = await session.get(tables.AnalysisRun, job.id)
        if run and run.status == "running":
            run.status, run.node = "queued", None
            announce_run(session, run, 0)


async def end_job(session: AsyncSession, job: Job, ending: Ending, error: Exception | None = None) -> None:
    job.status, job.activity = ending, None
    job.error = str(error) if error else CANCELLED if ending == "cancelled" else None
    job.error_kind = type(error).__name__ if error else None
    # A URL can hold a password.
    job.arguments = {name: value for name, value in job.arguments.items() if name != "url"}
    announce_job(session, job)
    if job.kind == "run" and ending != "succeeded":
        run = await session.get(tables.AnalysisRun, job.id)
        if run and run.status in ACTIVE:
            await end_run(session, run, ending, job.error)
    if job.kind == "ingest":
        dataset = await session.get_one(tables.Dataset, job.dataset_id)
        dataset.status = "ready" if dataset.revision or dataset.same_as else "failed"
        dataset.error = job.error
        announce(session, dataset.id, "dataset_update", status=dataset.status, same_as=dataset.same_as)
