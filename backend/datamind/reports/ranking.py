"""Decide which findings a reader meets first."""

from collections.abc import Sequence

from datamind.analysis.finding import Finding, Verdict

MAX_KEY_FINDINGS = 5

_TIERS: dict[Verdict | None, int] = {"supported": 0, "descriptive": 1, "unchecked": 2, None: 2, "not_supported": 3}


def rank(findings: Sequence[Finding], has_goal: bool) -> list[Finding]:
    """By verdict. Findings arrive most relevant first, and keep that order within a verdict.

    With a goal, the most relevant one is its answer. It leads even if it only describes a column.
    """
    answer = findings[:1] if has_goal and findings and is_firm(findings[0]) else []
    others = findings[len(answer) :]
    return [*answer, *sorted(others, key=lambda finding: (_TIERS[finding.verdict], _is_plain(finding)))]


def pick_key_findings(ranked: Sequence[Finding], has_goal: bool) -> list[Finding]:
    """The first few that found something and can be said in a line. There may be none."""
    wanted = [each for place, each in enumerate(ranked) if (has_goal and not place) or not _is_plain(each)]
    worded = [finding for finding in wanted if finding.headline or finding.wording != "output"]
    return [finding for finding in worded if finding.verdict != "not_supported"][:MAX_KEY_FINDINGS]


def is_firm(finding: Finding) -> bool:
    return finding.verdict in ("supported", "descriptive")


def _is_plain(finding: Finding) -> bool:
    """A description of one column that nobody asked for, such as its commonest value."""
    return finding.verdict == "descriptive" and len(finding.columns) == 1 and finding.origin != "user"
