"""Calls that name the highest or the lowest: a group, or a row."""

import re
from typing import Literal

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.conditions import take_flags
from datamind.analysis.planning.drafting.draft import C, Draft, F, N, anything, is_amount, is_date, is_label
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.groups import named_values, take_grouping
from datamind.analysis.planning.drafting.measures import (
    ANY_STATISTIC,
    adds_up,
    is_money,
    missing_measure,
    take_statistics,
    unknown_words,
)
from datamind.analysis.planning.drafting.periods import PERIOD, date_column, period_column
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Rank
from datamind.datasets.profile import Column

Order = Literal["highest", "lowest"]

_HIGH = r"highest|most(?! recent)|top|more|leads?|strongest|dominant|commonest"
_LOW = r"lowest|least|fewest|bottom|less|fewer|rarest|weakest"
ORDER = rf"{_HIGH}|{_LOW}"
_ASKING = r"which|what|identify|name|find|determine|show|list|give|tell me"
_PEOPLE = {"user", "owner", "customer", "employee", "person", "name", "agent", "author", "player"}
_KINDS = {"name", "type", "class", "kind", "category", "label", "group", "species", "variety"}
_AGGREGATES = ("sum", "mean", "median", "min", "max", "std", "range", "variance")


def take_order(draft: Draft) -> Order | None:
    high, low = draft.take(_HIGH), draft.take(_LOW)
    if high and low and all(match[0] in ("most", "more") for match in high) and high[0].end() + 1 >= low[0].start():
        return "lowest"  # "The most cheap"
    if high and low:
        raise Uncovered("both the highest and the lowest")
    return "highest" if high else "lowest" if low else None


def take_asked_group(draft: Draft) -> Column | None:
    """The column whose value is the answer: the "island" of "which island" and of "the most common island"."""
    if not draft.find(rf"{ORDER}|max(?:imum)?|min(?:imum)?|peak"):
        return None
    fill = rf"(?: (?:is|are|was|were|of|kind|type|one|me|top|bottom|{N}|{F}|[a-z]+(?= C\d+ (?:has|had|have|is|with))))*"
    group = rf"(?:(?P<column>{C})|(?P<period>{PERIOD})s?)"
    commonest = r"(?:most|least) (?:common|frequent|popular|used|often|frequently [a-z]+)"
    for pattern in (
        rf"(?P<keep>(?:{_ASKING}){fill}|(?:top|bottom) {N}) {group}",  # which of the islands; top 3 months
        rf"(?P<keep>{commonest}|highest|lowest) {group}",  # the most common island
        rf"(?P<keep>){group}(?=(?: [a-z()]+){{0,4}} (?:with|that has|having) (?:{ORDER}))",  # the island with most
    ):
        for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", draft.text.split("\n")[0]):
            is_counted = match["keep"].startswith(("most", "least"))
            if match["keep"] in ("highest", "lowest") and match["column"]:
                column = draft.column(match["column"], lambda each: each.type == "text")
            elif match["column"]:
                column = draft.column(match["column"], anything if is_counted else is_label)
            else:
                column = period_column(draft, match["period"])
            if column:
                draft.text = f"{draft.text[: match.start()]}{match['keep']}{draft.text[match.end() :]}".strip()
                return column
    return _implied_group(draft) if draft.is_brief else None


def _implied_group(draft: Draft) -> Column | None:
    """The column behind a bare "who" or "which", or behind a noun that the table has no name for."""
    asking = draft.find(r"(?P<who>who)|which(?: one)? (?P<noun>[a-z]+)")
    if not asking or draft.find(rf"{F} or {F}"):
        return None
    texts = [each for each in draft.profile.columns if each.type == "text" and each.role != "constant"]
    if asking["who"] or asking["noun"] in lexicon.GRAMMAR or asking["noun"].endswith("ed"):
        named = draft.columns_in(draft.text, lambda each: each in texts, at_least=0)
        people = [each for each in texts if each.personal or _PEOPLE & set(words_of(each.name))]
        found = named or (people if asking["who"] else [])
    else:
        found = sole_kind(draft)
        if not (found or draft.is_row_word(asking["noun"]) or asking["noun"] in ("column", "feature", "variable")):
            raise Unlinked(asking["noun"], "group")
        if found:
            draft.take(asking["noun"])
    return found[0] if len(found) == 1 else None


