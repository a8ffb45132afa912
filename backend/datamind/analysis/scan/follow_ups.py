"""Questions that build on what the pairs showed: one level down from a gap, and the drivers of a target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from datamind.analysis.planning.catalog import MAX_SUBGROUPS
from datamind.analysis.planning.expressions import equals
from datamind.analysis.scan.goal import Goal
from datamind.analysis.scan.guards import Guards
from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.tautology import Tautologies
from datamind.analysis.scan.variables import Category, Number, Sample, Variable
from datamind.methods.stats.differences import moments
from datamind.methods.stats.links import group_link
from datamind.methods.stats.subgroups import Search, find_source, find_standout

MAX_FEATURES = 12
_MIN_FEATURES = 3
_NEARLY_ALL = 0.9
_BEYOND_DOUBT = 1e-6
_SINGLE_LINKS = ("correlation", "compare_groups", "association")


@dataclass(frozen=True)
class FollowUps:
    sample: Sample
    tautologies: Tautologies
    guards: Guards
    goal: Goal

    def one_level_down(self, lead: Lead) -> Iterator[Lead]:
        """For the group that stands out: in which segment its gap arises, and which segment stands out inside it."""
        match lead.variables:
            # A condition puts its label in the question and the script, so it never names a person.
            case [Number() as value, Category(personal=False) as by]:
                code = self._group_to_follow(value, by)
            case _:
                return
        condition, focus = equals(by.name, by.labels[code]), by.codes == code
        for other in self.sample.categories:
            names = (value.name, by.name, other.name)
            if len(other.labels) > MAX_SUBGROUPS or len(set(names)) < 3 or self.tautologies.between(*names):
                continue
            roles: dict[str, Variable] = {"value": value, "by": other}
            rows = value.known
            if search := find_source(value.values[rows], focus[rows], [other.codes[rows]]):
                found = self.guards.apply(search.link, rows, names)
                yield Lead(
                    "segments", roles, found.evidence, found.guards, _reach(search), where=condition, follows=lead
                )
            rows = value.known & focus
            if search := find_standout(value.values[rows], [other.codes[rows]]):
                found = self.guards.apply(search.link, rows, names)
                yield Lead(
                    "segments", roles, found.evidence, found.guards, _reach(search), only=condition, follows=lead
                )

    def _group_to_follow(self, value: Number, by: Category) -> int:
        """The one that the goal names, or else the one furthest above the rest for its size."""
        if named := [code for code, label in enumerate(by.labels) if self.goal.names_label(label)]:
            return named[0]
        rows = value.known & by.known
        each = moments(value.values[rows], by.codes[rows], len(by.labels))
        return int(np.argmax((each.mean - value.values[rows].mean()) * np.sqrt(each.n)))


def as_a_low_segment(lead: Lead) -> Lead:
    """Where one low group makes the whole difference, it is best held against all the other rows together."""
    match lead.method, lead.variables:
        case "compare_groups", [Number() as value, Category() as by] if len(by.labels) > 2:
            rows = value.known & by.known
        case _:
            return lead
    search, gap = find_standout(value.values[rows], [by.codes[rows]]), group_link(value.values[rows], by.codes[rows])
    if not search or not gap or search.link.evidence.effect > 0 or search.link.share < _NEARLY_ALL * gap.share:
        return lead
    return replace(lead, method="segments") if search.link.evidence.p_value < _BEYOND_DOUBT else lead


def _reach(search: Search) -> float:
    """A wide gap in a handful of rows explains little of the result."""
    return min(1.0, search.link.share / max(search.link.evidence.strength, 1e-9))


def drivers_of(target: Variable, leads: list[Lead]) -> Lead | None:
    """Rank the columns that were tested against the target. The strongest link is its evidence."""
    links = [lead for lead in leads if lead.method in _SINGLE_LINKS and target.name in lead.names]
    links = sorted((lead for lead in links if not _has_many_labels(lead)), key=lambda lead: -lead.strength)
    if len(links) < _MIN_FEATURES:
        return None
    features = [each for lead in links[:MAX_FEATURES] for each in lead.variables if each.name != target.name]
    guards = {role: name for role, name in (links[0].guards or {}).items() if role != "within"}
    return Lead("drivers", {"target": target, "features": features}, links[0].evidence, guards)


def _has_many_labels(lead: Lead) -> bool:
    return any(isinstance(each, Category) and len(each.labels) > 2 * MAX_SUBGROUPS for each in lead.variables)
