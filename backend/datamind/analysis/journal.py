"""Write down everything that happens in a run, as it happens."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from sqlalchemy import select, update

from datamind.analysis.finding import Finding
from datamind.analysis.planning.plan import Plan
from datamind.analysis.question import Question
from datamind.analysis.recall.past import remember_table
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.db.base import new_id, now
from datamind.llm import ModelCall
from datamind.sandbox import Execution


@dataclass(frozen=True)
class RunUpdate:
    run_id: str
    question: str
    status: str
    node: str | None = None
    attempt: int = 0


Listener = Callable[[RunUpdate], None]


async def record_model_call(db: Database, dataset_id: str, run_id: str | None, call: ModelCall) -> None:
    async with db.write() as session:
        session.add(tables.ModelCallRecord(dataset_id=dataset_id, run_id=run_id, **asdict(call)))


async def earlier_reply(db: Database, key: str) -> str | None:
    """The record of calls is the reply cache too, so a dataset's replies go when the dataset does."""
    async with db.read() as session:
        return await session.scalar(select(tables.ModelCallRecord.reply).filter_by(key=key, error=None).limit(1))


@dataclass
class Journal:
    db: Database
    dataset: Dataset
    question: Question
    listener: Listener
    run_id: str = field(default_factory=new_id)
    tokens: int = 0
    started: float = field(default_factory=time.monotonic)

    def output_folder(self, attempt: int) -> Path:
        return self.dataset.table.parent / "runs" / self.run_id / str(attempt)

    async def start(self, max_attempts: int) -> None:
        async with self.db.write() as session:
            question = tables.ResearchQuestion(dataset_id=self.dataset.id, **self.question.model_dump(mode="json"))
            session.add(question)
            await session.flush()
            session.add(
                tables.AnalysisRun(
                    id=self.run_id,
                    dataset_id=self.dataset.id,
                    question_id=question.id,
                    revision=self.dataset.revision,
                    basis=self.dataset.basis,
                    status="running",
                    max_attempts=max_attempts,
                )
            )

    async def step(self, node: str, attempt: int) -> None:
        change = RunUpdate(self.run_id, self.question.text, "running", node, attempt)
        async with self.db.write() as session:
            session.add(self._event(change))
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
        async with self.db.write() as session:
            session.add(row)
        return row.id

    async def execution(self, attempt: int, code_id: str, execution: Execution) -> None:
        async with self.db.write() as session:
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

    async def finish(self, finding: Finding, stderr: str | None, rejected_wordings: int, *, recallable: bool) -> None:
        """End the run in one transaction, so that it has its insight and metrics or neither."""
        succeeded = finding.status == "succeeded"
        change = RunUpdate(self.run_id, finding.question, finding.status, attempt=finding.attempts)
        metrics = await self._metrics(rejected_wordings)
        async with self.db.write() as session:
            await session.execute(
                update(tables.AnalysisRun)
                .filter_by(id=self.run_id)
                .values(
                    status=finding.status,
                    attempts=finding.attempts,
                    reason=None if succeeded else finding.text,
                    error_traceback=None if succeeded else stderr,
                    finished_at=now(),
                )
            )
            session.add_all([metrics, self._event(change)])
            for row in self._insight_rows(finding, recallable) if succeeded else []:
                session.add(row)
                await session.flush()
            if recallable:
                await remember_table(session, self.dataset)
        self.listener(change)

    def _event(self, change: RunUpdate) -> tables.Event:
        return tables.Event(dataset_id=self.dataset.id, type="run_update", payload=asdict(change))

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

    async def _metrics(self, rejected_wordings: int) -> tables.RunMetrics:
        async with self.db.read() as session:
            calls = list(await session.scalars(select(tables.ModelCallRecord).filter_by(run_id=self.run_id)))
            executions = list(await session.scalars(select(tables.ExecutionAttempt).filter_by(run_id=self.run_id)))
        return tables.RunMetrics(
            run_id=self.run_id,
            model_calls=len(calls),
            prompt_tokens=sum(call.prompt_tokens for call in calls),
            completion_tokens=sum(call.completion_tokens for call in calls),
            cached_tokens=sum(call.cached_tokens for call in calls),
            model_ms=sum(call.duration_ms for call in calls),
            executions=len(executions),
            sandbox_ms=sum(execution.duration_ms for execution in executions),
            total_ms=round(1000 * (time.monotonic() - self.started)),
            rejected_wordings=rejected_wordings,
        )
