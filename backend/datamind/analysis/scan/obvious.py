"""Findings that are true, and not by definition, but that add little to another or to common sense."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from datamind.analysis.scan.goal import read_goal
from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.tautology import share_a_word
from datamind.analysis.scan.variables import Category, Number
from datamind.datasets.profile.headings import parse_heading
from datamind.methods.stats.differences import moments
from datamind.methods.stats.links import group_link
from datamind.methods.stats.turns import bands_of

OBVIOUS = 0.25
_SECOND_HAND = 0.55
_ALL_BUT_THE_SAME = 0.9
_CLOSE = 0.75
_NAMED = 0.7
_MAX_EXPLANATIONS = 3


def discount_twins(leads: list[Lead], interest: Mapping[str, float]) -> list[Lead]:
    """Twins measure one thing: they are nearly equal, or close and either alike in name or both tied to a third.

    The day's high and low are twins, as are the rooms and the households of a district. That they go together is no
    news, and what holds for one need not be said again for the other.
    """
    lines = [lead for lead in leads if lead.method == "correlation" and lead.strength >= _CLOSE]
    nearly_equal = [lead.names for lead in lines if lead.strength >= _ALL_BUT_THE_SAME]

    def are_twins(lead: Lead) -> bool:
        partners = Counter(name for pair in nearly_equal if pair & lead.names for name in pair - lead.names)
        alike = lead.names in nearly_equal or share_a_word(*lead.names) or 2 in partners.values()
        return alike and min(interest[name] for name in lead.names) < _NAMED

    twins = set(filter(are_twins, lines))
    lesser = {min(reversed(lead.variables), key=lambda each: interest[each.name]).name for lead in twins}
    return [
        replace(lead, weight=OBVIOUS if lead in twins else _SECOND_HAND) if lead.names & lesser else lead
        for lead in leads
    ]


def discount_if_named(lead: Lead) -> Lead:
    """A group that is named after the number, as the completed tasks are after the percent complete."""
    match lead.method, lead.variables:
        case "compare_groups", [Number(step=None) as value, Category() as by]:
            heading = read_goal(" ".join(parse_heading(value.name).words))
            return replace(lead, weight=OBVIOUS) if any(map(heading.names_label, by.labels)) else lead
    return lead


def discount_if_explained(lead: Lead, findings: list[Lead], interest: Mapping[str, float]) -> Lead:
    """A gap or a curve that all but vanishes inside the groups of a stronger finding is that finding again."""
    match lead.method, lead.variables:
        case "compare_groups", [Number() as value, Category() as by] if interest[by.name] < _NAMED:
            rows = value.known & by.known
            codes = by.codes[rows]
        case "curve", [Number() as x, Number() as value]:
            rows = value.known & x.known
            codes = bands_of(x.values[rows])
        case _:
            return lead
    gaps = (each for each in findings if each.method == "compare_groups" and each.roles["value"] is value)
    stronger = sorted((gap for gap in gaps if gap.strength > lead.strength), key=lambda gap: -gap.strength)
    values = value.values[rows]
    alone = group_link(values, codes)
    for other in (gap.roles["by"] for gap in stronger[:_MAX_EXPLANATIONS]):
        if alone and isinstance(other, Category):
            groups = other.codes[rows] + 1
            rest = values - moments(values, groups, len(other.labels) + 1).mean[groups]
            inside = group_link(rest, codes)
            if not inside or inside.share * rest.std() < 0.4 * alone.share * values.std():
                return replace(lead, weight=lead.weight * _SECOND_HAND)
    return lead
