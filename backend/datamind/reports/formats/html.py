"""One page that needs no other file, runs no script and asks no host for anything."""

import base64
import hashlib

from datamind.reports.attachments import Attachments
from datamind.reports.page import lay_out, templates
from datamind.reports.report import Report


def render(report: Report, attachments: Attachments) -> bytes:
    environment = templates(autoescape=True)
    environment.filters["base64"] = _base64
    style = environment.get_template("report.css").render()
    page = environment.get_template("report.html.jinja").render(
        page=lay_out(report, attachments), style=style, style_hash=hashlib.sha256(style.encode()).digest()
    )
    return page.encode(errors="replace")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
