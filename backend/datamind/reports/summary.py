"""What was found, for a reader who goes no further. No model words it, and no unchecked finding is quoted in it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from datamind.analysis.finding import Finding
from datamind.analysis.quality import at_stage
from datamind.datasets.clean.summary import summarise_changes
from datamind.datasets.store import Dataset
from datamind.methods.words import capital, count
from datamind.reports import phrases
from datamind.reports.phrases import Term
from datamind.reports.ranking import is_firm

MAX_HEADLINES = 4

_COVERAGE = "Coverage"
_STATISTIC = r"(?:\d+% CI [-\d.,e]+ to [^,()]*(?:,\d[^,()]*)*|p [<=] \d\.\d+)"
# The finding itself keeps these. Here they would stand between the reader and the figures.
_SMALL_PRINT = re.compile(rf" \({_STATISTIC}(?:, {_STATISTIC})*\)|(?:, {_STATISTIC})+(?=\))")


@dataclass(frozen=True)
class Point:
    """A key finding: its number in the report, its claim, the figures behind it, and its caveats by name."""

    place: int
    headline: str
    figures: str
    flags: list[str]


@dataclass(frozen=True)
class Summary:
    opening: str
    points: list[Point]
    notes: list[Term]

    @property
    def brief(self) -> str:
        """For a reader who has the findings in front of them."""
        return " ".join([*(note.meaning for note in self.notes if note.name == _COVERAGE), self.opening])

    def __str__(self) -> str:
        lines = [self.opening]
        for point in self.points:
            flags = f" ({'; '.join(point.flags).lower()})" if point.flags else ""
            lines.append(f"- {point.headline}{flags}. {point.figures}".rstrip())
        return "\n".join([*lines, *(f"{note.name}: {note.meaning}" for note in self.notes)])


def summarise(dataset: Dataset, findings: Sequence[Finding], key: Sequence[Finding], *, interrupted: bool) -> Summary:
    """`findings` are all of them, in reading order."""
    explored = [finding for finding in findings if finding.category == "eda"]
    checks = [finding for finding in findings if finding.category == "preprocessing" and is_firm(finding)]
    told = {finding.headline for finding in key}
    others = [finding for finding in explored if is_firm(finding) and finding.headline not in told]
    unclear = [finding for finding in explored if finding.verdict == "not_supported"]
    cleaned = summarise_changes(dataset.changes).removeprefix("Cleaning ") if dataset.changes else ""
    notes = [
        Term("Also found" if key else "At a glance", _headlines(others, dataset)),
        Term("No clear effect", _headlines(unclear, dataset)),
        Term("Data quality", _headlines(checks, dataset)),
        Term("Cleaning", capital(cleaned)),
        Term(_COVERAGE, _coverage(findings)),
    ]
    return Summary(
        opening="The analysis was stopped early. " * interrupted + _opening(findings),
        points=[_point(findings.index(finding) + 1, finding) for finding in key],
        notes=[note for note in notes if note.meaning],
    )


def _opening(findings: Sequence[Finding]) -> str:
    verdicts = Counter(finding.verdict for finding in findings if finding.status == "succeeded")
    supported, tested = verdicts["supported"], verdicts["supported"] + verdicts["not_supported"]
    if not verdicts:
        return "No question was answered."
    if verdicts.keys() == {"unchecked"}:
        return "No answer could be checked, so there is nothing to summarise."
    if not tested:
        return "The findings describe this table. None of them tests a relationship."
    if not supported:
        return "The analysis found no relationship that is both unlikely to be chance and large enough to matter."
    verb, them = ("is", "It does not prove") if supported == 1 else ("are", "None of them proves")
    found = f"The analysis found {count(supported, 'relationship')} that {verb} unlikely to be chance"
    return f"{found} and large enough to matter. {them} a cause."


def _point(place: int, finding: Finding) -> Point:
    flags = list(dict.fromkeys(phrases.CAVEATS[caveat.kind] for caveat in finding.caveats))
    title, figures = phrases.title(finding), _SMALL_PRINT.sub("", finding.text)
    return Point(place, title, "" if figures == f"{title}." else figures, flags)


def _headlines(findings: Sequence[Finding], dataset: Dataset) -> str:
    titles = [f"{phrases.title(finding)}{_scope(finding, dataset)}." for finding in findings if finding.headline]
    more = [f"The report has {len(titles) - MAX_HEADLINES} more."] if len(titles) > MAX_HEADLINES else []
    return " ".join([*titles[:MAX_HEADLINES], *more])


def _scope(finding: Finding, dataset: Dataset) -> str:
    """What a headline would mislead without."""
    if finding.rerun and at_stage(dataset, finding.rerun.stage).changes != dataset.changes:
        return " (before cleaning)"
    return " (some columns were left out)" if any(caveat.kind == "left_out" for caveat in finding.caveats) else ""


def _coverage(findings: Sequence[Finding]) -> str:
    answered = sum(finding.status == "succeeded" for finding in findings)
    if not answered:
        return ""
    share = count(answered, "question") if answered == len(findings) else f"{answered} of {len(findings)} questions"
    text = f"DataMind answered {share}."
    if unchecked := sum(finding.verdict == "unchecked" for finding in findings):
        text += f" This summary leaves out {count(unchecked, 'answer')} whose method nothing confirmed."
    return text
