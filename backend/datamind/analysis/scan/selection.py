"""Choose among the leads: by effect and by the goal, spread so that a report does not say one thing ten times."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from datamind.analysis.planning.catalog import ABOUT_TIME, MAX_SUBGROUPS
from datamind.analysis.scan.family import holds
from datamind.analysis.scan.goal import Goal
from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.variables import Category, Variable
from datamind.methods.stats.evidence import ALPHA

# "No evidence" is worth saying about the plain questions, and about a search only if the goal asks for it.
_PLAIN = ("correlation", "compare_groups", "association", "trend")
_NO_EVIDENCE = 0.07
_DESCRIPTION = 0.1
_FINDING = 0.25
_METHOD_WEIGHTS = {"curve": 0.9, "association": 0.85, "spike": 0.9, "drivers": 1.25}
_MANY_LABELS = 0.65
_SPLIT = 0.75
_ASKED_FOR = 1.6
_NAMED = 0.5
_FOLLOW_UP = 0.75


@dataclass(frozen=True)
class Ranking:
    goal: Goal
    interest: Mapping[str, float]
    cutoff: float

    def is_finding(self, lead: Lead) -> bool:
        return lead.evidence is not None and holds(lead.evidence, self.cutoff)

    def score(self, lead: Lead) -> float:
        """Zero for a lead that is not worth asking at all."""
        if lead.follows:
            worth = min(1.0, lead.weight * self._worth(lead) / self._worth(lead.follows))
            return _FOLLOW_UP * self.score(lead.follows) * worth**0.5 if self.is_finding(lead) else 0
        weight = lead.weight * _METHOD_WEIGHTS.get(lead.method, 1)
        if any(isinstance(each, Category) and len(each.labels) > MAX_SUBGROUPS for each in _subjects(lead)):
            weight *= _MANY_LABELS
        if lead.method == "trend" and "by" in lead.roles:
            weight *= _SPLIT
        interests = self._interests(lead)
        # "Compare X across Y" asks for that comparison, and not for every other.
        if self.goal.asks_for(lead.method) and (max(interests) >= _NAMED or not self._goal_names_a_column):
            weight *= _ASKED_FOR
        return self._worth(lead) * weight * prod(1 + 1.5 * each for each in interests)

    def choose(self, leads: Iterable[Lead], count: int) -> list[Lead]:
        scores = {lead: score for lead in self._one_reading(list(leads)) if (score := self.score(lead)) > 0}
        used: Counter[str] = Counter()
        methods: Counter[str] = Counter()
        chosen: list[Lead] = []

        def worth(lead: Lead) -> float:
            if lead.follows:
                return scores[lead] * 0.7 ** methods[lead.method] * (lead.follows in chosen)
            # A column that the reader cares about may come up more often.
            repeats = prod(
                (0.72 + 0.2 * max(0, self.interest[each.name])) ** used[each.name] for each in _subjects(lead)
            )
            fresh = repeats * (0.88 if self.is_finding(lead) else 0.7) ** methods[lead.method]
            return scores[lead] * (max(fresh, 0.4) if self.is_finding(lead) else fresh)

        while len(chosen) < count and (best := max(scores, key=worth, default=None)) and worth(best) > 0:
            chosen.append(best)
            methods[best.method] += 1
            used.update(each.name for each in _subjects(best))
            scores = {lead: score for lead, score in scores.items() if not _says_the_same(lead, best)}
        return chosen

    @cached_property
    def _goal_names_a_column(self) -> bool:
        return max(self.interest.values(), default=0) >= _NAMED

    def _worth(self, lead: Lead) -> float:
        if lead.evidence is None:
            uneven = _unevenness(lead.variables[0])
            wanted = self.goal.asks_for("counts") and self.interest[lead.variables[0].name] > 0
            return _FINDING + 1.5 * uneven if wanted and uneven >= 0.1 else _DESCRIPTION * (1 + uneven / 2)
        if self.is_finding(lead):
            return _FINDING + lead.strength
        plain = (
            lead.method in _PLAIN and len(lead.variables) <= 2 and not (lead.method == "trend" and "by" in lead.roles)
        )
        asked = self.goal.asks_for(lead.method) and "by" not in lead.roles
        # A small p-value that does not survive is neither a finding nor a clear "no".
        return _NO_EVIDENCE * (plain or asked) * (0.5 if lead.evidence.p_value < ALPHA else 1)

    def _interests(self, lead: Lead) -> list[float]:
        if lead.method not in ABOUT_TIME:
            return [self.interest[each.name] for each in _subjects(lead)]
        # The goal's "over time" stands for the time column, and its "volume" for the count of rows.
        named = {role: self.interest[each.name] for role, each in zip(lead.roles, lead.variables, strict=True)}
        when = max(named["time"] / 2, 0.5 * self.goal.asks_for(lead.method))
        return [when, named.get("value", float(self.goal.is_about_volume)), named.get("by", 0) / 3]

    def _one_reading(self, leads: list[Lead]) -> list[Lead]:
        """Of a line and a curve through the same two numbers, keep the one that describes them."""
        lines = {lead.names: lead for lead in leads if lead.method == "correlation"}
        dropped = set()
        for curve in (lead for lead in leads if lead.method == "curve" and self.is_finding(lead)):
            if line := lines.get(curve.names):
                # Groups that lie apart can pass for a curve, and then the reversal is the finding.
                keeps_line = curve.strength < 0.5 * line.strength or "within" in (line.guards or {})
                dropped.add(curve if keeps_line else line)
        return [lead for lead in leads if lead not in dropped]


def _subjects(lead: Lead) -> list[Variable]:
    return lead.variables[:1] if lead.method == "drivers" else lead.variables


def _says_the_same(lead: Lead, chosen: Lead) -> bool:
    if lead.follows or chosen.follows:
        return lead.follows is chosen.follows
    if lead.method != chosen.method:
        return False
    if lead.method in ABOUT_TIME and lead.roles.get("value") is chosen.roles.get("value"):
        # A spike in one group shows in the total, and in every category that overlaps that group.
        return lead.method == "spike" or ("by" in lead.roles) == ("by" in chosen.roles)
    return lead.names == chosen.names


def _unevenness(variable: Variable) -> float:
    """How far the commonest label is from an even share, towards all of the rows."""
    if not isinstance(variable, Category):
        return 0
    sizes = np.bincount(variable.codes[variable.known])
    even = 1 / len(variable.labels)
    return float((sizes.max() / sizes.sum() - even) / (1 - even))
