"""Delete what was stored, with its files and whatever is still at work on it."""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.journal import run_folder
from datamind.datasets.store import dataset_folder
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.events import announce
from datamind.errors import NotFound, RecallUnavailable
from datamind.jobs.tasks.ingest import uploads_folder
from datamind.jobs.workshop import Workshop


async def delete_dataset(workshop: Workshop, dataset_id: str) -> None:
    db = workshop.db
    async with db.write() as session:
        if not (dataset := await session.get(tables.Dataset, dataset_id)):
            raise NotFound(f"There is no dataset with the id {dataset_id!r}.")
        jobs = await session.scalars(select(tables.Job.id).filter_by(dataset_id=dataset_id))
        stopping = workshop.worker.interrupt(jobs)
        await session.delete(dataset)
        await session.execute(delete(tables.Event).filter_by(dataset_id=dataset_id))
        announce(session, dataset_id, "dataset_update", status="deleted")
        # Before the commit, so that no crash leaves files that nothing names.
        discarded = [await _discard_files(db, session, dataset)]
    if stopping:
        await asyncio.gather(*stopping, return_exceptions=True)
        async with db.write() as session:
            discarded.append(await _discard_files(db, session, dataset))
    for folder in discarded:
        await _remove(folder)
    # An index that cannot be opened has been discarded, or catches up at its next search.
    with suppress(RecallUnavailable):
        await workshop.recall_index.drop_deleted()


async def delete_question(workshop: Workshop, dataset: tables.Dataset, question_id: str) -> None:
    """Its runs and their findings go with it."""
    async with workshop.db.write() as session:
        run_ids = list(await session.scalars(select(tables.AnalysisRun.id).filter_by(question_id=question_id)))
        stopping = workshop.worker.interrupt(run_ids)
        await session.execute(delete(tables.Job).where(tables.Job.id.in_(run_ids)))
        await session.execute(delete(tables.ResearchQuestion).filter_by(id=question_id))
        announce(session, dataset.id, "question_update", rq_id=question_id, status="deleted")
    await asyncio.gather(*stopping, return_exceptions=True)
    for run_id in run_ids:
        await _remove(run_folder(dataset_folder(workshop.db, dataset.sha256 or ""), run_id))


async def _discard_files(db: Database, session: AsyncSession, dataset: tables.Dataset) -> Path:
    """Move them to where the server's next start would remove them, unless the same file has been added again."""
    discarded = uploads_folder(db) / new_id()
    if dataset.sha256 and not await session.scalar(select(tables.Dataset.id).filter_by(sha256=dataset.sha256)):
        discarded.parent.mkdir(exist_ok=True)
        with suppress(FileNotFoundError):
            dataset_folder(db, dataset.sha256).replace(discarded)
    return discarded


async def _remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
