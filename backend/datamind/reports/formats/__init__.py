"""The files of a report. A new format is one module with a `render` function, and one line here."""

from collections.abc import Callable

from datamind.reports.charts import Charts
from datamind.reports.formats import findings, html, markdown
from datamind.reports.report import Report

FINDINGS_FILE = "findings.json"

FORMATS: dict[str, Callable[[Report, Charts], bytes]] = {
    "report.html": html.render,
    "report.md": markdown.render,
    FINDINGS_FILE: findings.render,
}
