from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import select

from datamind.app.services import Paged, Served
from datamind.db import tables
from datamind.experiments.digest import Digest

router = APIRouter(tags=["Experiments"])


class Experiment(Digest):
    id: str
    page: str = Field(description="The path of its HTML page, beside its CSV files.")


@router.get("/experiments")
async def list_experiments(services: Served, page: Paged) -> list[Experiment]:
    """The results of `datamind experiment`, the newest first."""
    newest = select(tables.ExperimentRecord).order_by(tables.ExperimentRecord.created_at.desc())
    async with services.db.read() as session:
        return [Experiment(id=row.id, page=row.page, **row.digest) for row in await session.scalars(page.of(newest))]
