"""What a report holds, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.metadata import version
from platform import python_version

from datamind import __version__
from datamind.analysis.finding import Finding
from datamind.datasets.store import Dataset
from datamind.reports.ranking import answer_to, pick_key_findings, rank
from datamind.reports.summary import Summary, summarise

# The libraries that read, compute and draw: another version of one may change a number or a chart.
LIBRARIES = ("Polars", "pandas", "NumPy", "SciPy", "statsmodels", "scikit-learn", "Matplotlib")


@dataclass(frozen=True)
class Report:
    dataset: Dataset
    model: str
    goal: str | None
    interrupted: bool
    created: datetime
    versions: dict[str, str]
    key_findings: list[Finding]
    eda: list[Finding]
    preprocessing: list[Finding]
    unanswered: list[Finding]

    @property
    def findings(self) -> list[Finding]:
        """All of them, in reading order."""
        return [*self.eda, *self.preprocessing, *self.unanswered]

    @property
    def summary(self) -> Summary:
        return summarise(self.dataset, self.findings, self.key_findings, interrupted=self.interrupted)


def build_report(
    dataset: Dataset, findings: Sequence[Finding], *, model: str, goal: str | None = None, interrupted: bool = False
) -> Report:
    """Arrange findings, given with the most relevant first. `model` is a spec, or "none"."""
    goal = (goal or "").strip() or None
    answered = [finding for finding in findings if finding.status == "succeeded"]
    explored = [finding for finding in answered if finding.category == "eda"]
    answer = answer_to(goal, explored, dataset.profile)
    eda = rank(explored, answer)
    return Report(
        dataset=dataset,
        model=model,
        goal=goal,
        interrupted=interrupted,
        created=datetime.now().astimezone(),
        versions=software_versions(),
        key_findings=pick_key_findings(eda, answer),
        eda=eda,
        preprocessing=[finding for finding in answered if finding.category == "preprocessing"],
        unanswered=[finding for finding in findings if finding.status != "succeeded"],
    )


@cache
def software_versions() -> dict[str, str]:
    return {"DataMind": __version__, "Python": python_version()} | {name: version(name) for name in LIBRARIES}
