"""Propose a dataset's questions, and if asked, run each as soon as it arrives."""

import hashlib

from pydantic import BaseModel

from datamind.datasets.load import load_cleaned
from datamind.db import tables
from datamind.db.job_tables import Job
from datamind.jobs.rows import add_job
from datamind.jobs.tasks.runs import RunOptions, add_run
from datamind.jobs.workshop import Workshop


class Wish(BaseModel):
    """None leaves a choice to the settings."""

    goal: str | None = None
    count: int | None = None
    use_rag: bool | None = None
    run: bool = False


async def propose(workshop: Workshop, dataset_id: str, wish: Wish, *, wait: bool) -> list[str]:
    """The questions' ids, the most promising first. Without waiting, there are none yet."""
    async with workshop.db.write() as session:
        job = add_job(session, dataset_id, "questions", wish.model_dump())
    if wait:
        return await workshop.dispatcher.outcome(job)
    await workshop.dispatcher.submit([job])
    return []


async def perform(workshop: Workshop, job: Job) -> list[str]:
    wish, proposed = Wish.model_validate(job.arguments), []
    settings = workshop.settings.but(analysis={"questions": wish.count}, recall={"enabled": wish.use_rag})
    dataset = await load_cleaned(workshop.db, job.dataset_id)
    async with workshop.analyst(settings) as analyst:
        async for question in (await analyst.propose(dataset, wish.goal, job.id)).questions:
            assert question.id, "a proposed question is stored"
            proposed.append(question.id)
            if wish.run:
                await _run_once(workshop, job, question.id)
    return proposed


async def _run_once(workshop: Workshop, job: Job, question_id: str) -> None:
    # The same id at every start of this job.
    run_id = hashlib.sha256(f"{job.id} {question_id}".encode()).hexdigest()[:32]
    async with workshop.db.write() as session:
        question = await session.get(tables.ResearchQuestion, question_id)
        earlier = await session.get(tables.AnalysisRun, run_id)
        if question is None or earlier:
            return
        _, queued = add_run(session, workshop.settings, question, RunOptions(), run_id=run_id)
    await workshop.dispatcher.submit([queued])
