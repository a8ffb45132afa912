"""Lay a report out once, as plain data, so that the formats differ only in their markup."""

import base64
from dataclasses import dataclass
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from datamind.analysis.finding import Finding, Verdict
from datamind.methods.words import count
from datamind.reports import phrases, recalled
from datamind.reports.attachments import Attachments, Companions
from datamind.reports.charts import Chart
from datamind.reports.cleaning import CleaningSection, cleaning_notes, cleaning_section
from datamind.reports.grids import Grid, column_overview, result_grid
from datamind.reports.phrases import Term
from datamind.reports.report import Report
from datamind.reports.summary import Summary

MAX_REMARKS = 20
MAX_ROWS_UNDER_CHART = 6
MAX_OPEN_OVERVIEW = 15


@dataclass(frozen=True)
class Entry:
    """One finding on the page. A text that does not apply to it is empty."""

    place: int
    title: str
    question: str
    text: str
    # The text is what a script printed, and keeps its layout.
    is_output: bool
    verdict: Term | None
    verdict_key: Verdict | None
    caveats: list[Term]
    chart: Chart | None
    chart_description: str
    grids: list[Grid]
    folds_grids: bool
    notes: list[Term]
    details: list[Term]
    code: str
    # The file in the report's folder that the script ran on, and the columns that it was given.
    table: str
    columns_given: list[str] | None


@dataclass(frozen=True)
class Unanswered:
    question: str
    status: str
    reason: str
    notes: list[Term]


@dataclass(frozen=True)
class Remarks:
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Page:
    title: str
    byline: list[str]
    goal: str | None
    summary: Summary
    eda: list[Entry]
    preprocessing: list[Entry]
    remarks: list[Remarks]
    cleaning: CleaningSection
    companions: Companions | None
    overview: Grid
    folds_overview: bool
    unanswered: list[Unanswered]
    recalled: Grid | None
    recalled_note: str
    provenance: list[Term]
    verdicts: list[Term]
    verdicts_note: str


def lay_out(report: Report, attachments: Attachments) -> Page:
    dataset, created = report.dataset, report.created
    answers = [*report.eda, *report.preprocessing]
    entries = [_entry(report, place, finding, attachments) for place, finding in enumerate(answers, start=1)]
    overview = column_overview(dataset.profile, {name for finding in answers for name in finding.columns})
    return Page(
        title=dataset.filename,
        byline=[
            f"{count(dataset.profile.row_count, 'row')} × {count(len(dataset.profile.columns), 'column')}",
            f"{created.day} {created:%B %Y}",
            *(["Made without a model"] if report.model == "none" else []),
        ],
        goal=report.goal,
        summary=report.summary,
        eda=entries[: len(report.eda)],
        preprocessing=entries[len(report.eda) :],
        remarks=_remarks(report),
        cleaning=cleaning_section(dataset),
        companions=attachments.companions,
        overview=overview,
        folds_overview=len(overview.rows) > MAX_OPEN_OVERVIEW,
        unanswered=[
            Unanswered(each.question, phrases.STATUSES[each.status], each.text, recalled.recalled_notes(each))
            for each in report.unanswered
        ],
        recalled=recalled.recalled_grid(report.findings),
        recalled_note=recalled.NOTE,
        provenance=_provenance(report, attachments),
        verdicts=list(phrases.VERDICTS.values()),
        verdicts_note=phrases.VERDICTS_NOTE,
    )


def templates(*packages: str, **options: Any) -> Environment:
    """A strict Jinja environment over the templates of `packages` and of reports. Each format adds its own escaping."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in (*packages, "datamind.reports")]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment


def _entry(report: Report, place: int, finding: Finding, attachments: Attachments) -> Entry:
    title, chart, rerun = phrases.title(finding), attachments.charts.get(place), finding.rerun
    is_check = finding.category == "preprocessing"
    # Every built-in check is descriptive, so saying it tells the reader nothing.
    verdict = None if is_check and finding.verdict == "descriptive" else finding.verdict
    grids = [result_grid(table, report.dataset.profile) for table in finding.tables if table.columns and table.rows]
    # A long table is folded away where a chart shows it already, as is one that only repeats a check's bars.
    is_long = sum(len(grid.rows) for grid in grids) > MAX_ROWS_UNDER_CHART
    table = attachments.tables.get(rerun.stage) if rerun else None
    return Entry(
        place=place,
        title=title,
        question=finding.question if finding.headline else "",
        text=finding.text,
        is_output=finding.wording == "output",
        verdict=phrases.VERDICTS[verdict] if verdict else None,
        verdict_key=verdict,
        caveats=[Term(phrases.CAVEATS[caveat.kind], caveat.text) for caveat in finding.caveats],
        chart=chart,
        chart_description=phrases.chart_description(finding.chart_labels, title),
        grids=grids,
        folds_grids=bool(grids and chart) and (is_long or is_check),
        notes=[*phrases.knowledge_notes(finding), *cleaning_notes(finding), *recalled.recalled_notes(finding)],
        details=phrases.method_details(finding),
        code=finding.code or "",
        table=table.path if table else "",
        columns_given=rerun.columns if rerun else None,
    )


def _remarks(report: Report) -> list[Remarks]:
    dataset = report.dataset
    # The column overview shows the gaps, and the cleaning section what each step is for.
    reasons = {step.why for step in dataset.recipe.steps}
    alerts = [alert for alert in dataset.profile.alerts if alert.kind != "missing" and alert.text not in reasons]
    remarks = {
        "Warnings from reading the file": dataset.reading.warnings,
        "Noticed in the profile": [alert.text for alert in alerts],
        "How the file was read, with the flags that change it": dataset.reading.notes,
    }
    return [Remarks(title, _bounded(lines)) for title, lines in remarks.items() if lines]


def _provenance(report: Report, attachments: Attachments) -> list[Term]:
    recalls = any(finding.recalled for finding in report.findings)
    terms = [
        Term("File", report.dataset.filename),
        Term("SHA-256", report.dataset.sha256),
        Term("Model", phrases.model_name(report.model)),
        Term("Recall", "" if recalls else "No earlier analysis was drawn on."),
        Term("Made", report.created.isoformat(sep=" ", timespec="minutes")),
        Term("Software", ", ".join(f"{name} {version}" for name, version in report.versions.items())),
        Term("To check it", phrases.HOW_TO_REPLAY if attachments.tables else ""),
    ]
    return [term for term in terms if term.meaning]


def _bounded(lines: list[str]) -> list[str]:
    if len(lines) <= MAX_REMARKS:
        return lines
    return [*lines[:MAX_REMARKS], f"And {len(lines) - MAX_REMARKS:,} more."]
