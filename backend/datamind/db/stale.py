"""Which findings were made under a reading or a cleaning recipe that has since been replaced."""

from sqlalchemy import select

from datamind.db.database import Database
from datamind.db.tables import IS_CURRENT_PROFILE, AnalysisRun, Dataset, DatasetProfile


async def stale_runs(db: Database) -> set[str]:
    """The ids of the stale runs that have an answer. Going back makes them current again."""
    query = (
        select(AnalysisRun.id)
        .join(Dataset, Dataset.id == AnalysisRun.dataset_id)
        .join(DatasetProfile, IS_CURRENT_PROFILE)
        .where(AnalysisRun.status == "succeeded", AnalysisRun.basis != DatasetProfile.basis)
    )
    async with db.read() as session:
        return set(await session.scalars(query))
