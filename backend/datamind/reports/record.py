"""Keep a report in the database: what it said, and which runs it is made of."""

from dataclasses import replace

from datamind.analysis.records.findings import findings_of_runs
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.events import announce
from datamind.reports.report import Report, build_report


async def save_report(db: Database, report: Report, report_id: str | None = None) -> None:
    """Saving under the same id again replaces the record."""
    dataset = report.dataset
    row = tables.ReportRecord(
        id=report_id or new_id(),
        dataset_id=dataset.id,
        goal=report.goal,
        model=report.model,
        basis=dataset.basis,
        interrupted=report.interrupted,
        overall_summary=str(report.summary),
        cleaning_actions=[change.words() for change in dataset.changes],
        run_ids=[finding.run_id for finding in report.findings],
    )
    async with db.write() as session:
        await session.merge(row)
        announce(session, dataset.id, "report_update", report_id=row.id)


async def load_report(db: Database, dataset: Dataset, row: tables.ReportRecord) -> Report:
    """`dataset` is the cleaned table that the report was made of."""
    findings = await findings_of_runs(db, row.run_ids)
    report = build_report(dataset, findings, model=row.model, goal=row.goal, interrupted=row.interrupted)
    return replace(report, created=row.created_at.astimezone())
