"""Gather the findings' charts, and name them for the report's folder."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from datamind.reports.report import Report

CHARTS_FOLDER = "charts"
CHART_PATH = re.compile(rf"{CHARTS_FOLDER}/\d{{2,}}-[a-z0-9-]+\.png")
MAX_SLUG_WORDS = 7


@dataclass(frozen=True)
class Chart:
    path: str
    png: bytes


# By the finding's place in the report, counted from 1.
Charts = Mapping[int, Chart]


def load_charts(report: Report, taken: frozenset[str] = frozenset()) -> Charts:
    """Each chart with its path in the folder, which is never one of the `taken` paths."""
    charts = {}
    for place, finding in enumerate(report.findings, start=1):
        # A chart that was deleted since its run must not cost the reader the rest of the report.
        if not (finding.chart and finding.chart.is_file()):
            continue
        stem = f"{CHARTS_FOLDER}/{place:02}-{_slug(finding.headline or finding.question)}"
        while f"{stem}.png" in taken:
            stem += "-new"
        charts[place] = Chart(f"{stem}.png", finding.chart.read_bytes())
    return charts


def _slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]{1,20}", letters)[:MAX_SLUG_WORDS]) or "chart"
