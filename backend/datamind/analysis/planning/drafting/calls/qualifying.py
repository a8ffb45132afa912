"""Calls about the groups whose total or mean passes a bound: "How many teams scored over 200 in total?"."""

import re

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import is_band
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_amount, is_label
from datamind.analysis.planning.drafting.patterns import COUNT, C, F, Match, either
from datamind.analysis.planning.expressions import Col, Const
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Group
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_BOUNDS = (
    # have an average price above 5
    rf"(?:ha[sd]|have|having|with|whose|where)(?: [CN]\d+)? (?P<statistic>mean|average|median|sum|total|highest|lowest)"
    rf"(?: of)?(?: {C})? (?P<bound>{F})",
    # sold over 200 items in total
    rf"(?<=\d )(?:[a-z]+ )?(?P<bound>{F})(?: [a-z]+)? (?:in |on )?(?P<statistic>total|altogether|combined|average)$",
)
_ASKED = rf"\A(?:(?:in|on|for|what is) )?(?P<asking>{either(COUNT, 'which|what|list')}) (?P<group>{C})"
_STATISTICS = {"mean": "mean", "average": "mean", "sum": "sum", "total": "sum", "altogether": "sum", "combined": "sum"}


def take_qualifying_groups(draft: Draft) -> bool:
    leading, trailing = (_bound(draft, pattern) for pattern in _BOUNDS)
    asked = draft.find(_ASKED) if draft.is_brief else None
    group = draft.column(asked["group"], is_label) if asked else None
    found = leading or trailing
    if not (asked and group and found and found[0]["statistic"] in _STATISTICS):
        if leading:
            raise Uncovered(f"a condition on the {leading[0]['statistic']} of each group")
        return False

    bound, measure = found
    statistic = _STATISTICS[bound["statistic"]]
    name = f"{statistic} of {noun(measure.name)}"
    draft.steps.append(
        Group.model_validate({"by": [group.name], "name": name, "column": measure.name, "statistic": statistic})
    )
    ends = [each for each in draft.conditions_in(draft.text) if each.subject == Col(column=measure.name)]
    if len(ends) > 1 and not (len(ends) == 2 and is_band(*ends)):
        raise Uncovered("bounds on both the rows and the groups")
    passing = [each.model_copy(update={"subject": Col(column=name)}) for each in ends]
    if re.fullmatch(COUNT, asked["asking"]):
        draft.calls.append(Call(method="share", where=passing, answer="count"))
    else:
        draft.calls.append(Call.of("lookup", "value", columns=[group.name, name]).but(rows=passing))
    draft.take(either(re.escape(bound[0]), COUNT))
    draft.rewrite(F, lambda match: "" if draft.condition(match[0]) in ends else None)
    return True


def _bound(draft: Draft, pattern: str) -> tuple[Match, Column] | None:
    """The phrase and its column, if it holds an amount against a figure."""
    if not (match := draft.find(pattern)):
        return None
    condition = draft.condition(match["bound"])
    measures = draft.columns(lambda column: is_amount(column) and condition.subject == Col(column=column.name))
    is_a_bound = condition.comparison[0] in "<>" and isinstance(condition.target, Const)
    return (match, measures[0]) if measures and is_a_bound else None
