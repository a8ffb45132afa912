"""Answer a stored question. A run and its job have the same id."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.quality import dataset_for
from datamind.analysis.question import Question
from datamind.analysis.records.questions import family_of_question, question_of
from datamind.analysis.records.runs import ACTIVE, CANCELLED, announce_run, end_run
from datamind.config import Settings, Strategy
from datamind.datasets.load import load_cleaned
from datamind.datasets.store import Dataset
from datamind.db import tables
from datamind.db.base import new_id
from datamind.db.job_tables import Job
from datamind.errors import ModelUnavailable, NotFound, WrongState
from datamind.jobs.rows import add_job
from datamind.jobs.workshop import Workshop


class RunOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    strategy: Strategy | None = Field(default=None, description="Else the server's setting.")
    use_rag: bool | None = Field(default=None, description="Else as when the question was proposed.")


class _Retry(RunOptions):
    # The reply cache would only give the same scripts again.
    skips_cache: bool = False


def add_run(
    session: AsyncSession,
    settings: Settings,
    question: tables.ResearchQuestion,
    options: RunOptions,
    *,
    script: str | None = None,
    run_id: str | None = None,
) -> tuple[tables.AnalysisRun, Job]:
    run = tables.AnalysisRun(
        id=run_id or new_id(),
        dataset_id=question.dataset_id,
        question_id=question.id,
        question_text=question.text,
        script=script,
        status="queued",
        max_attempts=1 if script else settings.analysis.max_attempts,
    )
    session.add(run)
    announce_run(session, run, 0)
    return run, add_job(session, run.dataset_id, "run", options.model_dump(), run.id)


async def queue_runs(
    workshop: Workshop, dataset_id: str, question_ids: Sequence[str], options: RunOptions, script: str | None = None
) -> list[tables.AnalysisRun]:
    """One run for each question, or none at all. A `script` is run in place of a generated one."""
    question = tables.ResearchQuestion
    named = select(question).where(question.dataset_id == dataset_id, question.id.in_(question_ids))
    async with workshop.db.write() as session:
        known = {row.id: row for row in await session.scalars(named)}
        if unknown := [each for each in question_ids if each not in known]:
            raise NotFound(f"This dataset has no question with the id {unknown[0]!r}.")
        added = [
            add_run(session, workshop.settings, known[each], options, script=script)
            for each in dict.fromkeys(question_ids)
        ]
    await workshop.dispatcher.submit(job for _, job in added)
    return [run for run, _ in added]


async def retry_run(workshop: Workshop, run: tables.AnalysisRun, changes: RunOptions) -> tables.AnalysisRun:
    if run.status in ACTIVE:
        raise WrongState("The run has not ended. Wait for it, or cancel it.")
    async with workshop.db.read() as session:
        before = await session.scalar(select(Job.arguments).filter_by(id=run.id)) or {}
    options = _Retry(**before | changes.model_dump(exclude_none=True) | {"skips_cache": run.status == "failed"})
    return (await queue_runs(workshop, run.dataset_id, [run.question_id], options, run.script))[0]


async def cancel_run(workshop: Workshop, run: tables.AnalysisRun) -> None:
    """A run that a command started stops at its next step."""
    if run.status in ACTIVE and run.process is None:
        return await workshop.dispatcher.cancel(run.id)
    async with workshop.db.write() as session:
        now = await session.get(tables.AnalysisRun, run.id)
        if now is None or now.status not in ACTIVE:
            raise WrongState("The run has ended already, so there is nothing to cancel.")
        return await end_run(session, now, "cancelled", CANCELLED)


async def perform(workshop: Workshop, job: Job) -> list[str]:
    options = _Retry.model_validate(job.arguments)
    async with workshop.db.read() as session:
        run = await session.get(tables.AnalysisRun, job.id)
        if run is None or run.status not in ACTIVE:
            return []
        stored = await session.get_one(tables.ResearchQuestion, run.question_id)
        family = await family_of_question(session, stored)
        as_proposed = await session.scalar(select(tables.Exploration.use_rag).filter_by(id=stored.exploration_id))
    settings = workshop.settings.but(
        analysis={"strategy": options.strategy},
        recall={"enabled": as_proposed if options.use_rag is None else options.use_rag},
    )
    dataset = await load_cleaned(workshop.db, job.dataset_id)
    async with workshop.analyst(settings, needs_models=not run.script) as analyst:
        if not run.script:
            analyst.models.check(settings.analysis.strategy)
        if options.skips_cache:
            analyst = replace(analyst, models=analyst.models.without_cache())
        finding = await analyst.ask(dataset, _fitted(question_of(stored), dataset), family, run)
        if finding.error == ModelUnavailable.__name__:
            # So that the models are opened afresh for the next job.
            raise ModelUnavailable(finding.text)
    return []


def _fitted(question: Question, dataset: Dataset) -> Question:
    """Another reading or recipe may have taken a column from under its plan. Then it is planned from its words."""
    present = {column.name for column in dataset_for(question, dataset).profile.columns}
    needed = question.plan.columns_to_load or () if question.plan else ()
    return question if present.issuperset(needed) else question.model_copy(update={"plan": None})