def sole_kind(draft: Draft) -> list[Column]:
    """A table's only category, if its name says no more than "kind"."""
    kinds = [each for each in draft.profile.columns if each.role == "category" and each.type == "text"]
    return kinds if len(kinds) == 1 and kinds[0].name.casefold() in _KINDS else []


def take_ranking(draft: Draft) -> bool:
    draft.rewrite("second by", lambda _: "second most by")
    group = take_asked_group(draft)
    if group is None and draft.find(ORDER):
        if named := named_values(draft):
            group = Column.model_validate(
                {"name": named.column, "type": "text", "role": "category", "nulls": 0, "distinct": 2}
            )
        elif not draft.is_brief:
            return bool(draft.find(r"\A(?:when|who)")) and _take_row(draft)
        else:
            group = take_grouping(draft) if draft.find(r"rank\w*|top|bottom") else None
            return _take_row(draft) if group is None else _rank(draft, group)
    return _rank(draft, group) if group else False


def _rank(draft: Draft, group: Column) -> bool:
    take_flags(draft, keep={group.name} | _averaged_flags(draft))
    # "The species of the lightest bird" is about one row.
    one = draft.find(rf"(?:{ORDER}) {C} ([a-z]+|{C})")
    word = draft.mention(one[1]).text if one and one[1][0] == "C" else one[1] if one else ""
    is_one_row = (
        bool(word) and draft.is_row_word(word) and word == lexicon.singular(word) and not draft.find("mean|average")
    )
    is_second = draft.take(rf"second(?= (?:{ORDER}))")
    top = draft.take(rf"(?<=top ){N}|(?<=bottom ){N}|(?<=which ){N}|{N}(?= (?:{ORDER}))")
    order = take_order(draft)
    statistics = take_statistics(draft)
    if order is None:
        extreme = next(each for each in statistics if each in ("max", "min"))
        order = "highest" if extreme == "max" else "lowest"
        statistics = [each for each in statistics if each != extreme] or statistics
    amounts = [each for each in draft.columns_in(draft.text, is_amount) if each.name != group.name]
    counted = [each for each in draft.columns_in(draft.text, is_label, at_least=0) if each.name != group.name]
    if len(amounts) > 1 or len(statistics) > 1 or not set(statistics) <= set(_AGGREGATES):
        raise Uncovered("a ranking by several figures")

    columns: dict[str, str | list[str]] = {"by": group.name}
    if amounts:
        column = amounts[0]
        names_one_row = is_one_row or (group.role != "date" and group.distinct > 0.9 * draft.profile.row_count)
        single = draft.take(r"single|ever|on record|individual") or names_one_row or is_date(group)
        extreme = "max" if order == "highest" else "min"
        is_summed = adds_up(column) or (
            draft.said(rf"most {C}|most$") and column.role == "measure" and is_money(column)
        )
        is_summed = is_summed and not (names_one_row or draft.said("single|individual"))
        default = "sum" if is_summed else extreme if single else "mean"
        statistic = statistics[0] if statistics else default
        if names_one_row and not (top or is_second) and (not statistics or statistic in ("sum", extreme)):
            return _look_up(draft, column, order, [group])
        columns["column"] = draft.as_number(column)
    elif set(statistics) - {"sum"} or (draft.is_brief and _unknown_amount(draft)):
        raise missing_measure(draft)
    elif counted:
        statistic, columns["column"] = "distinct", counted[0].name
    else:
        statistic = "count"
    count = int(draft.number(top[0][0])) if top else None
    answer = "second_group" if is_second else "top_groups" if count and count > 1 else "group"
    call = Call(method="aggregate", columns=columns, answer=answer)
    draft.calls.append(call.with_options(statistic=statistic, order=order, top=count, min_rows=draft.least_size))
    draft.least_size = None
    draft.take(r"how (?:many|much)|number of|count|rank\w*|distinct|unique|different|than")
    return True


