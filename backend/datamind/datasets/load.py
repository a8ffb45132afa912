"""A stored dataset by its id, as it was last read and cleaned by any process."""

from sqlalchemy import select

from datamind.datasets.clean.cleaner import apply_recipe, clean_dataset, propose_recipe
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.profile import Profile
from datamind.datasets.read import Reading, ReadOptions
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.errors import NotFound


async def load_as_read(db: Database, dataset_id: str) -> Dataset:
    return (await _load(db, dataset_id))[0]


async def load_cleaned(db: Database, dataset_id: str) -> Dataset:
    """A table that was never cleaned gets the safe repairs, as it would in an analysis."""
    as_read, recipe = await _load(db, dataset_id)
    if recipe is None:
        return await clean_dataset(db, as_read, await propose_recipe(db, as_read))
    return await apply_recipe(db, as_read, recipe)


async def _load(db: Database, dataset_id: str) -> tuple[Dataset, Recipe | None]:
    file, read = tables.Dataset, tables.DatasetProfile
    current = select(file, read).join(read, tables.IS_CURRENT_PROFILE)
    async with db.read() as session:
        found = (await session.execute(current.where(file.id == dataset_id))).first()
    if found is None:
        raise NotFound(f"No table is stored under the id {dataset_id}. It may have been deleted.")
    row, stored = found
    dataset = Dataset(
        id=row.id,
        filename=row.filename,
        sha256=row.sha256 or "",
        revision=stored.revision,
        table=db.folder / stored.table_path,
        reading=Reading.model_validate(stored.reading),
        profile=Profile.model_validate(stored.profile),
        options=ReadOptions.model_validate(stored.read_options),
    )
    return dataset, None if stored.recipe is None else Recipe.model_validate(stored.recipe)
