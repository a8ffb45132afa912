"""Calls for a part of a whole, and for the difference between two named groups."""

import re

from datamind.analysis.planning.drafting.conditions import take_flags
from datamind.analysis.planning.drafting.draft import Draft, F, is_amount
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import merged, named_values, take_grouping
from datamind.analysis.planning.drafting.measures import adds_up, missing_measure, take_statistics, unknown_words
from datamind.analysis.planning.drafting.periods import CHANGE, FALL
from datamind.analysis.planning.drafting.rankings import take_asked_group, take_order
from datamind.analysis.planning.plan import Call

_SHARE = r"percent(?:age)?s?|share|proportions?|fraction|rates?|how (?:often|likely)|likely|probability|chance|%"
_VERB = r"are|were|is|was|have|has|had|do|does|did|came|come|comes|went|go|use[sd]?|pay|paid|live[sd]?|[a-z]{3,}ed"


def take_share(draft: Draft) -> bool:
    asking = draft.find(_SHARE)
    if not asking or draft.find(rf"{CHANGE}|{FALL}|than"):
        return False
    group = take_asked_group(draft) or take_grouping(draft)
    take_flags(draft, keep={group.name} if group else set())
    if not draft.find(F):
        return _take_breakdown(draft, group.name if group else None)

    line = draft.lines(_SHARE)[0]
    asked = re.search(rf"(?<!\w)(?:{_SHARE})", line)
    assert asked
    # The part is the condition in "churn rate", or the first after the verb, or else the first after "share".
    rate = re.search(rf"({F}) rates?\b", line)
    after_verb = re.search(
        rf"\b(?:{_VERB})\b.*?({F}(?:(?: ,)?(?: and| or| but| ,)(?: [a-z]+){{0,2}} {F})*)", line[asked.end() :]
    )
    first = re.search(rf"({F}(?: (?:and|or) {F})*)", line[asked.end() :]) or re.search(rf".*({F})", line)
    if not (found := rate or after_verb or first):
        raise Uncovered("a share of no clear part")
    part = merged([draft.condition(symbol) for symbol in re.findall(F, found[1])])
    if " or " in found[1] and len(part) > 1:
        raise Uncovered("rows that meet either of two conditions")
    draft.rewrite(F, lambda match: "" if draft.condition(match[0]) in part or match[0] in found[1].split() else None)

    amounts = draft.columns_in(re.split(F, line[asked.end() :])[0], is_amount)
    columns: dict[str, str | list[str]] = {"column": amounts[0].name} if amounts and not rate else {}
    if not group and (named := named_values(draft)):
        columns["by"] = named.column
    columns |= {"by": group.name} if group else {}
    order = take_order(draft)
    as_fraction = draft.said("proportions?|fraction|probability") and not draft.said(r"percent\w*|%")
    answer = "group" if "by" in columns and order else "proportion" if as_fraction else "share_percent"
    call = Call(method="share", columns=columns, where=part, answer=answer)
    draft.calls.append(call.with_options(order="lowest" if order == "lowest" else None))
    draft.take(rf"{_SHARE}|total|number of|sum")
    return True


def _take_breakdown(draft: Draft, by: str | None) -> bool:
    """ "The share of each payment method"."""
    if not by or draft.columns_in(draft.text, is_amount) or unknown_words(draft):
        if draft.find("rates?") and not unknown_words(draft):
            return False
        raise missing_measure(draft) if draft.is_brief and unknown_words(draft) else Uncovered("this share")
    order = take_order(draft)
    answer = {"highest": "most_common", "lowest": "least_common", None: None}[order]
    draft.calls.append(Call(method="counts", columns={"column": by}, answer=answer))
    draft.take(_SHARE)
    return True


def take_difference(draft: Draft) -> bool:
    asks = (
        rf"{CHANGE}|{FALL}|differences?|gap|how (?:much|many)(?: times)?(?: [a-z]+)? (?:more|less|fewer)|ratio|times as"
    )
    named = named_values(draft) if draft.find(asks) and draft.is_brief else None
    if not named or len(named.values) != 2 or draft.find("which|highest|lowest|most"):
        return False
    statistics = take_statistics(draft)
    amounts = [each for each in draft.columns_in(draft.text, is_amount) if each.name != named.column]
    if len(amounts) > 1 or len(statistics) > 1:
        raise Uncovered("differences in several figures")
    if not amounts and not draft.find("how many|number of|count"):
        raise missing_measure(draft)
    default = "count" if not amounts else "sum" if adds_up(amounts[0]) else "mean"

    first, second = named.values
    in_percent = draft.find(r"percent\w*|%")
    falls = draft.find(FALL)
    if (
        draft.find(CHANGE) or (in_percent and falls) or (draft.find("less|fewer") and not in_percent)
    ) and not draft.find("ratio|times"):
        first, second = second, first
    answer = "gap" if draft.find("differences?|gap") and not draft.said("from") else "difference"
    if in_percent:
        answer = "drop_percent" if falls or draft.find("less|fewer") else "change_percent"
    answer = "ratio" if draft.find("ratio|times") else answer
    columns: dict[str, str | list[str]] = {"by": named.column}
    columns |= {"column": amounts[0].name} if amounts else {}
    options = {"first": first, "second": second, "statistic": statistics[0] if statistics else default}
    call = Call(method="difference", columns=columns, options={} if amounts else {"column": None}, answer=answer)
    draft.calls.append(call.with_options(**options))
    draft.take(rf"{asks}|percent\w*|%|more|less|than|how many|number of|count")
    return True
