"""The files of a report. A new format is one module with a `render` function, and one line here."""

from collections.abc import Callable

from datamind.reports.attachments import Attachments
from datamind.reports.formats import findings, html, markdown, notebook, pdf
from datamind.reports.report import Report
from datamind.reports.stored import FINDINGS_FILE

PDF_FILE = "report.pdf"

FORMATS: dict[str, Callable[[Report, Attachments], bytes]] = {
    "report.html": html.render,
    "report.md": markdown.render,
    PDF_FILE: pdf.render,
    "analysis.ipynb": notebook.render,
    FINDINGS_FILE: findings.render,
}
