"""Write down everything that happens in a run, as it happens."""

import asyncio
import secrets
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.finding import Finding
from datamind.analysis.planning.plan import Plan
from datamind.analysis.question import Question
from datamind.analysis.recall.past import remember_table
from datamind.analysis.records.questions import store_question
from datamind.analysis.records.runs import ACTIVE, RunUpdate, announce_run, end_run
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.db.base import new_id, now
from datamind.db.processes import this_process
from datamind.errors import NotFound
from datamind.llm import ModelCall
from datamind.sandbox import Execution

Listener = Callable[[RunUpdate], None]


class RunEnded(Exception):
    """The run was cancelled or deleted from elsewhere, so nothing more may be written for it."""


def run_folder(dataset_folder: Path, run_id: str) -> Path:
    return dataset_folder / "runs" / run_id


async def record_model_call(db: Database, dataset_id: str, run_id: str | None, call: ModelCall) -> None:
    # The dataset may have been deleted during the call.
    with suppress(NotFound):
        async with db.write() as session:
            session.add(tables.ModelCallRecord(dataset_id=dataset_id, run_id=run_id, **asdict(call)))


@dataclass
class Journal:
    db: Database
    dataset: Dataset
    question: Question
    listener: Listener
    run_id: str = field(default_factory=new_id)
    # A queued run has its row already, and starts again if its process stops.
    is_queued: bool = False
    tokens: int = 0
    # A worker that was taken for dead may still write the files of its own start.
    _start: str = field(default_factory=lambda: secrets.token_hex(4))

    def output_folder(self, attempt: int) -> Path:
        return self._folder / f"{attempt}-{self._start}"

    async def start(self, max_attempts: int) -> None:
        if not self.is_queued:
            async with self.db.write() as session:
                question_id = self.question.id or (await store_question(session, self.dataset.id, self.question)).id
                run = tables.AnalysisRun(
                    id=self.run_id,
                    dataset_id=self.dataset.id,
                    question_id=question_id,
                    question_text=self.question.text,
                    process=this_process(),
                )
                self._begin(run, max_attempts)
                session.add(run)
            return
        # Listed while this start may still write, so that it cannot remove the files of a later one.
        earlier = list(self._folder.glob("*"))
        async with self._writing() as (session, run):
            if run.started_at:
                await self._forget_earlier_start(session)
            self._begin(run, max_attempts)
        for folder in earlier:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    async def step(self, node: str, attempt: int) -> None:
        async with self._writing() as (session, run):
            run.node = node
            change = announce_run(session, run, attempt)
        self.listener(change)

    async def model_call(self, call: ModelCall) -> None:
        self.tokens += call.prompt_tokens + call.completion_tokens
        await record_model_call(self.db, self.dataset.id, self.run_id, call)

    async def script(self, attempt: int, code: str, plan: Plan | None) -> str:
        row = tables.GeneratedCode(
            run_id=self.run_id,
            attempt=attempt,
            strategy="plan" if plan else "code",
            code=code,
            plan=plan.model_dump(mode="json") if plan else None,
        )
        async with self._writing() as (session, _):
            session.add(row)
        return row.id

    async def execution(self, attempt: int, code_id: str, execution: Execution) -> None:
        async with self._writing() as (session, run):
            run.attempts = attempt
            session.add(
                tables.ExecutionAttempt(
                    run_id=self.run_id,
                    code_id=code_id,
                    attempt=attempt,
                    exit_code=execution.exit_code,
                    stdout=execution.stdout,
                    stderr=execution.stderr,
                    duration_ms=execution.duration_ms,
                    output_path=self.db.relative(self.output_folder(attempt)),
                    output_files=list(execution.output_files),
                )
            )

    async def rejection(self, attempt: int, reason: str) -> None:
        execution = update(tables.ExecutionAttempt).filter_by(run_id=self.run_id, attempt=attempt)
        async with self._writing() as (session, _):
            await session.execute(execution.values(rejection=reason))

    async def finish(self, finding: Finding, stderr: str | None, rejected_wordings: int, *, recallable: bool) -> None:
        """End the run in one transaction, so that it has its insight and metrics or neither."""
        succeeded = finding.status == "succeeded"
        with suppress(RunEnded):
            async with self._writing() as (session, run):
                run.attempts, run.error_traceback = finding.attempts, None if succeeded else stderr
                await end_run(session, run, finding.status, None if succeeded else finding.text, rejected_wordings)
                for row in self._insight_rows(finding, recallable) if succeeded else []:
                    session.add(row)
                    await session.flush()
                if recallable:
                    await remember_table(session, self.dataset)
        self.listener(RunUpdate(self.run_id, finding.question, finding.status, attempt=finding.attempts))

    @property
    def _folder(self) -> Path:
        return run_folder(self.dataset.table.parent, self.run_id)

    @asynccontextmanager
    async def _writing(self) -> AsyncIterator[tuple[AsyncSession, tables.AnalysisRun]]:
        async with self.db.write() as session:
            run = await session.get(tables.AnalysisRun, self.run_id)
            if run is None or run.status not in ACTIVE:
                raise RunEnded
            yield session, run

    def _begin(self, run: tables.AnalysisRun, max_attempts: int) -> None:
        run.status, run.started_at, run.attempts, run.max_attempts = "running", now(), 0, max_attempts
        run.revision, run.basis = self.dataset.revision, self.dataset.basis

    async def _forget_earlier_start(self, session: AsyncSession) -> None:
        """Its model calls stay: they were paid for, and as the reply cache they spare this start the same calls."""
        await session.execute(delete(tables.GeneratedCode).filter_by(run_id=self.run_id))
        call = tables.ModelCallRecord
        spent = select(func.sum(call.prompt_tokens + call.completion_tokens)).filter_by(run_id=self.run_id)
        self.tokens = int(await session.scalar(spent) or 0)

    def _insight_rows(self, finding: Finding, recallable: bool) -> list[tables.Insight | tables.Visualization]:
        chart = self.db.relative(finding.chart) if finding.chart else None
        insight = tables.Insight(
            id=new_id(),
            dataset_id=self.dataset.id,
            run_id=self.run_id,
            summary_text=finding.text,
            key_takeaways=[text for text in (finding.headline, *(caveat.text for caveat in finding.caveats)) if text],
            finding=finding.model_dump(mode="json") | {"chart": chart},
            recallable=recallable,
        )
        if not (chart and finding.chart_labels):
            return [insight]
        return [insight, tables.Visualization(insight_id=insight.id, path=chart, **finding.chart_labels.model_dump())]
