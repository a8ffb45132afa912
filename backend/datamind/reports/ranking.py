"""Decide which findings a reader meets first."""

from collections.abc import Sequence

from datamind.analysis.finding import Finding, Verdict

MAX_KEY_FINDINGS = 5

_TIERS: dict[Verdict | None, int] = {"supported": 0, "descriptive": 1, "unchecked": 2, None: 2, "not_supported": 3}


def rank(findings: Sequence[Finding]) -> list[Finding]:
    """By verdict. Findings arrive most relevant first, and keep that order within a verdict."""
    return sorted(findings, key=lambda finding: (_TIERS[finding.verdict], _is_plain(finding)))


def pick_key_findings(ranked: Sequence[Finding]) -> list[Finding]:
    """The first few that found something and can be said in a line. There may be none."""
    worded = [finding for finding in ranked if finding.headline or finding.wording != "output"]
    return [each for each in worded if each.verdict != "not_supported" and not _is_plain(each)][:MAX_KEY_FINDINGS]


def is_firm(finding: Finding) -> bool:
    return finding.verdict in ("supported", "descriptive")


def _is_plain(finding: Finding) -> bool:
    """A description of one column that nobody asked for, such as its commonest value."""
    return finding.verdict == "descriptive" and len(finding.columns) == 1 and finding.origin != "user"
