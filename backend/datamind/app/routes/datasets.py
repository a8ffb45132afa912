from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import Field, ValidationError
from sqlalchemy import func, select

from datamind.analysis.records.runs import ACTIVE
from datamind.app.guard import is_multipart
from datamind.app.problems import problems
from datamind.app.schemas import Body, Reply
from datamind.app.services import AnyDataset, Paged, Served, Services
from datamind.app.upload import FILE_BODY, receive_upload
from datamind.datasets.read import ReadOptions
from datamind.db import tables
from datamind.db.job_tables import Job
from datamind.jobs import removal
from datamind.jobs.tasks import ingest

router = APIRouter(prefix="/datasets", tags=["Datasets"])


class Link(Body):
    url: str = Field(max_length=8000, description="An http(s) URL, or kaggle:owner/slug.")


class Dataset(Reply):
    id: str
    filename: str
    source: str = Field(description="`upload`, a path, or a URL without its secrets.")
    status: Literal["processing", "ready", "failed"]
    error: str | None = Field(description="Why the last reading failed. An earlier reading then stays in use.")
    row_count: int | None
    column_count: int | None
    size_bytes: int | None
    sha256: str | None
    notes: list[str] = Field(default=[], description="What was decided in reading it, such as the sheet.")
    warnings: list[str] = Field(default=[], description="What was ambiguous in reading it.")
    insight_count: int = Field(default=0, description="How many questions have been answered.")
    active_jobs: int = Field(default=0, description="Runs and other work that have not ended.")
    created_at: datetime


# FastAPI cannot declare two kinds of body for one route.
_FILE_OR_LINK = FILE_BODY | {"application/json": {"schema": Link.model_json_schema()}}


@router.post("", status_code=201, openapi_extra={"requestBody": {"required": True, "content": _FILE_OR_LINK}})
async def add_dataset(request: Request, services: Served) -> Dataset:
    """Upload a file, or name one to download. It is read in the background. The same content is the same dataset.

    The status is `processing`, and then `ready` or `failed`. If a download turns out to be stored already, its id
    stands for that dataset.
    """
    if is_multipart(request):
        async with receive_upload(request, ingest.uploads_folder(services.db)) as file:
            row = await ingest.add_upload(services.workshop, file)
    else:
        try:
            link = Link.model_validate_json(await request.body())
        except ValidationError as error:
            raise RequestValidationError([each | {"loc": ("body", *each["loc"])} for each in error.errors()]) from error
        row = await ingest.add_url(services.workshop, link.url)
    return (await _described(services, [row]))[0]


@router.get("")
async def list_datasets(services: Served, page: Paged) -> list[Dataset]:
    """The newest first."""
    newest = select(tables.Dataset).filter_by(same_as=None).order_by(tables.Dataset.created_at.desc())
    async with services.db.read() as session:
        rows = list(await session.scalars(page.of(newest)))
    return await _described(services, rows)


@router.get("/{dataset_id}", responses=problems(404))
async def get_dataset(dataset: AnyDataset, services: Served) -> Dataset:
    """With what its reading decided and doubted, or why that failed."""
    return (await _described(services, [dataset]))[0]


@router.delete("/{dataset_id}", status_code=204, responses=problems(404))
async def delete_dataset(dataset_id: str, services: Served) -> None:
    """Stop its jobs, and remove its runs, findings, files and recall entries.

    If the id only stands for a dataset that was there before its download, that one stays.
    """
    await removal.delete_dataset(services.workshop, dataset_id)


@router.post("/{dataset_id}/read", status_code=202, responses=problems(404, 409))
async def read_dataset_again(options: ReadOptions, dataset: AnyDataset, services: Served) -> Dataset:
    """Read the stored file with other options. Findings from another reading become stale.

    The fields are the reading flags: a message's `--header-row` is `header_row`. If it fails, the earlier reading
    stays.
    """
    return (await _described(services, [await ingest.read_again(services.workshop, dataset.id, options)]))[0]


async def _described(services: Services, rows: Sequence[tables.Dataset]) -> list[Dataset]:
    file, read, run, job = tables.Dataset, tables.DatasetProfile, tables.AnalysisRun, Job
    answered = select(func.count(run.question_text.distinct())).where(
        run.dataset_id == file.id, run.status == "succeeded"
    )
    active = select(func.count()).where(job.dataset_id == file.id, job.status.in_(ACTIVE))
    of_commands = select(func.count()).where(
        run.dataset_id == file.id, run.status.in_(ACTIVE), run.process.is_not(None)
    )
    details = (
        select(
            file.id,
            read.reading["notes"].label("notes"),
            read.reading["warnings"].label("warnings"),
            answered.scalar_subquery().label("insight_count"),
            (active.scalar_subquery() + of_commands.scalar_subquery()).label("active_jobs"),
        )
        .outerjoin(read, tables.IS_CURRENT_PROFILE)
        .where(file.id.in_([row.id for row in rows]))
    )
    async with services.db.read() as session:
        found = (await session.execute(details)).mappings()
        # One that has not been read yet has no notes.
        known = {each["id"]: {name: value for name, value in each.items() if value is not None} for each in found}
    return [Dataset.model_validate(row).model_copy(update=known.get(row.id)) for row in rows]
