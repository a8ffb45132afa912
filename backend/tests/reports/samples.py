"""Findings and datasets to report on, and a reader for the pages that come out."""

import json
import uuid
from html.parser import HTMLParser
from pathlib import Path

from markdown_it import MarkdownIt

from datamind.analysis.finding import Finding
from datamind.datasets.profile.model import Column, Profile
from datamind.datasets.read import Reading
from datamind.datasets.store import Dataset
from datamind.methods.outcome import Evidence


def column(name, **fields):
    return Column(**{"name": name, "type": "integer", "role": "measure", "nulls": 0, "distinct": 7} | fields)


def dataset(*, filename="sales.csv", columns=None, alerts=(), notes=(), warnings=()):
    columns = columns or [column("price"), column("units")]
    profile = Profile(row_count=1200, duplicate_rows=0, columns=columns, associations=[], alerts=alerts, sample=[])
    reading = Reading(row_count=1200, columns=[c.name for c in columns], notes=notes, warnings=warnings)
    return Dataset("d1", filename, "ab" * 32, "r1", Path("table.parquet"), reading, profile)


def finding(headline="Prices vary", *, strength=None, **fields):
    defaults = {
        "run_id": uuid.uuid4().hex,
        "question": "What sets the price?",
        "category": "eda",
        "origin": "scan",
        "status": "succeeded",
        "verdict": "descriptive",
        "headline": headline,
        "text": "Prices run from 3 to 9.",
        "wording": "method",
    }
    if strength is not None:
        defaults["verdict"] = "supported"
        defaults["evidence"] = Evidence(
            test="Pearson", p_value=0.0042, effect_name="r", effect=strength, strength=strength, magnitude="medium"
        )
    return Finding(**defaults | fields)


def unanswered(status, text, **fields):
    return finding("", status=status, text=text, verdict=None, wording=None, **fields)


class Parsed(HTMLParser):
    """A written report as a browser would take it: its elements, and its text with spaces collapsed."""

    def __init__(self, path):
        super().__init__()
        self.elements = []
        self._pieces = []
        source = path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            cells = json.loads(source)["cells"]
            source = "\n\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
        if path.suffix != ".html":
            source = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source)
        self.feed(source)
        self.close()
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self._pieces.append(data)

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]
