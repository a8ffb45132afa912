import asyncio
import shutil
from contextlib import suppress
from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field
from sqlalchemy import select

from datamind import __version__
from datamind.app.events import last_seq
from datamind.app.problems import problems
from datamind.app.schemas import Reply
from datamind.app.services import Served
from datamind.db import Database
from datamind.db.job_tables import Job
from datamind.errors import DatabaseUnavailable
from datamind.jobs.models import ModelState
from datamind.jobs.roster import list_workers
from datamind.jobs.rows import Activity
from datamind.sandbox import Protection

public = APIRouter(tags=["Status"])
router = APIRouter(prefix="/status", tags=["Status"])

_HEALTH_SECONDS = 3
_LEAST_FREE_BYTES = 10**6


class Health(Reply):
    status: Literal["ok", "stopping", "unavailable"]
    ready: bool = Field(description="Whether this server should be sent requests.")
    database: bool
    folder: bool = Field(description="Whether the data folder is there and has room.")
    workers: int = Field(description="With none, jobs are accepted and wait.")
    model: ModelState = Field(description="This server's own.")


class Worker(Reply):
    id: str
    process: str = Field(description="Its computer and process id.")
    created_at: datetime
    seen_at: datetime
    model: str
    model_state: ModelState
    jobs: list[str] = Field(default=[], description="The ids of the jobs and runs that it is at work on.")


class ChosenModel(Reply):
    spec: str
    reason: str
    hosted: bool = Field(description="Whether prompts leave this machine.")


class ModelStatus(Reply):
    state: ModelState
    activity: Activity | None = Field(description="What it is doing while it starts, such as a download.")
    error: str | None = Field(description="Why it failed. The next job tries it again.")
    choices: list[ChosenModel]


class Status(Reply):
    version: str
    model: ModelStatus
    hosted_embedder: str | None = Field(description="The provider's model that documents and searches are sent to.")
    sample_rows: int = Field(description="How many rows of a table a model is shown.")
    recall: bool
    max_upload_mb: int
    last_seq: int = Field(description="The latest event. Read this before any list, and give it to /ws as `since`.")


@public.get("/health", responses={503: {"model": Health, "description": "It is not ready."}})
async def get_health(services: Served, response: Response) -> Health:
    """200 when the database and the data folder work, and the server is not stopping. It needs no token."""
    workshop, workers = services.workshop, await _count_workers(services.db)
    folder = services.db.location.exists and shutil.disk_usage(services.db.folder).free >= _LEAST_FREE_BYTES
    is_stopping = workshop.worker.is_stopping
    ready = workers is not None and folder and not is_stopping
    response.status_code = 200 if ready else 503
    return Health(
        status="ok" if ready else "stopping" if is_stopping else "unavailable",
        ready=ready,
        database=workers is not None,
        folder=folder,
        workers=workers or 0,
        model=workshop.models.state,
    )


@router.get("/workers")
async def get_workers(services: Served) -> list[Worker]:
    """Every process that takes jobs, the longest-serving first."""
    async with services.db.read() as session:
        workers = [Worker.model_validate(row) for row in await list_workers(session)]
        running = (await session.execute(select(Job.worker, Job.id).filter_by(status="running"))).all()
    return [each.model_copy(update={"jobs": [job for by, job in running if by == each.id]}) for each in workers]


@router.get("")
async def get_status(services: Served) -> Status:
    """The model and its download, whether prompts or indexed text leave the machine, and the latest event."""
    keeper, settings = services.workshop.models, services.workshop.settings
    choices = [ChosenModel.model_validate(choice) for choice in keeper.models.choices]
    embedding = services.workspace.embedding
    return Status(
        version=__version__,
        model=ModelStatus(state=keeper.state, activity=keeper.activity, error=keeper.error, choices=choices),
        hosted_embedder=embedding.name if embedding.is_hosted else None,
        sample_rows=settings.data.sample_rows,
        recall=settings.recall.enabled,
        max_upload_mb=settings.server.max_upload_mb,
        last_seq=await last_seq(services.db),
    )


@router.get("/sandbox", responses=problems(503))
async def list_protections(services: Served) -> list[Protection]:
    """Which protections hold, found by scripts that try to get past each. The first call takes seconds."""
    if not services.protections:
        services.protections[:] = await services.workshop.sandbox.protections()
    return services.protections


async def _count_workers(db: Database) -> int | None:
    """None if the database does not answer in time."""

    async def count() -> int | None:
        with suppress(DatabaseUnavailable):
            async with db.read() as session:
                return len(await list_workers(session))
        return None

    # Not `asyncio.timeout`: the driver takes seconds more to give up a query.
    counting = asyncio.create_task(count())
    await asyncio.wait([counting], timeout=_HEALTH_SECONDS)
    return None if counting.cancel() else counting.result()
