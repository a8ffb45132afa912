import asyncio
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from datamind.analysis.finding import Finding
from datamind.cli import flags
from datamind.cli.findings import exit_if_all_failed, print_finding
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import out, plain, print_json
from datamind.datasets.read.options import ReadOptions

if TYPE_CHECKING:
    from datamind.reports import Report

REPORTS = Path("datamind-reports")


@flags.with_read_flags
def analyze(
    source: flags.Source,
    options: ReadOptions,
    goal: Annotated[str | None, typer.Option(metavar="TEXT", help="What you want to learn from the table.")] = None,
    questions: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=100, help="How many questions to answer (usually 10).")
    ] = None,
    model: flags.Model = None,
    strategy: flags.Strategy = None,
    no_rag: flags.NoRag = False,
    clean: flags.Clean = None,
    folder: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help=f"Where to write. Else a new folder in {REPORTS}/.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Propose questions about a table, answer them, and write a report."""

    async def work(session: Session) -> tuple["Report", Path, dict[str, Any]]:
        await session.runtime.sandbox()
        from datamind.analysis.question import checked_text
        from datamind.reports import build_report, prepare_folder, save_report, write_report

        aim = checked_text(goal, "goal") if goal else None
        dataset = await session.cleaned(source, options, clean)
        if folder:
            prepare_folder(folder, dataset.filename)
        analyst = await session.analyst()
        session.live.stage("Choosing and answering questions")
        findings: list[Finding] = []
        interrupted = True
        # Ctrl-C arrives as a cancellation. What is finished by then still makes a report.
        with suppress(asyncio.CancelledError):
            await analyst.explore(dataset, aim, findings)
            interrupted = False
        if interrupted and not findings:
            raise asyncio.CancelledError

        report = build_report(dataset, findings, model=analyst.models.name, goal=aim, interrupted=interrupted)
        await save_report(session.runtime.db, report)
        target = folder or _new_folder(dataset.filename)
        return report, target, write_report(report, target)

    report, target, document = run_session(
        work,
        llm={"model": model},
        analysis={"strategy": strategy, "questions": questions},
        recall={"enabled": False if no_rag else None},
    )
    if as_json:
        print_json(document)
    else:
        _print_summary(report, target)
    if report.interrupted:
        raise typer.Exit(130)
    exit_if_all_failed(report.findings)


def _new_folder(filename: str) -> Path:
    """An earlier report may have been read, sent on or edited, so it is never overwritten unasked."""
    stem = filename.partition(".")[0] or "table"
    names = (REPORTS / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _print_summary(report: "Report", folder: Path) -> None:
    for finding in report.findings:
        out.print()
        print_finding(finding)
    out.print()
    out.print(plain(report.summary.brief))
    out.print(plain(f"Report: {folder / 'report.html'}", "bold"), soft_wrap=True)
