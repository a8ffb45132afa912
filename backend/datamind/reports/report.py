"""What a report holds, whatever its format."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from platform import python_version

from datamind import __version__
from datamind.analysis.finding import Finding
from datamind.datasets.store import Dataset
from datamind.methods.words import count
from datamind.reports.ranking import answer_to, pick_key_findings, rank

# The libraries that read, compute and draw: another version of one may change a number or a chart.
LIBRARIES = ("Polars", "pandas", "NumPy", "SciPy", "statsmodels", "Matplotlib")


@dataclass(frozen=True)
class Companions:
    """The names of the files that lie beside a report."""

    table: str
    recipe: str
    script: str


@dataclass(frozen=True)
class Report:
    dataset: Dataset
    model: str
    goal: str | None
    interrupted: bool
    created: datetime
    versions: dict[str, str]
    summary: str
    key_findings: list[Finding]
    eda: list[Finding]
    preprocessing: list[Finding]
    unanswered: list[Finding]
    companions: Companions | None = None

    @property
    def findings(self) -> list[Finding]:
        """All of them, in reading order."""
        return [*self.eda, *self.preprocessing, *self.unanswered]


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
        versions={"DataMind": __version__, "Python": python_version()} | {name: version(name) for name in LIBRARIES},
        summary=_summarise(answered, asked=len(findings), interrupted=interrupted),
        key_findings=pick_key_findings(eda, answer),
        eda=eda,
        preprocessing=[finding for finding in answered if finding.category == "preprocessing"],
        unanswered=[finding for finding in findings if finding.status != "succeeded"],
    )


def _summarise(answered: Sequence[Finding], *, asked: int, interrupted: bool) -> str:
    verdicts = Counter(finding.verdict for finding in answered)
    sentences = ["The analysis was stopped early."] if interrupted else []
    if not answered:
        sentences.append("No question was answered.")
    elif len(answered) == asked:
        sentences.append(f"DataMind answered {count(asked, 'question')}.")
    else:
        sentences.append(f"DataMind answered {len(answered)} of {asked} questions.")
    if tested := verdicts["supported"] + verdicts["not_supported"]:
        support = _support(verdicts["supported"], tested)
        sentences.append(f"The answers cover {count(tested, 'relationship')}, and the data {support}.")
    if unchecked := verdicts["unchecked"]:
        sentences.append(f"Nothing confirmed the method behind {count(unchecked, 'answer')}.")
    return " ".join(sentences)


def _support(supported: int, tested: int) -> str:
    if tested == 1:
        return "supports it" if supported else "does not support it"
    return f"supports {'each' if supported == tested else supported or 'none'} of them"
