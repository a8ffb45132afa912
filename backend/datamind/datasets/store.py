"""Keep each file once, with the Parquet table and the profile that reading it gave."""

import asyncio
import hashlib
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import select

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.compare import Comparison
from datamind.datasets.clean.steps import Recipe, column_of
from datamind.datasets.profile import PROFILE_VERSION, Profile, profile_table
from datamind.datasets.read import READER_VERSION, Reading, ReadOptions, read_table
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.errors import StorageError, UnreadableData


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
    db: Database, source: Path, options: ReadOptions, *, name: str | None = None, origin: str | None = None
) -> Dataset:
    """Read, profile and store a file. Content that was read this way before is not read again.

    For a download, `name` and `origin` say what it is called and where it came from.
    """
    name = name or source.name
    sha256 = await asyncio.to_thread(_hash_file, source)
    manner = f"{READER_VERSION} {PROFILE_VERSION} {options.model_dump_json(exclude_defaults=True)}"
    revision = hashlib.sha256(manner.encode()).hexdigest()[:16]
    folder = db.folder / "datasets" / sha256[:32]
    table = folder / f"{revision}.parquet"

    find_profile = (
        select(tables.DatasetProfile)
        .join(tables.Dataset)
        .where(tables.Dataset.sha256 == sha256, tables.DatasetProfile.revision == revision)
    )
    async with db.read() as session:
        known = await session.scalar(find_profile)
    if known and table.exists():
        reading, profile = Reading.model_validate(known.reading), Profile.model_validate(known.profile)
    else:
        reading, profile = await asyncio.to_thread(_store_files, source, options, table)

    async with db.write() as session:
        row = await session.scalar(select(tables.Dataset).filter_by(sha256=sha256)) or tables.Dataset(
            id=new_id(),
            sha256=sha256,
            filename=name,
            source=origin or str(source.absolute()),
            size_bytes=source.stat().st_size,
            original_path=db.relative(folder / "original"),
        )
        row.revision = revision
        session.add(row)
        # Another process may have stored the same reading meanwhile.
        if not await session.scalar(find_profile):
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


def _hash_file(source: Path) -> str:
    if not source.exists():
        raise UnreadableData(f"There is no file {source}. Check the path and try again.")
    if not source.is_file():
        raise UnreadableData(f"{source} is not a file. Give the path of one table, such as a CSV file.")
    try:
        with source.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UnreadableData(f"Cannot open {source}: {error.strerror}. Check its permissions.") from error


def _store_files(source: Path, options: ReadOptions, table: Path) -> tuple[Reading, Profile]:
    folder = table.parent
    with staging_folder(folder.parent) as staging, ThreadPoolExecutor(1) as copier:
        reading = read_table(source, staging / table.name, options)
        is_new = not (folder / "original").exists()
        copying = copier.submit(shutil.copyfile, source, staging / "original") if is_new else None
        profile = profile_table(staging / table.name)
        if copying:
            copying.result()
        folder.mkdir(exist_ok=True)
        for file in staging.iterdir():
            file.replace(folder / file.name)
    return reading, profile


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """A folder beside the final one, so that other processes only ever see finished files."""
    staging = parent / f".staging-{new_id()}"
    try:
        staging.mkdir(parents=True)
        yield staging
    except OSError as error:
        raise StorageError(f"Cannot store the table in {parent}: {error}. Check the free disk space.") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
