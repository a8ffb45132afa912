from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field

from datamind.app.downloads import download, downloads
from datamind.app.problems import problems
from datamind.app.schemas import Body, Reply
from datamind.app.services import ReadyDataset, Served
from datamind.datasets.clean.compare import Comparison
from datamind.datasets.clean.steps import Recipe, Step
from datamind.datasets.export import export_table
from datamind.datasets.load import load_cleaned
from datamind.datasets.staging import write_in_thread
from datamind.jobs.tasks.cleaning import change_recipe

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["Cleaning"], responses=problems(404, 409))


class Steps(Body, extra="ignore"):
    """The whole reply of a GET may be sent back."""

    steps: list[Step]


class Cleaning(Reply):
    steps: list[Step]
    descriptions: list[str] = Field(description="Each step in words, in the same order.")
    cleaning_actions: list[str] = Field(description="What the steps that are on did to the table.")


@router.get("/cleaning")
async def get_cleaning(dataset: ReadyDataset, services: Served) -> Cleaning:
    """The recipe. At first, only the safe repairs are on."""
    table = await load_cleaned(services.db, dataset.id)
    return Cleaning(
        steps=table.recipe.steps,
        descriptions=[step.words() for step in table.recipe.steps],
        cleaning_actions=[change.words() for change in table.changes],
    )


@router.put("/cleaning")
async def set_cleaning(body: Steps, dataset: ReadyDataset, services: Served) -> Cleaning:
    """Send the steps back with `on` switched, or edited. Findings from another recipe become stale."""
    await change_recipe(services.workshop, dataset.id, Recipe(steps=body.steps))
    return await get_cleaning(dataset, services)


@router.get("/comparison")
async def get_comparison(dataset: ReadyDataset, services: Served) -> Comparison:
    """The table before and after cleaning, by column."""
    cleaning = (await load_cleaned(services.db, dataset.id)).cleaning
    assert cleaning, "a cleaned table says how it came about"
    return cleaning.comparison


@router.get("/cleaned", response_class=FileResponse, responses=downloads("csv", "parquet", "xlsx"))
async def download_cleaned(
    dataset: ReadyDataset, services: Served, format: Literal["csv", "parquet", "xlsx"] = "csv"
) -> FileResponse:
    """The table that analyses run on."""
    table = await load_cleaned(services.db, dataset.id)
    path = table.table.with_suffix(f".{format}")
    if not path.exists():
        await write_in_thread(lambda: export_table(table.table, path))
    return download(path, dataset.filename, "cleaned")
