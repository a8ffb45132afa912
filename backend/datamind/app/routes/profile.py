import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from datamind.app.problems import problems
from datamind.app.schemas import Reply
from datamind.app.services import Paged, ReadyDataset, Served
from datamind.datasets.load import load_as_read, load_cleaned
from datamind.datasets.preview import preview_rows
from datamind.datasets.profile.document import ProfileDocument, profile_document
from datamind.datasets.profile.model import Cell
from datamind.datasets.read import Reading, ReadOptions

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["Datasets"], responses=problems(404, 409))

Stage = Literal["as_read", "cleaned"]
_LOADERS = {"as_read": load_as_read, "cleaned": load_cleaned}


class Profile(ProfileDocument):
    reading: Reading
    read_options: ReadOptions


class Rows(Reply):
    columns: list[str]
    rows: list[list[Cell]] = Field(description="Dates are ISO text, and text is cut at 120 characters.")
    row_count: int


@router.get("/profile")
async def get_profile(dataset: ReadyDataset, services: Served, stage: Stage = "as_read") -> Profile:
    """The columns, their associations, what looks wrong, and how the file was read."""
    table = await _LOADERS[stage](services.db, dataset.id)
    return Profile(**dict(profile_document(table.profile)), reading=table.reading, read_options=table.options)


@router.get("/rows")
async def list_rows(dataset: ReadyDataset, services: Served, page: Paged, stage: Stage = "as_read") -> Rows:
    """A page of rows. An integer past 2^53 is text, since JavaScript would round it."""
    table = await _LOADERS[stage](services.db, dataset.id)
    profile = table.profile
    rows = await asyncio.to_thread(preview_rows, table.table, min(page.offset, profile.row_count), page.limit)
    return Rows(columns=[column.name for column in profile.columns], rows=rows, row_count=profile.row_count)
