"""How a run's row begins and ends. It ends once, whichever process gets there first."""

from dataclasses import asdict, dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.finding import Status
from datamind.db import Database, tables
from datamind.db.base import now
from datamind.db.events import announce
from datamind.db.processes import has_ended

ACTIVE = ("queued", "running")
CANCELLED = "Stopped before it finished."


@dataclass(frozen=True)
class RunUpdate:
    run_id: str
    question: str
    status: str
    node: str | None = None
    attempt: int = 0


def announce_run(session: AsyncSession, run: tables.AnalysisRun, attempt: int) -> RunUpdate:
    change = RunUpdate(run.id, run.question_text, run.status, run.node, attempt)
    announce(session, run.dataset_id, "run_update", rq_id=run.question_id, **asdict(change))
    return change


async def end_run(
    session: AsyncSession, run: tables.AnalysisRun, status: Status, reason: str | None, rejected_wordings: int = 0
) -> None:
    """`reason` says why there is no answer."""
    run.status, run.node, run.reason, run.finished_at = status, None, reason, now()
    calls = list(await session.scalars(select(tables.ModelCallRecord).filter_by(run_id=run.id)))
    executions = list(await session.scalars(select(tables.ExecutionAttempt.duration_ms).filter_by(run_id=run.id)))
    session.add(
        tables.RunMetrics(
            run_id=run.id,
            model_calls=len(calls),
            prompt_tokens=sum(call.prompt_tokens for call in calls),
            completion_tokens=sum(call.completion_tokens for call in calls),
            cached_tokens=sum(call.cached_tokens for call in calls),
            model_ms=sum(call.duration_ms for call in calls),
            executions=len(executions),
            sandbox_ms=sum(executions),
            total_ms=round(1000 * (run.finished_at - (run.started_at or run.finished_at)).total_seconds()),
            rejected_wordings=rejected_wordings,
        )
    )
    announce_run(session, run, run.attempts)


async def end_abandoned_runs(db: Database) -> None:
    """A command that was killed could not end its own runs."""
    run = tables.AnalysisRun
    of_commands = select(run).where(run.status == "running", run.process.is_not(None))
    async with db.read() as session:
        gone = {each.process for each in await session.scalars(of_commands) if has_ended(each.process or "")}
    if gone:
        async with db.write() as session:
            for each in list(await session.scalars(of_commands.where(run.process.in_(gone)))):
                await end_run(session, each, "cancelled", "The command that ran it was killed.")
