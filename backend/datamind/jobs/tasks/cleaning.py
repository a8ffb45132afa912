"""Clean a dataset by another recipe."""

from datamind.datasets.clean.cleaner import clean_dataset
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.load import load_as_read
from datamind.db.job_tables import Job
from datamind.jobs.rows import add_job
from datamind.jobs.workshop import Workshop


async def change_recipe(workshop: Workshop, dataset_id: str, recipe: Recipe) -> None:
    """A recipe that does not fit the table is refused, and the earlier one stays."""
    async with workshop.db.write() as session:
        job = add_job(session, dataset_id, "clean", recipe.model_dump(mode="json"))
    await workshop.dispatcher.outcome(job)


async def perform(workshop: Workshop, job: Job) -> list[str]:
    as_read = await load_as_read(workshop.db, job.dataset_id)
    await clean_dataset(workshop.db, as_read, Recipe.model_validate(job.arguments), save=True)
    return []
