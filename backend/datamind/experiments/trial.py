"""What is kept of one analysis: enough to compute every metric without a model or a table."""

import json
from typing import Any

from sqlalchemy import select

from datamind.analysis.describe import is_private
from datamind.analysis.finding import Category, Finding, Origin, Status, Verdict
from datamind.analysis.linking import link
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.experiments.design import Record


class Run(Record):
    question: str
    category: Category
    origin: Origin
    columns: list[str]
    # The built-in methods of its plan. A model's own script has none.
    methods: list[str]
    grounded: bool
    status: Status
    verdict: Verdict | None
    text: str
    # Whether the text can quote a value that `sample_rows = 0` keeps from every model.
    private: bool
    attempts: int
    sandbox_ms: int
    rejected_wordings: int
    recalled_from: list[str]


class Call(Record):
    model: str
    purpose: str
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    duration_ms: int
    error: str | None


class Trial(Record):
    columns: list[str]
    seconds: float
    runs: list[Run]
    calls: list[Call]
    # For each question that the model proposed, asked or not: whether it was grounded.
    proposals: list[bool]


async def collect(db: Database, dataset: Dataset, findings: list[Finding], seconds: float) -> Trial:
    """The call that proposed questions belongs to no run, so calls are gathered by dataset."""
    async with db.read() as session:
        calls = list(await session.scalars(select(tables.ModelCallRecord).filter_by(dataset_id=dataset.id)))
        runs = []
        for finding in findings:
            metrics = await session.scalars(select(tables.RunMetrics).filter_by(run_id=finding.run_id))
            scripts = select(tables.GeneratedCode).filter_by(run_id=finding.run_id)
            last = await session.scalar(scripts.order_by(tables.GeneratedCode.attempt.desc()))
            runs.append(_run(finding, metrics.one(), last.plan if last else None, dataset))
    replies = [json.loads(call.reply) for call in calls if call.purpose == "questions" and not call.error]
    return Trial(
        columns=[column.name for column in dataset.profile.columns],
        seconds=seconds,
        runs=runs,
        calls=[Call.model_validate(call, from_attributes=True) for call in calls],
        proposals=[_is_grounded_proposal(item, dataset.profile) for reply in replies for item in reply["questions"]],
    )


def _run(finding: Finding, metrics: tables.RunMetrics, plan: dict[str, Any] | None, dataset: Dataset) -> Run:
    hidden = {column.name for column in dataset.as_read.profile.columns if is_private(column)}
    return Run(
        **finding.model_dump(include={"question", "category", "origin", "columns", "status", "verdict", "text"}),
        methods=[call["method"] for call in plan["calls"]] if plan else [],
        grounded=not set(link(finding.question, dataset.profile).columns).isdisjoint(finding.columns),
        private=not (plan and hidden.isdisjoint(finding.columns)),
        attempts=metrics.executions,
        sandbox_ms=metrics.sandbox_ms,
        rejected_wordings=metrics.rejected_wordings,
        recalled_from=sorted({each.dataset for each in finding.recalled}),
    )


def _is_grounded_proposal(item: dict[str, Any], profile: Profile) -> bool:
    """The schema allows only real columns as targets, so what can go wrong is that the words are about others."""
    given = [value for key, value in item.items() if key not in ("method", "question", "rationale")]
    targets = {name for value in given for name in (value if isinstance(value, list) else [value])}
    return targets == set(link(item["question"], profile).columns)
