"""From a dataset as it was read to its cleaned table, which is stored and reused."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from sqlalchemy import select, update

from datamind.datasets.clean.apply import apply_steps
from datamind.datasets.clean.change import Change
from datamind.datasets.clean.compare import compare
from datamind.datasets.clean.propose import propose_repairs, propose_treatments
from datamind.datasets.clean.recipe_file import read_recipe
from datamind.datasets.clean.steps import Convert, Recipe, Step, column_of
from datamind.datasets.profile import Profile, profile_table
from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.datasets.store import Cleaning, Dataset
from datamind.db import Database, tables
from datamind.db.events import announce

Level = Literal["repairs", "all", "none"]
LEVELS: tuple[Level, ...] = get_args(Level)

# Raise this whenever the same steps would give another table, so that stored ones are made again.
CLEANER_VERSION = 1


async def propose_recipe(db: Database, dataset: Dataset, level: Level = "repairs") -> Recipe:
    """Every step that the table calls for. `level` says which are on: the clear repairs, all of them, or none."""

    def switched(steps: Sequence[Step]) -> list[Step]:
        return [step if level == "repairs" else step.model_copy(update={"on": level == "all"}) for step in steps]

    as_read = dataset.as_read
    repairs = switched(propose_repairs(as_read.profile, as_read.options))
    repaired = await _after(db, as_read, Recipe(steps=repairs).applied)
    # A sentinel shows only once its column is numbers.
    converted = {step.column for step in repairs if step.on and isinstance(step, Convert)}
    if converted:
        revealed = propose_repairs(repaired.profile, as_read.options)
        repairs += switched([step for step in revealed if column_of(step) in converted])
        repaired = await _after(db, as_read, Recipe(steps=repairs).applied)
    return Recipe(steps=[*repairs, *switched(propose_treatments(repaired.profile))])


async def clean_dataset(db: Database, dataset: Dataset, recipe: Recipe, *, save: bool = False) -> Dataset:
    """The dataset after the recipe's steps. From now on, findings that were made under another recipe are stale.

    A recipe that was saved stays the dataset's until another is saved.
    """
    cleaned = await apply_recipe(db, dataset, recipe)
    reading: dict[str, object] = {"dataset_id": dataset.id, "revision": dataset.as_read.revision}
    if not save:
        reading["recipe_is_saved"] = False
    values = {"recipe": recipe.model_dump(mode="json"), "basis": cleaned.revision, "recipe_is_saved": save}
    async with db.write() as session:
        before = await session.scalar(select(tables.DatasetProfile.basis).filter_by(**reading))
        await session.execute(update(tables.DatasetProfile).filter_by(**reading).values(values))
        if before not in (None, cleaned.revision):
            announce(session, dataset.id, "dataset_update", status="ready")
    return cleaned


async def recipe_for(db: Database, dataset: Dataset, choice: Level | Recipe | None) -> Recipe:
    """Without a choice, the recipe that was saved for this reading, or else the clear repairs."""
    if isinstance(choice, Recipe):
        return choice
    saved = select(tables.DatasetProfile.recipe).filter_by(
        dataset_id=dataset.id, revision=dataset.as_read.revision, recipe_is_saved=True
    )
    async with db.read() as session:
        recipe = None if choice else await session.scalar(saved)
    return Recipe.model_validate(recipe) if recipe else await propose_recipe(db, dataset, choice or "repairs")


def cleaning_choice(given: str | None) -> Level | Recipe | None:
    """A level by its name, or the recipe in the file of that name."""
    if given is None:
        return None
    return next((level for level in LEVELS if level == given.lower()), None) or read_recipe(Path(given).expanduser())


async def apply_recipe(db: Database, dataset: Dataset, recipe: Recipe) -> Dataset:
    """The dataset after the recipe's steps, which does not make it the dataset's recipe."""
    as_read = dataset.as_read
    repaired = await _after(db, as_read, [step for step in recipe.applied if step.repairs])
    cleaned = await _after(db, repaired, [step for step in recipe.applied if not step.repairs])
    cleaning = Cleaning(
        recipe=recipe,
        comparison=compare(as_read.profile, cleaned.profile, cleaned.changes),
        as_read=replace(as_read, stage_of=cleaned.revision),
        repaired=replace(repaired, stage_of=cleaned.revision),
    )
    return replace(cleaned, cleaning=cleaning, stage_of=None)


async def _after(db: Database, dataset: Dataset, steps: Sequence[Step]) -> Dataset:
    if not steps:
        return dataset
    effect = [CLEANER_VERSION, dataset.revision, *(step.model_dump(exclude={"why"}) for step in steps)]
    revision = hashlib.sha256(json.dumps(effect).encode()).hexdigest()[:16]
    table = dataset.table.with_name(f"{revision}.parquet")

    find = select(tables.CleanedTable).filter_by(dataset_id=dataset.id, revision=revision)
    async with db.read() as session:
        known = await session.scalar(find)
    if known and table.exists():
        changes, profile = [Change.model_validate(each) for each in known.changes], Profile(**known.profile)
    else:
        changes, profile = await write_in_thread(lambda: _store(dataset.table, steps, table))
        async with db.write() as session:
            # Another process may have stored the same table meanwhile.
            if not await session.scalar(find):
                session.add(
                    tables.CleanedTable(
                        dataset_id=dataset.id,
                        revision=revision,
                        table_path=db.relative(table),
                        changes=[change.model_dump(mode="json") for change in changes],
                        profile=profile.model_dump(mode="json"),
                    )
                )
    return replace(dataset, revision=revision, table=table, profile=profile, changes=(*dataset.changes, *changes))


def _store(source: Path, steps: Sequence[Step], table: Path) -> tuple[list[Change], Profile]:
    with staging_folder(table.parent) as staging:
        changes = apply_steps(source, steps, staging / table.name)
        profile = profile_table(staging / table.name)
        (staging / table.name).replace(table)
    return changes, profile
