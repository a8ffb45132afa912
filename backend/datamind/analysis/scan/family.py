"""False-discovery control over everything that was tested on the way to a finding."""

from bisect import insort
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from datamind.analysis.finding import Verdict
from datamind.analysis.planning.catalog import columns_tested
from datamind.analysis.planning.plan import Plan
from datamind.methods.outcome import Evidence

FALSE_DISCOVERY_RATE = 0.05

Key = tuple[str, frozenset[str], tuple[str, ...]]


@dataclass(frozen=True)
class Family:
    """The p-values of the scan's tests, and `room` for tests whose p-values are unknown and so count as 1."""

    p_values: Mapping[Key, float] = field(default_factory=dict)
    room: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Family":
        tests = {(method, frozenset(columns), tuple(steps)): p for method, columns, steps, p in stored["tests"]}
        return cls(tests, stored["room"])

    def to_json(self) -> dict[str, Any]:
        tests = [[method, sorted(columns), steps, p] for (method, columns, steps), p in self.p_values.items()]
        return {"tests": tests, "room": self.room}

    def with_room_for(self, more: int) -> "Family":
        return replace(self, room=self.room + more)

    def has_tested(self, columns: Iterable[str]) -> bool:
        return frozenset(columns) in {tested for _, tested, _ in self.p_values}

    def judge(self, plan: Plan, evidence: Evidence) -> Verdict:
        """The method saw every row, so its p-value takes the place of the scan's for the same test."""
        own = _key(plan)
        ordered = sorted(p for key, p in self.p_values.items() if key != own)
        insort(ordered, evidence.p_value)
        return "supported" if holds(evidence, self._cutoff(ordered)) else "not_supported"

    @property
    def cutoff(self) -> float:
        """The largest p-value of the scan that survives, or -1."""
        return self._cutoff(sorted(self.p_values.values()))

    def _cutoff(self, ordered: list[float]) -> float:
        # Benjamini and Hochberg's step-up rule.
        size = max(len(ordered), len(self.p_values) + self.room)
        return max((p for rank, p in enumerate(ordered, 1) if p * size <= FALSE_DISCOVERY_RATE * rank), default=-1)


def holds(evidence: Evidence, cutoff: float) -> bool:
    return evidence.p_value <= cutoff and evidence.magnitude != "negligible"


def family_of(tests: Iterable[tuple[Plan, Evidence]], room: int) -> Family:
    return Family({_key(plan): evidence.p_value for plan, evidence in tests}, room)


def _key(plan: Plan) -> Key:
    """What a plan tests, whichever way round it names the columns and whatever it allows for."""
    call = plan.calls[0]
    preparation = (*(step.code() for step in plan.steps), *(condition.code() for condition in call.where))
    # A curve is the one test that differs when its columns swap.
    along = (str(call.columns.get("x")),) if call.method == "curve" else ()
    return call.method, frozenset(columns_tested(call)), (*preparation, *along)
