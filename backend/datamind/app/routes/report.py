import shutil
from datetime import datetime
from pathlib import Path
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field
from sqlalchemy import select

from datamind.analysis.records.findings import runs_to_report
from datamind.app.downloads import download, downloads
from datamind.app.problems import problems
from datamind.app.schemas import Body, Goal, Reply
from datamind.app.services import AnyDataset, ReadyDataset, Served, Services
from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.db import tables
from datamind.errors import DataMindError, NotFound, WrongState
from datamind.jobs.tasks.reports import NO_INSIGHTS, make_report, report_folder, write_files

router = APIRouter(prefix="/datasets/{dataset_id}/report", tags=["Report"], responses=problems(404, 409))

Format = Literal["html", "md", "pdf", "ipynb", "zip"]
_FILES = {"html": "report.html", "md": "report.md", "pdf": "report.pdf", "ipynb": "analysis.ipynb", "zip": "report.zip"}


class ReportRequest(Body):
    goal: Goal | None = Field(default=None, description="Else the goal of the latest proposed questions.")


class Report(Reply):
    id: str
    overall_summary: str
    cleaning_actions: list[str]
    goal: str | None
    model: str
    run_ids: list[str] = Field(description="Its findings, in reading order.")
    outdated: bool = Field(default=False, description="A report made now would hold other findings.")
    created_at: datetime


class ReportState(Reply):
    latest: Report | None
    run_ids: list[str] = Field(description="What a report made now would hold: each question's current outcome.")


@router.post("")
async def create_report(dataset: ReadyDataset, services: Served, body: ReportRequest | None = None) -> Report:
    """Of each question's latest finding. Answers when the files are written."""
    report_id = await make_report(services.workshop, dataset.id, body.goal if body else None)
    record = await services.owned(tables.ReportRecord, dataset, report_id)
    return _described(record, await runs_to_report(services.db, dataset.id))


@router.get("", response_model=Report, responses=downloads(*_FILES))
async def get_report(dataset: ReadyDataset, services: Served, format: Format | None = None) -> Report | FileResponse:
    """The latest report, or with `format` its file. The `zip` also holds the charts and tables that the others name."""
    record = await _latest(services, dataset)
    if record is None:
        raise await _why_none(services, dataset)
    if format is None:
        return _described(record, await runs_to_report(services.db, dataset.id))
    folder = report_folder(services.folder_of(dataset), record.id)
    if not folder.exists():
        await write_files(services.workshop, record)
    path = folder / _FILES[format]
    if format == "zip" and not path.exists():
        await write_in_thread(lambda: _zip(folder, path))
    return download(path, dataset.filename, "report")


@router.get("/state")
async def get_report_state(dataset: AnyDataset, services: Served) -> ReportState:
    """The latest report or null, and the runs that a new one would hold."""
    record, run_ids = await _latest(services, dataset), await runs_to_report(services.db, dataset.id)
    return ReportState(latest=_described(record, run_ids) if record else None, run_ids=run_ids)


async def _latest(services: Services, dataset: tables.Dataset) -> tables.ReportRecord | None:
    latest = (
        select(tables.ReportRecord).filter_by(dataset_id=dataset.id).order_by(tables.ReportRecord.created_at.desc())
    )
    async with services.db.read() as session:
        return await session.scalar(latest.limit(1))


async def _why_none(services: Services, dataset: tables.Dataset) -> DataMindError:
    async with services.db.read() as session:
        if await session.scalar(select(tables.Insight.id).filter_by(dataset_id=dataset.id).limit(1)):
            return NotFound("This dataset has no report yet. POST to the same address to make one.")
    return WrongState(NO_INSIGHTS)


def _described(record: tables.ReportRecord, current_runs: list[str]) -> Report:
    return Report.model_validate(record).model_copy(update={"outdated": set(record.run_ids) != set(current_runs)})


def _zip(folder: Path, target: Path) -> None:
    with staging_folder(folder.parent) as staging:
        Path(shutil.make_archive(str(staging / "report"), "zip", folder)).replace(target)
