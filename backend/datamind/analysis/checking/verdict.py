"""How far a finding can be trusted."""

from datamind.analysis.finding import Verdict
from datamind.methods.outcome import Evidence

FALSE_DISCOVERY_RATE = 0.05


def judge(evidence: Evidence | None, *, planned: bool, tests: int) -> Verdict:
    """`tests` counts every relationship that was looked at on the way to this one."""
    if not planned:
        return "unchecked"
    if evidence is None:
        return "descriptive"
    # Bonferroni's bound also bounds the false-discovery rate, and needs no other test's p-value.
    survives = evidence.p_value * tests <= FALSE_DISCOVERY_RATE
    return "supported" if survives and evidence.magnitude != "negligible" else "not_supported"
