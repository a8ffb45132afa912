from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BeforeValidator, Field, StringConstraints
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.finding import Status
from datamind.app.problems import problems
from datamind.app.schemas import Body, Id, Reply
from datamind.app.services import MAX_PAGE, AnyDataset, Paged, ReadyDataset, Served
from datamind.db import tables
from datamind.jobs.tasks import runs
from datamind.jobs.tasks.runs import RunOptions

router = APIRouter(prefix="/datasets/{dataset_id}/runs", tags=["Runs"], responses=problems(404))

MAX_SCRIPT_CHARACTERS = 100_000
RunStatus = Literal["queued", "running", Status]


class RunRequest(RunOptions):
    rq_ids: list[Id] = Field(min_length=1, max_length=MAX_PAGE)


class OwnScript(Body):
    code: Annotated[str, StringConstraints(pattern=r"\S", max_length=MAX_SCRIPT_CHARACTERS)] = Field(
        description="It gets the table as `df`."
    )


class Run(Reply):
    id: str
    rq_id: str = Field(validation_alias="question_id")
    question_text: str
    edited: Annotated[bool, BeforeValidator(bool)] = Field(
        validation_alias="script", description="It runs your own script in place of a generated one."
    )
    status: RunStatus
    node: str | None = Field(description="The step that it is at.")
    attempts: int
    max_attempts: int
    reason: str | None = Field(description="Why there is no answer.")
    error_traceback: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class Attempt(Reply):
    """A script and what it did. Until it has run, it has no exit code."""

    attempt: int
    strategy: Literal["plan", "code"]
    code: str
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    duration_ms: int | None = None
    output_files: list[str] = []
    rejection: str | None = Field(default=None, description="Why it was no answer, although it ran to its end.")


class RunStep(Reply):
    node: str
    started_at: datetime


class Metrics(Reply):
    model_calls: int
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    model_ms: int
    executions: int
    sandbox_ms: int
    total_ms: int
    rejected_wordings: int


class RunDetail(Run):
    steps: list[RunStep] = Field(default=[], description="The nodes that it has entered, in order.")
    executions: list[Attempt] = []
    metrics: Metrics | None = Field(default=None, description="Null until the run has ended.")
    insight_id: str | None = None


@router.post("", status_code=201, responses=problems(409))
async def start_runs(body: RunRequest, dataset: ReadyDataset, services: Served) -> list[Run]:
    """Queue a run of each question."""
    options = RunOptions(strategy=body.strategy, use_rag=body.use_rag)
    queued = await runs.queue_runs(services.workshop, dataset.id, body.rq_ids, options)
    return [Run.model_validate(row) for row in queued]


@router.get("")
async def list_runs(dataset: AnyDataset, services: Served, page: Paged, status: RunStatus | None = None) -> list[Run]:
    """The oldest first."""
    run = tables.AnalysisRun
    query = select(run).filter_by(dataset_id=dataset.id).order_by(run.created_at, run.id)
    async with services.db.read() as session:
        rows = await session.scalars(page.of(query.filter_by(status=status) if status else query))
        return [Run.model_validate(row) for row in rows]


@router.get("/{run_id}")
async def get_run(run_id: str, dataset: AnyDataset, services: Served) -> RunDetail:
    """With every attempt's code and output, and the run's metrics."""
    run = RunDetail.model_validate(await services.owned(tables.AnalysisRun, dataset, run_id))
    script, execution = tables.GeneratedCode, tables.ExecutionAttempt
    attempts = (
        select(script, execution).outerjoin(execution, execution.code_id == script.id).where(script.run_id == run_id)
    )
    async with services.db.read() as session:
        run.steps = await _steps(session, dataset.id, run)
        run.executions = [_attempt(*pair) for pair in await session.execute(attempts.order_by(script.attempt))]
        metrics = await session.scalar(select(tables.RunMetrics).filter_by(run_id=run_id))
        run.metrics = Metrics.model_validate(metrics) if metrics else None
        run.insight_id = await session.scalar(select(tables.Insight.id).filter_by(run_id=run_id))
    return run


@router.post("/{run_id}/cancel", responses=problems(409))
async def cancel_run(run_id: str, dataset: AnyDataset, services: Served) -> Run:
    """It stops in the middle of a model call or a script. One that a command started stops at its next step."""
    await runs.cancel_run(services.workshop, await services.owned(tables.AnalysisRun, dataset, run_id))
    return Run.model_validate(await services.owned(tables.AnalysisRun, dataset, run_id))


@router.post("/{run_id}/retry", status_code=201, responses=problems(409))
async def retry_run(run_id: str, dataset: ReadyDataset, services: Served, body: RunOptions | None = None) -> Run:
    """A new run of the same question, with the same options unless you give others, or of your same script.

    After a failure, it passes over the reply cache.
    """
    run = await services.owned(tables.AnalysisRun, dataset, run_id)
    return Run.model_validate(await runs.retry_run(services.workshop, run, body or RunOptions()))


@router.post("/{run_id}/script", status_code=201, responses=problems(409))
async def run_script(run_id: str, body: OwnScript, dataset: ReadyDataset, services: Served) -> Run:
    """A new run of the same question with your script. No model corrects or words it, and it is `unchecked`.

    Its finding replaces the earlier one in reports, unless you leave it out.
    """
    run = await services.owned(tables.AnalysisRun, dataset, run_id)
    (new,) = await runs.queue_runs(services.workshop, dataset.id, [run.question_id], RunOptions(), body.code)
    return Run.model_validate(new)


async def _steps(session: AsyncSession, dataset_id: str, run: Run) -> list[RunStep]:
    """Since its latest start: after a crash, a run begins again."""
    event, node = tables.Event, tables.Event.payload["node"].as_string()
    steps = select(node.label("node"), event.created_at.label("started_at")).where(
        event.dataset_id == dataset_id,
        event.created_at >= (run.started_at or run.created_at),
        event.payload["run_id"].as_string() == run.id,
        node.is_not(None),
    )
    return [RunStep.model_validate(row) for row in await session.execute(steps.order_by(event.seq))]


def _attempt(script: tables.GeneratedCode, execution: tables.ExecutionAttempt | None) -> Attempt:
    outcome = ("exit_code", "stdout", "stderr", "duration_ms", "output_files", "rejection") if execution else ()
    return Attempt.model_validate(script).model_copy(update={name: getattr(execution, name) for name in outcome})
