"""Decide which findings a reader meets first."""

from collections.abc import Sequence

from datamind.analysis.finding import Finding, Verdict
from datamind.analysis.scan.goal import read_goal
from datamind.datasets.profile import Profile

MAX_KEY_FINDINGS = 5

_TIERS: dict[Verdict | None, int] = {"supported": 0, "descriptive": 1, "unchecked": 2, None: 2, "not_supported": 3}


def answer_to(goal: str | None, findings: Sequence[Finding], profile: Profile) -> Finding | None:
    """The most relevant finding, if it is firm and about a column that the goal points to."""
    if not (goal and findings and is_firm(findings[0])):
        return None
    aim, named = read_goal(goal), (column for column in profile.columns if column.name in findings[0].columns)
    is_wanted = any(aim.interest_in(column) or (aim.is_about_busy_times and column.role == "date") for column in named)
    return findings[0] if is_wanted else None


def rank(findings: Sequence[Finding], answer: Finding | None) -> list[Finding]:
    """The goal's answer, and then by verdict. Findings arrive most relevant first, and keep that order in a verdict."""
    return sorted(findings, key=lambda each: (each is not answer, _TIERS[each.verdict], _is_plain(each)))


def pick_key_findings(ranked: Sequence[Finding], answer: Finding | None) -> list[Finding]:
    """The first few that found something by a checked method. There may be none."""
    wanted = [finding for finding in ranked if finding is answer or not _is_plain(finding)]
    # The user and the scan can ask the same thing in other words.
    distinct: dict[str, Finding] = {}
    for finding in filter(is_firm, wanted):
        distinct.setdefault(finding.headline or finding.run_id, finding)
    return list(distinct.values())[:MAX_KEY_FINDINGS]


def is_firm(finding: Finding) -> bool:
    return finding.verdict in ("supported", "descriptive")


def _is_plain(finding: Finding) -> bool:
    """A description of one column or one duration that nobody asked for, such as its commonest value."""
    code = finding.code or ""
    is_single = (len(finding.columns) == 1 and "methods.aggregate(" not in code) or "methods.summary(" in code
    return finding.verdict == "descriptive" and is_single and finding.origin != "user"
