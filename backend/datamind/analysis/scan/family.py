"""False-discovery control over everything that was tested on the way to a finding."""

from dataclasses import dataclass, replace

from datamind.analysis.finding import Verdict
from datamind.analysis.planning.plan import Plan
from datamind.methods.outcome import Evidence

FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Family:
    room: int = 0

    def with_room_for(self, more: int) -> "Family":
        return replace(self, room=self.room + more)

    def judge(self, plan: Plan, evidence: Evidence) -> Verdict:
        survives = evidence.p_value * max(1, self.room) <= FALSE_DISCOVERY_RATE
        return "supported" if survives and evidence.magnitude != "negligible" else "not_supported"
