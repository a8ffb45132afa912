"""One page that needs no other file, runs no script and asks no host for anything."""

import hashlib

from datamind.reports.attachments import Attachments
from datamind.reports.page import lay_out, templates
from datamind.reports.report import Report

_TEMPLATES = templates(autoescape=True)


def render(report: Report, attachments: Attachments) -> bytes:
    style = _TEMPLATES.get_template("report.css").render()
    page = _TEMPLATES.get_template("report.html.jinja").render(
        page=lay_out(report, attachments), style=style, style_hash=hashlib.sha256(style.encode()).digest()
    )
    return page.encode(errors="replace")
