"""An experiment's outcome as it is kept in the data folder, for the server to show."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import delete

from datamind.db import Database, tables


class TablePair(BaseModel):
    table: str
    reference: float
    other: float


class MetricDigest(BaseModel):
    name: str
    label: str
    group: str
    is_percent: bool
    model_labelled: bool
    reference: float | None
    other: float | None
    difference: float | None
    interval: tuple[float, float] | None = Field(description="The 95% bootstrap interval of the paired difference.")
    reading: str
    pairs: list[TablePair]


class ComparisonDigest(BaseModel):
    reference: str
    other: str
    conclusion: str
    metrics: list[MetricDigest]


class Digest(BaseModel):
    kind: str
    primary: str = Field(description="The metric that was named beforehand to decide.")
    tables: list[str]
    recorded_at: datetime
    finished: bool
    cautions: list[str]
    comparisons: list[ComparisonDigest]


async def save_digest(db: Database, page: str, digest: Digest) -> None:
    """An experiment that was resumed replaces what it had left."""
    async with db.write() as session:
        await session.execute(delete(tables.ExperimentRecord).filter_by(page=page))
        session.add(tables.ExperimentRecord(page=page, digest=digest.model_dump(mode="json")))
