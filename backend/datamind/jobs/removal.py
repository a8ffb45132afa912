"""Delete what was stored, with its files and whatever is still at work on it."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sqlalchemy import delete, select

from datamind.analysis.journal import run_folder
from datamind.datasets.removal import delete_rows, discard_files
from datamind.datasets.store import dataset_folder
from datamind.db import Database, tables
from datamind.db.events import announce
from datamind.db.job_tables import Job
from datamind.errors import DatabaseUnavailable, NotFound, RecallUnavailable
from datamind.jobs.workshop import Workshop


async def delete_dataset(workshop: Workshop, dataset_id: str) -> None:
    db = workshop.db
    async with db.write() as session:
        if not (dataset := await session.get(tables.Dataset, dataset_id)):
            raise NotFound(f"There is no dataset with the id {dataset_id!r}.")
        jobs = list(await session.scalars(select(Job.id).filter_by(dataset_id=dataset_id)))
        await delete_rows(db, session, dataset)
    await asyncio.gather(*workshop.worker.interrupt(jobs), return_exceptions=True)
    await discard_files(db, [dataset.sha256])
    # An index that cannot be opened has been discarded, or catches up at its next search.
    with suppress(RecallUnavailable):
        await workshop.recall_index.drop_deleted()


async def delete_question(workshop: Workshop, dataset: tables.Dataset, question_id: str) -> None:
    """Its runs and their findings go with it."""
    async with workshop.db.write() as session:
        run_ids = list(await session.scalars(select(tables.AnalysisRun.id).filter_by(question_id=question_id)))
        await session.execute(delete(Job).where(Job.id.in_(run_ids)))
        await session.execute(delete(tables.ResearchQuestion).filter_by(id=question_id))
        announce(session, dataset.id, "question_update", rq_id=question_id, status="deleted")
    await asyncio.gather(*workshop.worker.interrupt(run_ids), return_exceptions=True)
    for run_id in run_ids:
        await _remove(run_folder(dataset_folder(workshop.db, dataset.sha256 or ""), run_id))


@asynccontextmanager
async def tidy_if_deleted(db: Database, job: Job) -> AsyncIterator[None]:
    """A job can write files between a deletion and the moment that its worker learns of it."""
    async with db.read() as session:
        sha256 = await session.scalar(select(tables.Dataset.sha256).filter_by(id=job.dataset_id))
    try:
        yield
    except BaseException:
        with suppress(DatabaseUnavailable):
            async with db.read() as session:
                is_deleted = await session.get(Job, job.id) is None
            if sha256 and is_deleted:
                await _remove(run_folder(dataset_folder(db, sha256), job.id))
                await discard_files(db, [sha256])
        raise


async def _remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
