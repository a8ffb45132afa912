"""Read findings back from their runs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, select

from datamind.analysis.finding import Finding
from datamind.analysis.records.questions import most_relevant_first
from datamind.db import Database, tables

_Outcome = Row[*tuple[Any, ...]]


def stored_finding(db: Database, insight: tables.Insight) -> Finding:
    chart = insight.finding["chart"]
    return Finding.model_validate(insight.finding | {"chart": chart and db.folder / chart})


async def findings_of_runs(db: Database, run_ids: Sequence[str]) -> list[Finding]:
    """In the order given, without those that have been deleted."""
    run, question, insight = tables.AnalysisRun, tables.ResearchQuestion, tables.Insight
    query = select(run, question, insight).select_from(run).join(question).outerjoin(insight, insight.run_id == run.id)
    async with db.read() as session:
        rows = await session.execute(query.where(run.id.in_(run_ids)))
        found = {
            ran.id: stored_finding(db, answer) if answer else _unanswered(ran, asked) for ran, asked, answer in rows
        }
    return [found[run_id] for run_id in run_ids if run_id in found]


async def runs_to_report(db: Database, dataset_id: str) -> list[str]:
    """For each question, its latest answer on the table as it now is, or else its latest try. Most relevant first."""
    rows = await _outcomes(db, dataset_id)
    withdrawn = _withdrawn_edits(rows)
    rows = [row for row in rows if row.is_current and row.id not in withdrawn]
    best = {row.question_text: row for row in sorted(rows, key=lambda r: (r.status == "succeeded", r.finished_at))}
    return [row.id for row in rows if best[row.question_text] is row and row.in_report is not False]


async def latest_answers(db: Database, dataset_id: str) -> set[str]:
    """For each question, the run whose finding stands for it, also if that is stale or left out of the report."""
    rows = [row for row in await _outcomes(db, dataset_id) if row.status == "succeeded"]
    withdrawn = _withdrawn_edits(rows)
    rows.sort(key=lambda row: (row.id not in withdrawn, bool(row.is_current), row.finished_at))
    return set({row.question_text: row.id for row in rows}.values())


async def _outcomes(db: Database, dataset_id: str) -> Sequence[_Outcome]:
    run, insight, file, read = tables.AnalysisRun, tables.Insight, tables.Dataset, tables.DatasetProfile
    query = most_relevant_first(
        select(run.id, run.question_text, run.script, run.status, run.finished_at, insight.in_report)
        .add_columns((read.basis == run.basis).label("is_current"))
        .select_from(run)
        .join(tables.ResearchQuestion)
        .join(file, file.id == run.dataset_id)
        .join(read, tables.IS_CURRENT_PROFILE)
        .outerjoin(insight, insight.run_id == run.id)
        .where(file.id == dataset_id, run.status.in_(["succeeded", "failed", "declined"]))
    )
    async with db.read() as session:
        return (await session.execute(query)).all()


def _withdrawn_edits(rows: Sequence[_Outcome]) -> set[str]:
    """The runs of the user's own scripts that replace nothing: the script never worked, or its finding is left out."""
    answers = sorted((row for row in rows if row.status == "succeeded"), key=lambda row: row.finished_at)
    is_kept = {(row.question_text, row.script): row.in_report for row in answers}
    return {
        row.id
        for row in rows
        if row.script and (row.in_report is False or not is_kept.get((row.question_text, row.script)))
    }


async def current_insights(db: Database, dataset_id: str | None) -> list[tuple[tables.Insight, str]]:
    """For each question, its latest answer on the table as it now is, with the file's name. The newest first."""
    run, insight, file, read = tables.AnalysisRun, tables.Insight, tables.Dataset, tables.DatasetProfile
    query = (
        select(insight, file.filename)
        .join(run, run.id == insight.run_id)
        .join(file, file.id == insight.dataset_id)
        .join(read, tables.IS_CURRENT_PROFILE & (read.basis == run.basis))
        .order_by(insight.created_at.desc())
    )
    latest: dict[tuple[str, str], tuple[tables.Insight, str]] = {}
    async with db.read() as session:
        for row, name in await session.execute(query.where(file.id == dataset_id) if dataset_id else query):
            latest.setdefault((row.dataset_id, row.finding["question"]), (row, name))
    return list(latest.values())


def _unanswered(run: tables.AnalysisRun, question: tables.ResearchQuestion) -> Finding:
    return Finding.model_validate(
        {name: getattr(question, name) for name in ("category", "origin", "rationale", "columns")}
        | {"run_id": run.id, "question": run.question_text, "status": run.status, "attempts": run.attempts}
        | {"text": run.reason, "recalled": [question.recalled] if question.recalled else []}
    )
