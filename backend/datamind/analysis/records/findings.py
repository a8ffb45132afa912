"""Read findings back from their runs."""

from collections.abc import Sequence

from sqlalchemy import select

from datamind.analysis.finding import Finding
from datamind.analysis.records.questions import most_relevant_first
from datamind.db import Database, tables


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
    run, insight, file, read = tables.AnalysisRun, tables.Insight, tables.Dataset, tables.DatasetProfile
    query = most_relevant_first(
        select(run.id, run.question_text, run.status, run.finished_at, insight.in_report)
        .select_from(run)
        .join(tables.ResearchQuestion)
        .join(file, file.id == run.dataset_id)
        .join(read, (read.dataset_id == file.id) & (read.revision == file.revision) & (read.basis == run.basis))
        .outerjoin(insight, insight.run_id == run.id)
        .where(file.id == dataset_id, run.status.in_(["succeeded", "failed", "declined"]))
        # Leaving out what the user's own script gave brings back the finding that it replaced.
        .where(run.script.is_(None) | insight.in_report.is_not(False))
    )
    async with db.read() as session:
        rows = (await session.execute(query)).all()
    best = {row.question_text: row for row in sorted(rows, key=lambda r: (r.status == "succeeded", r.finished_at))}
    return [row.id for row in rows if best[row.question_text] is row and row.in_report is not False]


async def current_insights(db: Database, dataset_id: str | None) -> list[tuple[tables.Insight, str]]:
    """For each question, its latest answer on the table as it now is, with the file's name. The newest first."""
    run, insight, file, read = tables.AnalysisRun, tables.Insight, tables.Dataset, tables.DatasetProfile
    query = (
        select(insight, file.filename)
        .join(run, run.id == insight.run_id)
        .join(file, file.id == insight.dataset_id)
        .join(read, (read.dataset_id == file.id) & (read.revision == file.revision) & (read.basis == run.basis))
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
