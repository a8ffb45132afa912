"""Run each stored script in the sandbox, and say how its result differs."""

import asyncio
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datamind import __version__
from datamind.analysis.checking.headlines import replayed_headline
from datamind.analysis.facts import method_facts, printed_facts, read_outcomes, sanitise
from datamind.analysis.finding import Stage
from datamind.errors import SandboxUnavailable, UnreadableData
from datamind.reports.replay.compare import concludes_otherwise, details, differences
from datamind.reports.replay.new_data import NewFile, named, prepare
from datamind.reports.replay.result import Replay, Replayed
from datamind.reports.report import software_versions
from datamind.reports.stored import StoredFinding, StoredReport, locate_table, read_stored
from datamind.sandbox import Sandbox


@dataclass(frozen=True)
class _Bench:
    sandbox: Sandbox
    scratch: Path
    tables: Mapping[Stage, Path]
    absent: list[str]
    count_added: bool


async def replay_report(
    folder: Path,
    sandbox: Sandbox,
    new_file: NewFile | None = None,
    progress: Callable[[str], None] = lambda activity: None,
) -> Replay:
    """Replay the report in `folder`, which is only read. A script that fails or lacks a column comes back as data."""
    report = await asyncio.to_thread(read_stored, folder)
    answered = {place: each for place, each in enumerate(report.findings, start=1) if each.status == "succeeded"}
    if not answered:
        raise UnreadableData(f"The report in {folder} answered no question, so there is nothing to replay.")
    try:
        sandbox.require_confinement()
    except SandboxUnavailable as error:
        raise SandboxUnavailable(f"A report's scripts are trusted no more than a model's. {error}") from error

    with tempfile.TemporaryDirectory(prefix="datamind-replay-") as temporary:
        scratch, prepared = Path(temporary), None
        if new_file:
            progress(f"Reading and cleaning {new_file.name}")
            prepared = await asyncio.to_thread(prepare, new_file, report.inputs, scratch)
        tables = prepared.tables if prepared else await asyncio.to_thread(_own_tables, folder, report)
        # A later release may give more facts than the report claimed, and that is no fault of the report.
        count_added = bool(prepared) or report.versions.get("DataMind") == __version__
        bench = _Bench(sandbox, scratch, tables, prepared.absent if prepared else [], count_added)
        progress("Running the scripts")
        findings = await _replay_all(answered, bench)

    warnings = prepared.warnings if prepared else []
    if any(finding.status != "same" for finding in findings):
        warnings = [*warnings, *_other_software(report)]
    new_data = prepared.source if prepared else None
    return Replay(dataset=report.dataset, new_data=new_data, warnings=warnings, findings=findings)


def _own_tables(folder: Path, report: StoredReport) -> dict[Stage, Path]:
    paths = {table: locate_table(folder, table) for table in dict.fromkeys(report.inputs.tables.values())}
    return {stage: paths[table] for stage, table in report.inputs.tables.items()}


async def _replay_all(findings: Mapping[int, StoredFinding], bench: _Bench) -> list[Replayed]:
    runs = [asyncio.create_task(_replay(place, finding, bench)) for place, finding in findings.items()]
    try:
        return await asyncio.gather(*runs)
    finally:
        # After an error, no script may be left running while its table is removed.
        for run in runs:
            if not run.cancelling():
                run.cancel()
        await asyncio.gather(*runs, return_exceptions=True)


async def _replay(place: int, finding: StoredFinding, bench: _Bench) -> Replayed:
    known: dict[str, Any] = {"place": place, "question": finding.question}
    known |= {"headline_before": finding.headline, "text_before": finding.text}
    rerun = finding.rerun
    if not (finding.code and rerun and rerun.stage in bench.tables):
        return Replayed(**known, status="failed", text_after="The report lacks this finding's script or its table.")
    if missing := [name for name in bench.absent if name in (*finding.columns, *(rerun.columns or ()))]:
        reason = f"It needs {named(missing)}, which the file lacks."
        return Replayed(**known, status="failed", text_after=reason, missing_columns=missing)

    output = bench.scratch / str(place)
    execution = await bench.sandbox.run(finding.code, bench.tables[rerun.stage], output, columns=rerun.columns)
    if not execution.ok:
        reason = execution.stderr.strip().rpartition("\n")[2] or f"The script exited with {execution.exit_code}."
        return Replayed(**known, status="failed", text_after=sanitise(reason))

    printed, outcomes = sanitise(execution.stdout), read_outcomes(execution, output)
    facts = method_facts(outcomes, rerun.tags) if outcomes else printed_facts(printed)
    tables = [outcome.table for outcome in outcomes if outcome.table]
    evidence = next((outcome.evidence for outcome in outcomes if outcome.evidence), None)
    # Tables and output mostly repeat the facts, so they are listed only where the facts show no difference.
    found = differences(finding.facts, facts, count_added=bench.count_added) or differences(
        details(finding.tables, finding.evidence, rerun.printed),
        details(tables, evidence, None if outcomes else printed),
        count_added=bench.count_added,
    )
    headline = replayed_headline(outcomes, finding.headline, finding.evidence) if outcomes else ""
    return Replayed(
        **known,
        headline_after=headline,
        conclusion_changed=bool(found) and concludes_otherwise(finding.headline, headline),
        status="changed" if found else "same",
        text_after=" ".join(outcome.sentence for outcome in outcomes) or printed,
        caveats=list(dict.fromkeys(caveat for outcome in outcomes for caveat in outcome.caveats)),
        facts_compared=len(finding.facts),
        differences=found,
    )


def _other_software(report: StoredReport) -> list[str]:
    moved = [
        f"{name} {then} (now {now})"
        for name, now in software_versions().items()
        if (then := report.versions.get(name, now)) != now
    ]
    return [f"The report was made with other software, which can move a figure: {', '.join(moved)}."] if moved else []
