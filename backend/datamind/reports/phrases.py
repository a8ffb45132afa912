"""The words that every format uses for a finding's verdict, origin and method."""

from typing import NamedTuple

from datamind.analysis.finding import Finding, Origin, Status, Verdict, Wording
from datamind.methods.outcome import CaveatKind, ChartLabels, Evidence
from datamind.methods.words import number, p_value

SIGNIFICANT = 0.05


class Term(NamedTuple):
    name: str
    meaning: str


VERDICTS: dict[Verdict, Term] = {
    "supported": Term("Supported", "Unlikely to be chance, and large enough to matter. It does not prove a cause."),
    # Under a headline such as "No clear trend", the words "not supported" would seem to deny the headline.
    "not_supported": Term("No clear effect", "Any relationship here could be chance, or is too small to matter."),
    "descriptive": Term("Descriptive", "Describes these rows. No relationship was tested."),
    "unchecked": Term("Unchecked", "Nothing confirmed the method of this script. Read it before you rely on it."),
}
VERDICTS_NOTE = "Chance is judged across all the relationships that were tested, by false-discovery control."
HOW_TO_REPLAY = "Give this report's folder to “datamind replay”, which runs every script again and compares the facts."
CAVEATS: dict[CaveatKind, str] = {
    "reversal": "Reverses within groups",
    "small_sample": "Small sample",
    "missing_data": "Missing data",
    "dependent_rows": "Rows are not independent",
    "outlier_driven": "Driven by outliers",
    "assumption": "Assumption",
    "left_out": "Columns left out",
}
STATUSES: dict[Status, str] = {"failed": "Failed", "declined": "Declined", "cancelled": "Cancelled"}

_ASKED_BY: dict[Origin, str] = {"model": "The model", "scan": "DataMind's scan of the table", "user": "The user"}
_WORDED_BY: dict[Wording, str] = {
    "model": "The model, with every number checked against the script's results",
    "method": "The method's own sentence",
    "output": "The script, as it printed it",
}


def model_name(spec: str) -> str:
    return "None. The questions and the wording were made without a model." if spec == "none" else spec


def title(finding: Finding) -> str:
    """A method words its headline from its own test, and cannot know that false-discovery control turned it down."""
    evidence = finding.evidence
    claims = evidence and evidence.p_value < SIGNIFICANT and evidence.magnitude != "negligible"
    if finding.headline and claims and finding.verdict == "not_supported" and not finding.headline.startswith("No "):
        return f"Not confirmed: {finding.headline}"
    return finding.headline or finding.question


def method_details(finding: Finding) -> list[Term]:
    """How an answer came about, without the parts that do not apply to it."""
    details = [
        Term("Computed", finding.computed),
        Term("Evidence", _evidence(finding.evidence) if finding.evidence else ""),
        Term("Columns", ", ".join(finding.columns)),
        Term(
            "Cleaning", "; ".join(step.rstrip(".") for step in finding.cleaning) or "No step changed the columns used"
        ),
        Term("Asked by", "Recall of a similar table" if _is_recalled(finding) else _ASKED_BY[finding.origin]),
        Term("Why", finding.rationale),
        Term("Worded by", _WORDED_BY[finding.wording] if finding.wording else ""),
    ]
    return [detail for detail in details if detail.meaning]


def knowledge_notes(finding: Finding) -> list[Term]:
    return [
        Term("Definition used" if note.kind == "definition" else "Dictionary used", f"“{note.text}” ({note.source})")
        for note in finding.knowledge
    ]


def chart_description(labels: ChartLabels | None, subject: str) -> str:
    """Alternative text for a reader who cannot see the chart."""
    if not labels:
        return f"Chart: {subject}"
    axes = {"Horizontal axis": labels.x_label, "Vertical axis": labels.y_label}
    parts = [f"Chart: {labels.title or subject}", *(f"{axis}: {name}" for axis, name in axes.items() if name)]
    return ". ".join(parts)


def _evidence(evidence: Evidence) -> str:
    effect = f"{evidence.effect_name} = {number(evidence.effect)}, a {evidence.magnitude} effect"
    return f"{evidence.test}: {p_value(evidence.p_value)} before false-discovery control; {effect}"


def _is_recalled(finding: Finding) -> bool:
    return any(each.used_for == "question" for each in finding.recalled)