def _averaged_flags(draft: Draft) -> set[str]:
    averaged = re.findall(rf"\b(?:mean|average) ({C})", draft.text)
    return {column.name for symbol in averaged for column in draft.candidates(symbol)}


def _unknown_amount(draft: Draft) -> bool:
    """ "The highest rating" of a table without ratings must not become "the most rows"."""
    ranked_by = re.search(r"\b(?:highest|lowest|more|less) ([a-z]+)", draft.original)
    word = ranked_by[1] if ranked_by else ""
    counted = re.search(r"\b(?:highest|lowest|more|less|most|least|fewest)(?: number of)? ([a-z]+)", draft.original)
    is_unknown = counted is not None and counted[1] in unknown_words(draft)
    return is_unknown or word in lexicon.DIMENSIONS or word in ("score", "rate", "value", "amount")


def _take_row(draft: Draft) -> bool:
    """ "Who is the oldest?", "When was it hottest?", or "What does the largest house cost?"."""
    ends = rf"(?:highest|lowest|max\w*|min\w*)(?: {C})? and (?:highest|lowest|max\w*|min\w*) ({C})"
    draft.rewrite(rf"(?:difference|gap|spread|range) between {ends}", lambda match: f"range {match[1]}")
    if not draft.find(ORDER) or (draft.find("highest") and draft.find("lowest")):
        return False
    ranked_by = draft.find(rf"(?:{ORDER}) ({C})")
    column = draft.column(ranked_by[1], lambda each: is_amount(each) or is_date(each)) if ranked_by else None
    which = draft.find(r"\A(?:(?:in|on|at|for) )?(?:which|what) ([a-z]+)")
    which = which if which and (draft.is_row_word(which[1]) or not lexicon.is_known(which[1])) else None
    if which and which[1] in unknown_words(draft):
        raise Unlinked(which[1], "group")
    if draft.find(r"(?:most|least) (?:common|frequent|popular)"):
        raise Unlinked(unknown_words(draft)[0], "group") if unknown_words(draft) else Uncovered("the commonest of what")
    others = [each for each in draft.columns_in(draft.text, at_least=2) if each != column]
    others = [
        each for each in others if each.name in draft.links.columns or (is_amount(each) and not draft.find(rf"per {C}"))
    ]
    if column is None and len(others) == 1 and is_amount(others[0]):
        column, others = others[0], []
    if column is None:
        raise missing_measure(draft)
    if draft.find(r"\Awhen"):
        others = (
            [date_column(draft, "when")] if any(map(is_date, draft.profile.columns)) else [period_column(draft, "year")]
        )
    elif (which or draft.find(r"\Awho")) and not others:
        namers = [each for each in draft.profile.columns if each.role in ("text", "identifier")]
        others = sorted(namers, key=lambda each: "name" not in each.name.lower())[:1]
        is_row = not which or lexicon.singular(which[1]) in draft.row_words | lexicon.ROW_NOUNS
        if not others or not is_row:
            raise Unlinked(which[1] if which else "who", "group")
    if not others:
        top = draft.take(rf"{N}(?= (?:{ORDER}))|(?<=top ){N}|(?<=bottom ){N}")
        if not top:
            return False
        order = take_order(draft) or "highest"
        draft.steps.append(Rank(column=column.name, count=int(draft.number(top[0][0])), order=order))
        if not draft.find(ANY_STATISTIC):
            draft.calls.append(Call(method="lookup", columns={"columns": [column.name]}, answer="value"))
        return bool(draft.calls)
    if draft.find(rf"mean|average|median|sum|total|{N}"):
        raise Uncovered("a statistic of the highest rows")
    order = take_order(draft) or "highest"
    take_flags(draft, keep={each.name for each in others})
    return _look_up(draft, column, order, others)


def _look_up(draft: Draft, column: Column, order: Order, shown: list[Column]) -> bool:
    draft.steps.append(Rank(column=column.name, count=1, order=order))
    names = [*(each.name for each in shown), column.name]
    draft.calls.append(Call(method="lookup", columns={"columns": names}, answer="value"))
    draft.take("how (?:many|much)|number of")
    return True
