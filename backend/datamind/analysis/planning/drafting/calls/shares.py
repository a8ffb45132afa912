"""Calls for a part of a whole."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.calls.asking import take_asked_group, take_order
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import merged
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import named_values, take_grouping
from datamind.analysis.planning.drafting.kinds import is_amount
from datamind.analysis.planning.drafting.measures import missing_measure, unknown_words
from datamind.analysis.planning.drafting.patterns import MOVE, C, F
from datamind.analysis.planning.drafting.units import UNIT
from datamind.analysis.planning.expressions import Col, Condition
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Filter

_SHARE = r"percent(?:age)?s?|share|proportions?|fraction|rates?|how (?:often|likely)|likely|probability|chance|%"
_VERB = r"are|were|is|was|have|has|had|do|does|did|came|come|comes|went|go|use[sd]?|pay|paid|live[sd]?|[a-z]{3,}ed"
_LIST = rf"{F}(?:(?: ,)?(?: and| or| but| ,)(?: [a-z]+){{0,2}} {F})*"
# A clause that says which rows make up the whole: "customers *who have a partner*".
_RELATIVE_CLAUSE = rf"\b(?:who|that|which)(?: [a-z]+){{0,3}} {_LIST}(?=.*{F})"
# Where the part stands in what follows the word "share". The first that fits is taken.
_PARTS = (
    rf"\b(?:{_VERB})\b.*?({_LIST})",  # of Gentoos are female
    rf"{F}(?: [a-z]+| {C})? (?:{'|'.join(sorted(lexicon.VERBS))})s?\b.*?({_LIST})",  # of the Leeds office works late
    rf"\b(?:on|in|from|at|with) {F}(?: and {F})* ({_LIST})(?: {UNIT})?$",  # on Dream weigh over 5 kg
    rf"({F}(?: (?:and|or) {F})*)",  # of females among Gentoos
)


def take_share(draft: Draft) -> bool:
    if not draft.find(_SHARE) or draft.find(rf"{MOVE}|than|how often.* on average"):
        return False
    group = take_asked_group(draft) or take_grouping(draft)
    by = group.name if group else None
    take_flags(draft, keep={by} if by else set())
    if not draft.find(F):
        return _take_breakdown(draft, by)

    line = draft.lines(_SHARE)[0] if draft.lines(_SHARE) else ""
    if not re.search(F, line) and len(merged(draft.conditions_in(draft.text))) == 1:
        line = draft.text.replace("\n", " ")  # Another sentence says which rows it means.
    following = re.split(rf"(?<!\w)(?:{_SHARE})", line, maxsplit=1)[-1]
    rate = re.search(rf"({F}) rates?\b", line)  # the churn rate
    part = _take_part(draft, rate[1] if rate else _written_part(line, following))
    if draft.skips_gaps:
        _leave_out_gaps(draft, part)
    # "The share of revenue from members" weighs each row by its revenue.
    amounts = [] if rate else draft.columns_in(re.split(F, following)[0], is_amount)
    if not by and (named := named_values(draft)):
        by = named.column
    order = take_order(draft)
    as_fraction = draft.said("proportions?|fraction|probability") and not draft.said(r"percent\w*|%")
    overall = "proportion" if as_fraction else "share_percent"
    answer = overall if not by else "group" if order else None
    call = Call.of("share", answer, column=amounts[0].name if amounts else None, by=by).but(where=part)
    draft.calls.append(call.with_options(order="lowest" if order == "lowest" else None))
    draft.take(rf"{_SHARE}|total|number of|sum")
    return True


def _leave_out_gaps(draft: Draft, part: list[Condition]) -> None:
    tested = {name for each in part if each.comparison not in ("missing", "present") for name in each.reads()}
    for column in draft.columns(lambda each: each.name in tested and each.nulls > 0):
        step = Filter(condition=Condition(subject=Col(column=column.name), comparison="present"))
        draft.steps += [] if step in draft.steps else [step]


def _written_part(line: str, following: str) -> str:
    following = re.sub(rf"({F}.*) (?:when|while|if)\b.*", r"\1", re.sub(_RELATIVE_CLAUSE, "", following))
    for pattern in _PARTS:
        if found := re.search(pattern, following):
            return found[1]
    if not (earlier := re.findall(F, line)):
        raise Uncovered("a share of no clear part")
    return str(earlier[-1])


def _take_part(draft: Draft, written: str) -> list[Condition]:
    part = merged(draft.conditions_in(written))
    if " or " in written and len(part) > 1:
        raise Uncovered("rows that meet either of two conditions")
    draft.rewrite(F, lambda match: "" if draft.condition(match[0]) in part or match[0] in written.split() else None)
    return part


def _take_breakdown(draft: Draft, by: str | None) -> bool:
    """Such as "the share of each payment method"."""
    unknown = unknown_words(draft)
    if not by or unknown or draft.columns_in(draft.text, is_amount):
        if draft.find("rates?") and not unknown:
            return False
        raise missing_measure(draft) if draft.is_brief and unknown else Uncovered("this share")
    answer = {"highest": "most_common", "lowest": "least_common", None: None}[take_order(draft)]
    draft.calls.append(Call.of("counts", answer, column=by))
    draft.take(_SHARE)
    return True
