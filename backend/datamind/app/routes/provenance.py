"""What was sent to a model, and what recall has to draw on."""

from datetime import datetime
from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import select

from datamind.analysis.recall.recollection import retrieve
from datamind.app.problems import problems
from datamind.app.schemas import Id, Reply
from datamind.app.services import AnyDataset, Page, Paged, ReadyDataset, Served, Services
from datamind.datasets.load import load_cleaned
from datamind.db import tables

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["Provenance"], responses=problems(404))


class ModelCall(Reply):
    id: str
    run_id: str | None = Field(description="Null for a call that proposed questions.")
    model: str
    purpose: str
    prompt: str
    reply: str
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    duration_ms: int
    error: str | None
    replayed: bool = Field(description="The reply cache answered it, so nothing was sent.")
    created_at: datetime


class SimilarTable(Reply):
    dataset: str = Field(description="Its file name.")
    similarity: float
    questions: list[str]


@router.get("/model-calls")
async def list_model_calls(
    dataset: AnyDataset,
    services: Served,
    page: Paged,
    purpose: Annotated[Id | None, Query(description="Only those, such as `questions`.")] = None,
) -> list[ModelCall]:
    """Everything about this dataset that went to a model, word for word, the oldest first."""
    return await _calls(services, page, dataset_id=dataset.id, **({"purpose": purpose} if purpose else {}))


@router.get("/runs/{run_id}/model-calls")
async def list_run_model_calls(run_id: str, dataset: AnyDataset, services: Served, page: Paged) -> list[ModelCall]:
    """Each prompt and reply of one run, word for word."""
    await services.owned(tables.AnalysisRun, dataset, run_id)
    return await _calls(services, page, run_id=run_id)


@router.get("/recall", responses=problems(409, 503))
async def list_similar_tables(dataset: ReadyDataset, services: Served) -> list[SimilarTable]:
    """The tables that recall draws on for this one. Each question and finding says what it took, in `recalled`."""
    recall = services.workshop.settings.recall
    if not recall.enabled:
        return []
    table = await load_cleaned(services.db, dataset.id)
    precedents = await retrieve(services.workshop.recall_index, table, recall.min_similarity)
    return [
        SimilarTable(dataset=name, similarity=round(similarity, 3), questions=[each.question for each in group])
        for (name, similarity), group in groupby(precedents, key=lambda each: (each.dataset, each.similarity))
    ]


async def _calls(services: Services, page: Page, **owner: str) -> list[ModelCall]:
    calls = select(tables.ModelCallRecord).filter_by(**owner).order_by(tables.ModelCallRecord.created_at)
    async with services.db.read() as session:
        return [ModelCall.model_validate(row) for row in await session.scalars(page.of(calls))]
