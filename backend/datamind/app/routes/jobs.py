from datetime import datetime
from typing import Literal

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import select

from datamind.app.problems import problems
from datamind.app.schemas import Reply
from datamind.app.services import AnyDataset, Paged, Served
from datamind.db import job_tables
from datamind.jobs.rows import Activity, Ending, Kind

router = APIRouter(prefix="/datasets/{dataset_id}/jobs", tags=["Jobs"], responses=problems(404))


class Job(Reply):
    id: str
    kind: Kind
    status: Literal["queued", "running", Ending]
    error: str | None
    activity: Activity | None = Field(default=None, description="What it is doing now.")
    created_at: datetime


@router.get("")
async def list_jobs(dataset: AnyDataset, services: Served, page: Paged) -> list[Job]:
    """Reading, cleaning, proposing and reporting, the newest first. Runs have their own list."""
    job = job_tables.Job
    jobs = select(job).where(job.dataset_id == dataset.id, job.kind != "run").order_by(job.created_at.desc())
    async with services.db.read() as session:
        return [Job.model_validate(row) for row in await session.scalars(page.of(jobs))]


@router.post("/{job_id}/cancel", responses=problems(409))
async def cancel_job(job_id: str, dataset: AnyDataset, services: Served) -> Job:
    """A request that waits for the job gets 409."""
    await services.owned(job_tables.Job, dataset, job_id)
    await services.workshop.dispatcher.cancel(job_id)
    return Job.model_validate(await services.owned(job_tables.Job, dataset, job_id))
