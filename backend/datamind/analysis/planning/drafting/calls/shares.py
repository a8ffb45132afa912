"""Calls for a part of a whole."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.calls.asking import take_asked_group, take_order
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import merged
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import named_values, take_grouping
from datamind.analysis.planning.drafting.kinds import is_amount, is_flag
from datamind.analysis.planning.drafting.measures import missing_measure, unknown_words
from datamind.analysis.planning.drafting.patterns import MOVE, C, F, Match
from datamind.analysis.planning.drafting.units import UNIT
from datamind.analysis.planning.expressions import Cases, Col, Condition
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Filter
from datamind.datasets.profile import Column
from datamind.methods.words import count, noun

_MANY_GAPS = 0.05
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
_LIKELIER = (
    rf"\A(?:do|does|did|are|were)(?P<lead>(?: [a-z]+| {C}){{0,3}}) (?P<whom>{F}|{C})(?P<rest>(?: [a-z]+| {C}){{0,2}}) "
    rf"(?:(?:more|less) likely to(?: be| have| get)? (?P<likely>{F}|{C})|(?P<often>{F}|{C}) (?:more|less)(?: often)?)"
    rf"(?: than (?:(?P<other>{F})(?: [a-z]+| {C})?|others|(?:those |ones )?without))?\Z"
)


def take_share(draft: Draft) -> bool:
    _take_likelier(draft)
    if not draft.find(_SHARE) or draft.find(rf"{MOVE}|than|how often.* on average"):
        return False
    group = take_asked_group(draft) or take_grouping(draft)
    by = group.name if group else None
    draft.apply(rf"({F}(?: [a-z]+| {C})?) ({C})$", _as_a_verb)
    take_flags(draft, keep={by} if by else set())
    if not draft.find(F):
        return _take_breakdown(draft, by)

    line = draft.lines(_SHARE)[0] if draft.lines(_SHARE) else ""
    if not re.search(F, line) and len(merged(draft.conditions_in(draft.text))) == 1:
        line = draft.text.replace("\n", " ")  # Another sentence says which rows it means.
    following = re.split(rf"(?<!\w)(?:{_SHARE})", line, maxsplit=1)[-1]
    rate = re.search(rf"({F}) rates?\b", line)  # the churn rate
    part = _take_part(draft, rate[1] if rate else _written_part(line, following))
    _deal_with_gaps(draft, part)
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


def _take_likelier(draft: Draft) -> None:
    """ "Are smokers more likely to claim?" needs the rate of the others too."""
    if not (draft.is_brief and (match := draft.find(_LIKELIER))):
        return
    between = draft.spelled_out(match["lead"] + match["rest"]).split()
    if not all(draft.is_row_word(word) or word in lexicon.GRAMMAR | {"work"} for word in between):
        return
    whom, what = match["whom"], match["likely"] or match["often"]
    if re.fullmatch(F, what) or draft.column(what, is_flag):
        group = _against(draft, whom, match["other"]) if re.fullmatch(F, whom) else draft.column(whom, is_flag)
        draft.text = f"{what} rate by {draft.symbol_for(group)}" if group else draft.text


def _against(draft: Draft, whom: str, other: str | None) -> Column:
    """A column that sets these rows against the other ones, or else against the rest."""
    sides = [draft.condition(each) for each in (whom, other) if each]
    if pairs := draft.columns(
        lambda each: each.distinct == 2 and all(c.subject == Col(column=each.name) for c in sides)
    ):
        return pairs[0]
    if sides[0].subject != sides[-1].subject or sides[0].comparison in ("missing", "present"):
        raise Uncovered("a comparison of these rows with the others")
    cases = [(f"the group where {each.words()}", (each,)) for each in sides]
    rest = ("the rest", (Condition(subject=sides[0].subject, comparison="present"),))
    return draft.derive("side", Cases(cases=(*cases, rest)[:2]), "category")


def _as_a_verb(draft: Draft, match: Match) -> str | None:
    """In "what share of members churned", the members are the whole."""
    is_a_verb = draft.candidates(match[2], is_flag) and not draft.spelling(match[2]).endswith("s")
    return (
        f"{match[1]} have {match[2]}" if is_a_verb and not re.search(rf" (?:{_VERB}|not|and|or)$", match[1]) else None
    )


def _deal_with_gaps(draft: Draft, part: list[Condition]) -> None:
    """A rate is of the rows that say yes or no. A share is of all rows, unless the question leaves gaps out."""
    tested = {name for each in part if each.comparison not in ("missing", "present") for name in each.reads()}
    for column in draft.columns(lambda each: each.name in tested and each.nulls > 0):
        leaves_out = draft.skips_gaps or (is_flag(column) and draft.find("rates?|likely|probability|chance"))
        step = Filter(condition=Condition(subject=Col(column=column.name), comparison="present"))
        draft.steps += [step] if leaves_out and step not in draft.steps else []
        if column.nulls >= _MANY_GAPS * draft.profile.row_count and not draft.skips_gaps:
            fate = "were left out" if leaves_out else "count towards the whole, and not the part"
            draft.assume(f"The table's {count(column.nulls, 'row')} without a value for {noun(column.name)} {fate}.")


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
