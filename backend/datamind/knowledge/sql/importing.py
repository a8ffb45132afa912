"""Files and results become tables: a new one, more rows of one, or one in place of another."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from filelock import AsyncFileLock
from sqlalchemy import delete, exists, or_, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.datasets.clean.cleaner import clean_dataset, recipe_for
from datamind.datasets.load import load_as_read, load_cleaned
from datamind.datasets.read import ReadOptions
from datamind.datasets.read.source import known_as, readable_size
from datamind.datasets.removal import delete_rows, discard_files
from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.datasets.store import Dataset, add_dataset, hash_file
from datamind.db import Database, tables
from datamind.db.knowledge_tables import TableName
from datamind.errors import UnreadableData, WrongState
from datamind.knowledge.sql.appending import append_rows, text_columns
from datamind.knowledge.sql.model import Action, IfExists, Imported
from datamind.knowledge.sql.names import free_name, legal_name, name_for, name_new_datasets

_READ_BEFORE = select(tables.Dataset.sha256, tables.Dataset.id).where(tables.Dataset.revision.is_not(None))


@dataclass(frozen=True)
class Incoming:
    path: Path
    filename: str
    origin: str | None = None
    # Tells the same content again. By default it is the file's hash.
    digest: str | None = None


async def import_table(db: Database, incoming: Incoming, table: str | None, if_exists: IfExists) -> Imported:
    name = name_for(incoming.filename) if table is None else legal_name(table)
    readable_size(incoming.path)
    sha256 = await asyncio.to_thread(hash_file, incoming.path)
    digest = incoming.digest or sha256
    # One import at a time in all processes, since an append writes back what it read.
    async with AsyncFileLock(db.folder / "import.lock"):
        await name_new_datasets(db)
        async with db.read() as session:
            names = list(await session.scalars(select(TableName).order_by(TableName.created_at)))
            stored = dict((await session.execute(_READ_BEFORE)).all())
        taken = next((each for each in names if each.name == name), None)
        # A table of just this content will do under any name, unless the call is about one table.
        is_about_one = table is not None or (taken and if_exists != "fail")
        for each in names:
            is_all_of_it = each.parts == [digest] or each.dataset_id == stored.get(sha256)
            is_part_of_it = each is taken and if_exists != "replace" and digest in each.parts
            if is_part_of_it or (is_all_of_it and (each is taken or not is_about_one)):
                await _claim(db, each.dataset_id)
                return await _outcome(db, each.name, each.dataset_id, "unchanged")
        if taken and if_exists == "fail":
            raise WrongState(f"The table {name} exists, with other rows. Set if_exists to append or replace.")

        known = await load_as_read(db, stored[sha256]) if sha256 in stored else None
        action: Action = "replaced" if taken else "created"
        if taken and if_exists == "append":
            dataset, warnings = await _append(db, taken, incoming, known)
            action, parts = "appended", [*taken.parts, digest]
        else:
            dataset = known or await _read(db, incoming)
            warnings, parts = dataset.reading.warnings, [digest]
        kept = await _assign(db, name, dataset.id, parts, is_new=dataset.id not in stored.values())
        outcome = await _outcome(db, name, dataset.id, action)
    return outcome.model_copy(update={"warnings": warnings, "earlier_kept_as": kept})


async def _claim(db: Database, dataset_id: str) -> None:
    async with db.write() as session:
        await session.execute(update(tables.Dataset).filter_by(id=dataset_id).values(is_only_published=False))


async def _read(db: Database, incoming: Incoming) -> Dataset:
    with known_as(incoming.path, incoming.filename):
        return await add_dataset(db, incoming.path, ReadOptions(), name=incoming.filename, origin=incoming.origin)


async def _append(db: Database, to: TableName, incoming: Incoming, known: Dataset | None) -> tuple[Dataset, list[str]]:
    earlier = await load_as_read(db, to.dataset_id)
    options = known.options if known else ReadOptions()
    with staging_folder(db.folder / "datasets") as staging:
        both = staging / f"{to.name}.parquet"
        try:
            warnings = await write_in_thread(lambda: append_rows(earlier.table, incoming.path, options, both))
        except UnreadableData as error:
            raise UnreadableData(f"Nothing of {incoming.filename} was added to {to.name}. {error}") from error
        origin = f"{earlier.filename} and {incoming.filename}"
        dataset = await add_dataset(db, both, text_columns(earlier.options), origin=origin)
    saved = select(tables.DatasetProfile.id).filter_by(dataset_id=earlier.id, revision=earlier.revision)
    async with db.read() as session:
        has_own_recipe = await session.scalar(saved.filter_by(recipe_is_saved=True))
    if has_own_recipe:
        await clean_dataset(db, dataset, await recipe_for(db, earlier, None), save=True)
    return dataset, warnings


async def _assign(db: Database, name: str, dataset_id: str, parts: list[str], *, is_new: bool) -> str | None:
    """Returns the new name of the dataset that had this one, if it is kept."""
    async with db.write() as session:
        if is_new:
            # Another process may have named it after its file meanwhile.
            await session.execute(delete(TableName).filter_by(dataset_id=dataset_id))
        row = await session.scalar(select(TableName).filter_by(name=name))
        if row is None:
            session.add(TableName(name=name, dataset_id=dataset_id, parts=parts))
            return None
        earlier, earlier_parts = await session.get_one(tables.Dataset, row.dataset_id), row.parts
        row.dataset_id, row.parts = dataset_id, parts
        kept = await release(db, session, earlier, name, earlier_parts, is_appended_to=len(parts) > 1)
    await discard_files(db, [earlier.sha256])
    return kept


async def release(
    db: Database,
    session: AsyncSession,
    earlier: tables.Dataset,
    name: str,
    parts: list[str],
    *,
    keep: bool = False,
    is_appended_to: bool = False,
) -> str | None:
    """A dataset that has lost its last name is deleted, but for its files, or else is given the name returned."""
    if await session.scalar(select(TableName.id).filter_by(dataset_id=earlier.id)):
        return None
    if keep or await _has_work(session, earlier, is_appended_to):
        kept = await free_name(session, f"{name}_earlier")
        session.add(TableName(name=kept, dataset_id=earlier.id, parts=parts))
        return kept
    await delete_rows(db, session, earlier)
    return None


async def _has_work(session: AsyncSession, dataset: tables.Dataset, is_appended_to: bool) -> bool:
    work = (tables.ResearchQuestion, tables.Exploration, tables.ReportRecord)
    found = await session.scalar(select(or_(*(exists().where(each.dataset_id == dataset.id) for each in work))))
    recipe = select(tables.DatasetProfile.id).filter_by(dataset_id=dataset.id, recipe_is_saved=True)
    # An append carries the reading and the recipe over to the longer table.
    has_choices = not is_appended_to and (dataset.reading_is_saved or await session.scalar(recipe))
    return bool(found or has_choices) or dataset.status == "processing"


async def _outcome(db: Database, name: str, dataset_id: str, action: Action) -> Imported:
    profile = (await load_cleaned(db, dataset_id)).profile
    columns = [column.name for column in profile.columns]
    return Imported(table=name, dataset_id=dataset_id, action=action, row_count=profile.row_count, columns=columns)
