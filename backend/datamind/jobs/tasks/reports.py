"""Make a report of a dataset's findings, and keep its files for download."""

import asyncio
import shutil
from pathlib import Path

from sqlalchemy import or_, select

from datamind.analysis.records.findings import findings_of_runs, runs_to_report
from datamind.datasets.load import load_cleaned
from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.db.job_tables import Job
from datamind.errors import WrongState
from datamind.jobs.rows import add_job
from datamind.jobs.workshop import Workshop
from datamind.reports import Report, build_report, save_report, write_report
from datamind.reports.record import load_report

NO_INSIGHTS = (
    "There is no finding to report. Run some questions first, or run them again "
    "if the table has since been read or cleaned differently."
)


def report_folder(dataset_folder: Path, report_id: str) -> Path:
    return dataset_folder / "reports" / report_id


async def make_report(workshop: Workshop, dataset_id: str, goal: str | None) -> str:
    """The new report's id. Without a `goal`, it has that of the latest proposed questions."""
    async with workshop.db.write() as session:
        job = add_job(session, dataset_id, "report", {"goal": goal})
    await workshop.dispatcher.outcome(job)
    return job.id


async def write_files(workshop: Workshop, record: tables.ReportRecord) -> None:
    """For a report that a command made, and wrote somewhere else."""
    async with workshop.db.write() as session:
        job = add_job(session, record.dataset_id, "report", {"report_id": record.id})
    await workshop.dispatcher.outcome(job)


async def perform(workshop: Workshop, job: Job) -> list[str]:
    db, report_id = workshop.db, job.arguments.get("report_id", job.id)
    dataset = await load_cleaned(db, job.dataset_id)
    async with db.read() as session:
        record = await session.get(tables.ReportRecord, report_id)
    if record and record.basis != dataset.basis:
        raise WrongState("The table was read or cleaned differently after this report. Make a new report.")
    report = await load_report(db, dataset, record) if record else await _new_report(db, dataset, job.arguments["goal"])
    folder = report_folder(dataset.table.parent, report_id)
    # Listed while this job may still write, so that it cannot remove the files of a later report.
    earlier = [path for path in folder.parent.glob("[!.]*") if path != folder]
    # Files without a record are those of a start that was cut short, and may show other findings.
    await write_in_thread(lambda: _write(report, folder, afresh=not record))
    if not record:
        await save_report(db, report, report_id)
    # Each report holds copies of the table, so only the latest keeps its files.
    for path in earlier:
        await asyncio.to_thread(shutil.rmtree, path, ignore_errors=True)
    return [report_id]


async def _new_report(db: Database, dataset: Dataset, goal: str | None) -> Report:
    findings = await findings_of_runs(db, await runs_to_report(db, dataset.id))
    if not any(finding.status == "succeeded" for finding in findings):
        raise WrongState(NO_INSIGHTS)
    batch, call = tables.Exploration, tables.ModelCallRecord
    behind = [call.run_id.in_([finding.run_id for finding in findings])]
    if any(finding.origin == "model" for finding in findings):
        behind.append(call.run_id.is_(None))
    async with db.read() as session:
        latest_goal = select(batch.goal).filter_by(dataset_id=dataset.id).order_by(batch.created_at.desc()).limit(1)
        goal = goal or await session.scalar(latest_goal)
        models = await session.scalars(select(call.model).distinct().where(call.dataset_id == dataset.id, or_(*behind)))
    return await asyncio.to_thread(
        build_report, dataset, findings, model=", ".join(sorted(models)) or "none", goal=goal
    )


def _write(report: Report, folder: Path, *, afresh: bool) -> None:
    if afresh:
        shutil.rmtree(folder, ignore_errors=True)
    if not folder.exists():
        with staging_folder(folder.parent) as staging:
            write_report(report, staging / "report")
            try:
                (staging / "report").replace(folder)
            except OSError:
                # Two downloads at once ask for the same files twice.
                if not folder.is_dir():
                    raise
