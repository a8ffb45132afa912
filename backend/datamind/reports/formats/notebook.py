"""The Markdown report, cut into a Jupyter notebook with each finding's script as a cell.

The JSON is written here because importing nbformat would add half a second to every analysis. Tests validate it.
"""

import base64
import json
import re
import uuid
from typing import Any

from datamind.analysis.planning.expressions import literal
from datamind.reports.attachments import Attachments
from datamind.reports.formats.markdown import escape, write_markdown
from datamind.reports.page import Entry, lay_out
from datamind.reports.report import Report

SETUP = """\
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from datamind.reports.cells import load"""

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}

Cell = dict[str, Any]


def render(report: Report, attachments: Attachments) -> bytes:
    page = lay_out(report, attachments)
    scripts = {str(entry.place): _script_cell(entry) for entry in (*page.eda, *page.preprocessing) if entry.table}
    scripts["setup"] = _code_cell(SETUP, [])
    # No table's text can guess the mark, so none can start a cell.
    mark = uuid.uuid4().hex
    parts = re.split(rf"^{mark}(\w*)$", write_markdown(page, _escape, cut=mark), flags=re.MULTILINE)
    cells: list[Cell] = []
    for text, script in zip(parts[::2], [*parts[1::2], ""], strict=True):
        cells += [{"cell_type": "markdown", "source": text.strip()}] if text.strip() else []
        cells += [scripts[script]] if script else []
    notebook = {
        "cells": [{"id": f"cell-{at}", "metadata": {}} | cell for at, cell in enumerate(cells, start=1)],
        "metadata": _METADATA,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode(errors="replace")


def _escape(text: str) -> str:
    """Jupyter looks for formulas even after a backslash, but never across elements."""
    return re.sub(
        r"\\(.)", lambda pair: f"<span>&#{ord(pair[1])};</span>" if pair[1] in "\\$" else pair[0], escape(text)
    )


def _script_cell(entry: Entry) -> Cell:
    """It holds the report's chart already, so that the notebook reads well before it is run."""
    given = "" if entry.columns_given is None else f", {literal(entry.columns_given)}"
    outputs = []
    if entry.chart:
        data = {"image/png": base64.b64encode(entry.chart.png).decode(), "text/plain": entry.chart_description}
        outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
    return _code_cell(f"df = load({literal(entry.table)}{given})\n\n{entry.code.strip()}", outputs)


def _code_cell(source: str, outputs: list[dict[str, Any]]) -> Cell:
    return {"cell_type": "code", "execution_count": None, "source": source, "outputs": outputs}
