"""Take in an upload or a URL, and read, profile and repair it."""

import asyncio
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.datasets.fetch import check_remote, fetch
from datamind.datasets.fetch.fetched import Fetched, safe_name
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import ORIGINAL_FILE, dataset_folder, hash_file
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.events import announce
from datamind.db.job_tables import Job
from datamind.errors import NotFound, StorageError, WrongState
from datamind.jobs.reader import read_stored
from datamind.jobs.rows import Activity, add_job
from datamind.jobs.workshop import Workshop


def uploads_folder(db: Database) -> Path:
    """Where a file arrives. It is on the datasets' disk, so that keeping it is a rename."""
    return db.folder / "uploads"


async def add_upload(workshop: Workshop, file: Fetched) -> tables.Dataset:
    """Content that is stored already gives that dataset, with its findings."""
    db, sha256 = workshop.db, await asyncio.to_thread(hash_file, file.path)
    async with db.write() as session:
        dataset = await _with_content(session, sha256)
        if dataset is None:
            dataset = tables.Dataset(id=new_id())
            _keep(db, dataset, file, sha256)
        dataset.is_only_published = False
        jobs = [await _start_reading(session, dataset, ReadOptions())] if dataset.status in (None, "failed") else []
    await workshop.dispatcher.submit(jobs)
    return dataset


async def add_url(workshop: Workshop, url: str) -> tables.Dataset:
    origin = check_remote(url)
    dataset = tables.Dataset(id=new_id(), filename=safe_name(origin.partition("?")[0]), source=origin)
    async with workshop.db.write() as session:
        job = await _start_reading(session, dataset, ReadOptions(), url)
    await workshop.dispatcher.submit([job])
    return dataset


async def read_again(workshop: Workshop, dataset_id: str, options: ReadOptions) -> tables.Dataset:
    async with workshop.db.write() as session:
        dataset = await session.get(tables.Dataset, dataset_id)
        if dataset is None:
            raise NotFound("The dataset has been deleted.")
        if dataset.status == "processing":
            raise WrongState(f"{dataset.filename} is being read now. Wait until that has ended.")
        if dataset.sha256 is None:
            raise WrongState(f"{dataset.filename} was never downloaded, so there is nothing to read. Add it again.")
        job = await _start_reading(session, dataset, options)
    await workshop.dispatcher.submit([job])
    return dataset


async def perform(workshop: Workshop, job: Job) -> list[str]:
    db = workshop.db

    def show(activity: str, done: int | None = None, total: int | None = None) -> None:
        workshop.worker.show(job, Activity(activity, done, total))

    async with db.read() as session:
        dataset = await session.get_one(tables.Dataset, job.dataset_id)
    if not (dataset.sha256 or dataset.same_as):
        async with fetch(job.arguments["url"], workshop.settings.fetch, db.folder, show, trusted=False) as file:
            dataset = await _keep_download(workshop, dataset.id, file)
    if not dataset.original_path:
        return []

    show(f"Reading {dataset.filename}")
    options = ReadOptions.model_validate(job.arguments["options"])
    await read_stored(db, job.ticket, db.folder / dataset.original_path, dataset.filename, options)
    return []


async def _keep_download(workshop: Workshop, dataset_id: str, file: Fetched) -> tables.Dataset:
    db, sha256 = workshop.db, await asyncio.to_thread(hash_file, file.path)
    jobs = []
    async with db.write() as session:
        dataset = await session.get_one(tables.Dataset, dataset_id)
        if twin := await _with_content(session, sha256):
            dataset.same_as = twin.id
            jobs = [await _start_reading(session, twin, ReadOptions())] if twin.status == "failed" else []
        else:
            _keep(db, dataset, file, sha256)
    await workshop.dispatcher.submit(jobs)
    return dataset


async def _with_content(session: AsyncSession, sha256: str) -> tables.Dataset | None:
    return await session.scalar(select(tables.Dataset).filter_by(sha256=sha256))


def _keep(db: Database, dataset: tables.Dataset, file: Fetched, sha256: str) -> None:
    original = dataset_folder(db, sha256) / ORIGINAL_FILE
    try:
        original.parent.mkdir(parents=True, exist_ok=True)
        file.path.replace(original)
    except OSError as error:
        raise StorageError(f"Cannot store {file.name}: {error.strerror}. Check the free disk space.") from error
    dataset.filename, dataset.source = file.name, file.origin
    dataset.sha256, dataset.size_bytes, dataset.original_path = sha256, original.stat().st_size, db.relative(original)


async def _start_reading(
    session: AsyncSession, dataset: tables.Dataset, options: ReadOptions, url: str | None = None
) -> Job:
    dataset.status, dataset.error = "processing", None
    session.add(dataset)
    await session.flush()
    announce(session, dataset.id, "dataset_update", status=dataset.status)
    return add_job(session, dataset.id, "ingest", {"options": options.model_dump(mode="json"), "url": url})
