"""What `analyze` and `ask` return, and how it shows in a notebook."""

import html
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datamind.analysis import finding
from datamind.reports import Report, phrases, write_report
from datamind.reports.attachments import Attachments
from datamind.reports.charts import load_charts
from datamind.reports.formats import FORMATS
from datamind.reports.page import templates

if TYPE_CHECKING:
    import pandas as pd

# The report's page scrolls inside a frame, which keeps its styles and the notebook's apart.
_FRAME = '<iframe title="Report" sandbox srcdoc="{}" style="width:100%;height:75vh;min-height:480px;border:0"></iframe>'


class Finding(finding.Finding):
    """The answer to one question. Its fields are those of a finding in `datamind ask --json`."""

    @classmethod
    def _of(cls, found: finding.Finding) -> "Finding":
        return cls.model_construct(**dict(found))

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"{phrases.CAVEATS[each.kind]}: {each.text}" for each in self.caveats)])

    def __repr_args__(self) -> Iterator[tuple[str, Any]]:
        return ((name, getattr(self, name)) for name in ("question", "status", "verdict", "text"))

    def _repr_html_(self) -> str:
        png = self.chart.read_bytes() if self.chart and self.chart.is_file() else b""
        template = templates(autoescape=True).get_template("finding.html.jinja")
        return template.render(finding=self, phrases=phrases, chart=png)


class Analysis:
    """The findings about one table. A notebook shows it as the report."""

    def __init__(self, report: Report) -> None:
        self._report = report

    @property
    def findings(self) -> list[Finding]:
        """In the report's order."""
        return [Finding._of(each) for each in self._report.findings]

    @property
    def summary(self) -> str:
        return str(self._report.summary)

    @property
    def cleaned(self) -> "pd.DataFrame":
        """The table that the scripts were given as `df`."""
        from datamind.sandbox.table import read_table

        with self._report.dataset.table.open("rb") as file:
            return read_table(file, None)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the files that `datamind analyze --out` writes. Returns the path of report.html."""
        target = Path(folder).expanduser()
        write_report(self._report, target)
        return target / "report.html"

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"<Analysis of {self._report.dataset.filename}: {len(self._report.findings)} findings>"

    def _repr_html_(self) -> str:
        page = FORMATS["report.html"](self._report, Attachments(load_charts(self._report)))
        # Without a base of its own, the page's links to its findings would load the notebook's address.
        return _FRAME.format(html.escape(page.decode().replace("<meta", '<base href="about:srcdoc"><meta', 1)))
