"""Lay a report out once, so that the formats differ only in their markup."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from datamind.analysis.finding import Finding
from datamind.methods.words import count
from datamind.reports import phrases
from datamind.reports.charts import Chart, Charts
from datamind.reports.cleaning import CleaningSection, cleaning_notes, cleaning_section
from datamind.reports.grids import Grid, column_overview, result_grid
from datamind.reports.phrases import Term
from datamind.reports.ranking import is_firm
from datamind.reports.report import Report

MAX_REMARKS = 20
MAX_ROWS_UNDER_CHART = 6
MAX_OPEN_OVERVIEW = 15


@dataclass(frozen=True)
class Entry:
    """One finding on the page."""

    place: int
    finding: Finding
    title: str
    verdict: Term | None
    caveats: list[Term]
    chart: Chart | None
    chart_description: str
    grids: list[Grid]
    cleaning: list[Term]
    details: list[Term]

    @property
    def flags(self) -> list[str]:
        """What a reader of the headline alone still has to know."""
        doubt = [self.verdict.name] if self.verdict and not is_firm(self.finding) else []
        return list(dict.fromkeys([*doubt, *(caveat.name for caveat in self.caveats)]))

    @property
    def folds_grids(self) -> bool:
        """A long table is folded away where a chart shows it already, as is one that only repeats a check's bars."""
        long = sum(len(grid.rows) for grid in self.grids) > MAX_ROWS_UNDER_CHART
        return bool(self.grids and self.chart) and (long or self.finding.category == "preprocessing")


@dataclass(frozen=True)
class Remarks:
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Page:
    report: Report
    byline: list[str]
    key: list[Entry]
    eda: list[Entry]
    preprocessing: list[Entry]
    remarks: list[Remarks]
    cleaning: CleaningSection
    overview: Grid
    unanswered: list[tuple[str, Finding]]
    provenance: list[Term]
    verdicts: list[Term]
    verdicts_note: str

    @property
    def folds_overview(self) -> bool:
        return len(self.overview.rows) > MAX_OPEN_OVERVIEW


def lay_out(report: Report, charts: Charts) -> Page:
    dataset, created = report.dataset, report.created
    answers = [*report.eda, *report.preprocessing]
    entries = [_entry(report, place, finding, charts.get(place)) for place, finding in enumerate(answers, start=1)]
    eda, preprocessing = entries[: len(report.eda)], entries[len(report.eda) :]
    # The column overview shows the gaps, and the cleaning section what each step is for.
    reasons = {step.why for step in dataset.recipe.steps}
    alerts = [alert for alert in dataset.profile.alerts if alert.kind != "missing" and alert.text not in reasons]
    remarks = {
        "Warnings from reading the file": dataset.reading.warnings,
        "Noticed in the profile": [alert.text for alert in alerts],
        "How the file was read": dataset.reading.notes,
    }
    return Page(
        report=report,
        byline=[
            f"{count(dataset.profile.row_count, 'row')} × {count(len(dataset.profile.columns), 'column')}",
            f"{created.day} {created:%B %Y}",
            *(["Made without a model"] if report.model == "none" else []),
        ],
        key=[entry for entry in eda if entry.finding in report.key_findings],
        eda=eda,
        preprocessing=preprocessing,
        remarks=[Remarks(title, _bounded(lines)) for title, lines in remarks.items() if lines],
        cleaning=cleaning_section(dataset),
        overview=column_overview(dataset.profile, {name for finding in answers for name in finding.columns}),
        unanswered=[(phrases.STATUSES[finding.status], finding) for finding in report.unanswered],
        provenance=[
            Term("File", dataset.filename),
            Term("SHA-256", dataset.sha256),
            Term("Model", phrases.model_name(report.model)),
            Term("Made", created.isoformat(sep=" ", timespec="minutes")),
            Term("Software", ", ".join(f"{name} {version}" for name, version in report.versions.items())),
        ],
        verdicts=list(phrases.VERDICTS.values()),
        verdicts_note=phrases.VERDICTS_NOTE,
    )


def templates(**options: Any) -> Environment:
    """A strict Jinja environment over this package's templates. Each format adds its own escaping."""
    return Environment(
        loader=PackageLoader("datamind.reports"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )


def _entry(report: Report, place: int, finding: Finding, chart: Chart | None) -> Entry:
    title = phrases.title(finding)
    # Every built-in check is descriptive, so saying it tells the reader nothing.
    verdict = None if finding.category == "preprocessing" and finding.verdict == "descriptive" else finding.verdict
    return Entry(
        place=place,
        finding=finding,
        title=title,
        verdict=phrases.VERDICTS[verdict] if verdict else None,
        caveats=[Term(phrases.CAVEATS[caveat.kind], caveat.text) for caveat in finding.caveats],
        chart=chart,
        chart_description=phrases.chart_description(finding.chart_labels, title),
        grids=[result_grid(table, report.dataset.profile) for table in finding.tables if table.columns and table.rows],
        cleaning=cleaning_notes(finding),
        details=phrases.method_details(finding),
    )


def _bounded(lines: list[str]) -> list[str]:
    if len(lines) <= MAX_REMARKS:
        return lines
    return [*lines[:MAX_REMARKS], f"And {len(lines) - MAX_REMARKS:,} more."]
