"""Keep each file once, with the Parquet table and the profile that reading it gave."""

import asyncio
import hashlib
import shutil
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import select, update

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.compare import Comparison
from datamind.datasets.clean.steps import Recipe, column_of
from datamind.datasets.profile import PROFILE_VERSION, Profile, profile_table
from datamind.datasets.read import READER_VERSION, Reading, ReadOptions, read_table
from datamind.datasets.read.source import readable_size
from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.events import announce

ORIGINAL_FILE = "original"


@dataclass(frozen=True)
class Cleaning:
    """How a cleaned table came about, with its earlier stages."""

    recipe: Recipe
    comparison: Comparison
    as_read: "Dataset"
    repaired: "Dataset"


@dataclass(frozen=True)
class Dataset:
    """One stage of a file's table: as it was read, repaired, or cleaned. `changes` led from the first to this one."""

    id: str
    filename: str
    sha256: str
    revision: str
    table: Path
    reading: Reading
    profile: Profile
    options: ReadOptions = field(default_factory=ReadOptions)
    changes: tuple[Change, ...] = ()
    cleaning: Cleaning | None = None
    # On an earlier stage, the revision of the cleaned table that it leads to.
    stage_of: str | None = None

    @property
    def as_read(self) -> "Dataset":
        return self.cleaning.as_read if self.cleaning else self

    @property
    def repaired(self) -> "Dataset":
        return self.cleaning.repaired if self.cleaning else self

    @property
    def recipe(self) -> Recipe:
        return self.cleaning.recipe if self.cleaning else Recipe()

    @property
    def basis(self) -> str:
        """Names the reading and the recipe together. A finding is stale once its dataset has another."""
        return self.stage_of or self.revision

    def steps_behind(self, columns: Sequence[str] | None) -> list[str]:
        """The applied steps that touch these columns or remove rows, as sentences. None stands for all columns."""
        return [each.words() for each in self.changes if columns is None or column_of(each.step) in (None, *columns)]


async def add_dataset(
    db: Database,
    source: Path,
    options: ReadOptions,
    *,
    name: str | None = None,
    origin: str | None = None,
    on_trial: bool = False,
) -> Dataset:
    """Read, profile and store a file. Content that was read this way before is not read again.

    For a download, `name` and `origin` say what it is called and where it came from. A reading that is `on_trial`
    becomes the dataset's only by `save_reading`.
    """
    name, size = name or source.name, readable_size(source)
    manner = f"{READER_VERSION} {PROFILE_VERSION} {options.model_dump_json(exclude_defaults=True)}"
    revision = hashlib.sha256(manner.encode()).hexdigest()[:16]
    table_name = f"{revision}.parquet"
    profiles = select(tables.DatasetProfile).filter_by(revision=revision).join(tables.Dataset)

    with staging_folder(db.folder / "datasets") as staging, ThreadPoolExecutor(1) as hasher:
        hashing = hasher.submit(hash_file, source)
        async with db.read() as session:
            # A file of a size that no stored one has is new, so its reading need not wait for its hash.
            known = await session.scalar(profiles.filter_by(size_bytes=size))
            known = known and await session.scalar(profiles.filter_by(sha256=await asyncio.wrap_future(hashing)))
        if known:
            # This link keeps the table, should a deletion take its folder meanwhile.
            with suppress(OSError):
                (staging / table_name).hardlink_to(db.folder / known.table_path)
        if known and (staging / table_name).exists():
            reading, profile = Reading.model_validate(known.reading), Profile.model_validate(known.profile)
        else:
            reading, profile = await write_in_thread(lambda: _stage(source, options, hashing, db, staging / table_name))
        sha256 = hashing.result()
        folder = dataset_folder(db, sha256)
        table = folder / table_name

        async with db.write() as session:
            # Under the lock, since a folder that no row names counts as deleted.
            _move_in(staging, source, folder)
            row = await session.scalar(select(tables.Dataset).filter_by(sha256=sha256)) or tables.Dataset(
                id=new_id(),
                sha256=sha256,
                filename=name,
                source=origin or str(source.absolute()),
                size_bytes=size,
                original_path=db.relative(folder / ORIGINAL_FILE),
            )
            # It is the user's own now, and stays when a revision drops it.
            row.is_only_published = False
            if not (on_trial or row.reading_is_saved):
                is_news = row.revision != revision
                row.revision, row.row_count, row.column_count = revision, profile.row_count, len(profile.columns)
                # A job that is still at work on it says itself when it is ready.
                if is_news and row.status != "processing":
                    row.status, row.error = "ready", None
                    announce(session, row.id, "dataset_update", status=row.status)
            session.add(row)
            # Another process may have stored the same reading meanwhile.
            if not await session.scalar(profiles.filter_by(sha256=sha256)):
                session.add(
                    tables.DatasetProfile(
                        dataset_id=row.id,
                        revision=revision,
                        basis=revision,
                        table_path=db.relative(table),
                        read_options=options.model_dump(mode="json", exclude_defaults=True),
                        reading=reading.model_dump(mode="json"),
                        profile=profile.model_dump(mode="json"),
                    )
                )
    return Dataset(row.id, name, sha256, revision, table, reading, profile, options)


async def save_reading(db: Database, as_read: Dataset) -> None:
    async with db.write() as session:
        await session.execute(
            update(tables.Dataset)
            .filter_by(id=as_read.id)
            .values(
                revision=as_read.revision,
                reading_is_saved=as_read.options != ReadOptions(),
                row_count=as_read.profile.row_count,
                column_count=len(as_read.profile.columns),
            )
        )


async def options_for(db: Database, source: Path, given: ReadOptions) -> ReadOptions:
    """The given options, or without any, those that were saved for this file's content."""
    file, read = tables.Dataset, tables.DatasetProfile
    saved = (
        select(file.sha256, read.read_options)
        .join(read, tables.IS_CURRENT_PROFILE)
        .where(file.reading_is_saved, file.size_bytes == readable_size(source))
    )
    async with db.read() as session:
        of_this_size = dict((await session.execute(saved)).all())
    if given != ReadOptions() or not of_this_size:
        return given
    return ReadOptions.model_validate(of_this_size.get(await asyncio.to_thread(hash_file, source), {}))


def hash_file(source: Path) -> str:
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def dataset_folder(db: Database, sha256: str) -> Path:
    return db.folder / "datasets" / sha256[:32]


def _stage(
    source: Path, options: ReadOptions, hashing: Future[str], db: Database, table: Path
) -> tuple[Reading, Profile]:
    """Write the table, and beside it a copy of a source that is not stored yet."""
    reading = read_table(source, table, options)
    if (dataset_folder(db, hashing.result()) / ORIGINAL_FILE).exists():
        return reading, profile_table(table)
    with ThreadPoolExecutor(1) as copier:
        copying = copier.submit(shutil.copyfile, source, table.with_name(ORIGINAL_FILE))
        profile = profile_table(table)
        copying.result()
    return reading, profile


def _move_in(staging: Path, source: Path, folder: Path) -> None:
    # A deletion may have taken the stored copy while the table was being read.
    if not any((each / ORIGINAL_FILE).exists() for each in (staging, folder)):
        shutil.copyfile(source, staging / ORIGINAL_FILE)
    folder.mkdir(exist_ok=True)
    for file in staging.iterdir():
        file.replace(folder / file.name)
