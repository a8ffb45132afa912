from datetime import datetime
from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field
from sqlalchemy import Select, select, update

from datamind.analysis.finding import Finding
from datamind.analysis.records.findings import latest_answers
from datamind.app.downloads import download, downloads
from datamind.app.problems import problems
from datamind.app.schemas import Body, Reply
from datamind.app.services import AnyDataset, Paged, ReadyDataset, Served, Services
from datamind.datasets.load import load_cleaned
from datamind.db import tables
from datamind.db.events import announce
from datamind.errors import NotFound
from datamind.methods.outcome import ChartLabels
from datamind.reports import phrases
from datamind.reports.grids import Grid, result_grid
from datamind.reports.tracing import Passage, trace

router = APIRouter(prefix="/datasets/{dataset_id}/insights", tags=["Insights"], responses=problems(404))


class InsightEdit(Body):
    in_report: bool


class Insight(Reply):
    id: str
    run_id: str
    rq_id: str
    summary_text: str
    key_takeaways: list[str]
    finding: Finding = Field(description="Here its `chart` is the image's URL.")
    stale: bool = Field(description="The table has been read or cleaned differently since. No report includes it.")
    latest: bool = Field(description="It stands for its question. The others are earlier versions, or left-out edits.")
    in_report: bool
    created_at: datetime


class Visualization(ChartLabels):
    image_url: str


class Note(Reply):
    name: str
    meaning: str


class Explanation(Reply):
    """A finding in the words that reports use for it."""

    title: str
    passages: list[Passage] = Field(description="Its text, with the facts behind each number.")
    verdict: Note | None
    caveats: list[Note]
    method: list[Note] = Field(description="How the answer came about.")
    knowledge: list[Note] = Field(description="The definitions and dictionary lines that it used.")
    tables: list[Grid] = Field(description="Its result tables, with every cell as text.")
    chart_description: str


@router.get("")
async def list_insights(dataset: AnyDataset, services: Served, page: Paged) -> list[Insight]:
    """The oldest first."""
    return await _insights(services, dataset, page.of(_of(dataset).order_by(tables.Insight.created_at)))


@router.get("/{insight_id}")
async def get_insight(insight_id: str, dataset: AnyDataset, services: Served) -> Insight:
    """With its finding, and whether a report would hold it."""
    if found := await _insights(services, dataset, _of(dataset).where(tables.Insight.id == insight_id)):
        return found[0]
    raise NotFound(f"This dataset has no insight with the id {insight_id!r}.")


@router.patch("/{insight_id}")
async def edit_insight(insight_id: str, body: InsightEdit, dataset: AnyDataset, services: Served) -> Insight:
    """Leave a finding out of later reports, or take it back in."""
    await services.owned(tables.Insight, dataset, insight_id)
    async with services.db.write() as session:
        await session.execute(update(tables.Insight).filter_by(id=insight_id).values(in_report=body.in_report))
        announce(session, dataset.id, "insight_update", insight_id=insight_id)
    return await get_insight(insight_id, dataset, services)


@router.get("/{insight_id}/explanation", responses=problems(409))
async def explain_insight(insight_id: str, dataset: ReadyDataset, services: Served) -> Explanation:
    """The finding in a report's words, with the facts behind each number and the definitions that it used."""
    finding = Finding.model_validate((await services.owned(tables.Insight, dataset, insight_id)).finding)
    profile = (await load_cleaned(services.db, dataset.id)).profile
    return Explanation(
        title=phrases.title(finding),
        passages=trace(finding),
        verdict=Note.model_validate(phrases.VERDICTS[finding.verdict]) if finding.verdict else None,
        caveats=[Note(name=phrases.CAVEATS[caveat.kind], meaning=caveat.text) for caveat in finding.caveats],
        method=[Note.model_validate(detail) for detail in phrases.method_details(finding)],
        knowledge=[Note.model_validate(note) for note in phrases.knowledge_notes(finding)],
        tables=[result_grid(table, profile) for table in finding.tables],
        chart_description=phrases.chart_description(finding.chart_labels, finding.question),
    )


@router.get("/{insight_id}/visualization")
async def get_visualization(insight_id: str, dataset: AnyDataset, services: Served) -> Visualization | None:
    """Null for a finding without a chart."""
    await services.owned(tables.Insight, dataset, insight_id)
    async with services.db.read() as session:
        chart = await session.scalar(select(tables.Visualization).filter_by(insight_id=insight_id))
    if chart is None:
        return None
    labels = ChartLabels.model_validate(chart, from_attributes=True)
    return Visualization(**labels.model_dump(), image_url=_image_url(dataset.id, insight_id))


@router.get("/{insight_id}/chart.png", response_class=FileResponse, responses=downloads("png"))
async def download_chart(insight_id: str, dataset: AnyDataset, services: Served) -> FileResponse:
    """The finding's chart."""
    if chart := (await services.owned(tables.Insight, dataset, insight_id)).finding["chart"]:
        return download(services.db.folder / chart, dataset.filename, "chart")
    raise NotFound("This finding has no chart.")


def _of(dataset: tables.Dataset) -> Select[*tuple[Any, ...]]:
    insight, run = tables.Insight, tables.AnalysisRun
    basis = select(tables.DatasetProfile.basis).filter_by(dataset_id=dataset.id, revision=dataset.revision)
    return (
        select(
            *insight.__table__.columns,
            run.question_id.label("rq_id"),
            (run.basis != basis.scalar_subquery()).label("stale"),
        )
        .join(run, run.id == insight.run_id)
        .where(insight.dataset_id == dataset.id)
    )


async def _insights(services: Services, dataset: tables.Dataset, query: Select[*tuple[Any, ...]]) -> list[Insight]:
    async with services.db.read() as session:
        rows = (await session.execute(query)).all()
    for row in rows:
        if row.finding["chart"]:
            row.finding["chart"] = _image_url(row.dataset_id, row.id)
    latest = await latest_answers(services.db, dataset.id)
    return [Insight.model_validate({**row._mapping, "latest": row.run_id in latest}) for row in rows]


def _image_url(dataset_id: str, insight_id: str) -> str:
    return f"/datasets/{dataset_id}/insights/{insight_id}/chart.png"
