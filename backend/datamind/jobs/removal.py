"""Delete what was stored, with its files and whatever is still at work on it."""

import asyncio
import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import delete, select

from datamind.analysis.journal import run_folder
from datamind.datasets.store import dataset_folder
from datamind.db import tables
from datamind.db.base import new_id
from datamind.db.events import announce
from datamind.errors import RecallUnavailable
from datamind.jobs.tasks.ingest import uploads_folder
from datamind.jobs.workshop import Workshop


async def delete_dataset(workshop: Workshop, dataset: tables.Dataset) -> None:
    db = workshop.db
    async with db.write() as session:
        # A download may have finished since `dataset` was read.
        sha256 = await session.scalar(select(tables.Dataset.sha256).filter_by(id=dataset.id))
        stopping = workshop.worker.interrupt(
            await session.scalars(select(tables.Job.id).filter_by(dataset_id=dataset.id))
        )
        await session.execute(delete(tables.Dataset).filter_by(id=dataset.id))
        await session.execute(delete(tables.Event).filter_by(dataset_id=dataset.id))
        announce(session, dataset.id, "dataset_update", status="deleted")
    await asyncio.gather(*stopping, return_exceptions=True)
    if sha256:
        await _remove_files(workshop, sha256)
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


async def _remove_files(workshop: Workshop, sha256: str) -> None:
    db = workshop.db
    # Should the server die in mid-removal, its next start empties this folder.
    discarded = uploads_folder(db) / new_id()
    async with db.write() as session:
        # The same file may have been added again meanwhile.
        if not await session.scalar(select(tables.Dataset.id).filter_by(sha256=sha256)):
            discarded.parent.mkdir(exist_ok=True)
            with suppress(FileNotFoundError):
                dataset_folder(db, sha256).replace(discarded)
    await _remove(discarded)


async def _remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
