"""Decide which findings a reader meets first."""

from collections.abc import Sequence

from datamind.analysis.finding import Finding, Verdict

MAX_KEY_FINDINGS = 5
# A relationship that turns round within groups is the one that a reader would most likely get wrong alone.
REVERSAL_LIFT = 0.3
# How many later questions may pass a weak answer when a goal set the order.
PLACES_LOST = 2

_TIERS: dict[Verdict | None, int] = {"supported": 0, "descriptive": 1, "unchecked": 2, None: 2, "not_supported": 3}


def rank(findings: Sequence[Finding], *, has_goal: bool) -> list[Finding]:
    """Order answers that arrive most relevant first. Ties keep that order."""
    if not has_goal:
        return sorted(findings, key=lambda finding: (_TIERS[finding.verdict], -_weight(finding)))
    places = [(place + (0 if is_firm(f) else PLACES_LOST), not is_firm(f), f) for place, f in enumerate(findings)]
    return [finding for *_, finding in sorted(places, key=lambda item: item[:2])]


def pick_key_findings(ranked: Sequence[Finding], *, has_goal: bool) -> list[Finding]:
    """The first few that can be said in a line. With a goal, "no effect" is an answer worth leading with."""
    worded = [finding for finding in ranked if finding.headline or finding.wording != "output"]
    firm = [finding for finding in worded if is_firm(finding)]
    return (firm if firm and not has_goal else worded)[:MAX_KEY_FINDINGS]


def is_firm(finding: Finding) -> bool:
    return finding.verdict in ("supported", "descriptive")


def _weight(finding: Finding) -> float:
    if finding.verdict != "supported" or not finding.evidence:
        return 0
    reverses = any(caveat.kind == "reversal" for caveat in finding.caveats)
    return finding.evidence.strength + (REVERSAL_LIFT if reverses else 0)
