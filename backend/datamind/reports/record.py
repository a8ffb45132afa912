"""Keep a report in the database: what it said, and which runs it is made of."""

from datamind.db import Database, tables
from datamind.reports.report import Report


async def save_report(db: Database, report: Report) -> None:
    async with db.write() as session:
        session.add(
            tables.ReportRecord(
                dataset_id=report.dataset.id,
                goal=report.goal,
                model=report.model,
                overall_summary=str(report.summary),
                run_ids=[finding.run_id for finding in report.findings],
            )
        )
