"""A call that names the highest or the lowest group."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.calls.asking import (
    Order,
    take_asked_group,
    take_how_many_of_the_top,
    take_order,
)
from datamind.analysis.planning.drafting.calls.extremes import look_up, take_extreme_row
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import named_values, take_grouping
from datamind.analysis.planning.drafting.kinds import adds_up, is_amount, is_date, is_label, is_money, new_column
from datamind.analysis.planning.drafting.measures import missing_measure, take_statistics, unknown_words
from datamind.analysis.planning.drafting.patterns import ORDER, C, F
from datamind.analysis.planning.drafting.things import repeated_key
from datamind.analysis.planning.plan import Call
from datamind.datasets.profile import Column

_AGGREGATES = {"sum", "mean", "median", "min", "max", "std", "range", "variance"}
_PLACES = {"second": 2, "third": 3, "fourth": 4, "fifth": 5}
_EXTREMES: dict[Order, str] = {"highest": "max", "lowest": "min"}


def take_ranking(draft: Draft) -> bool:
    draft.rewrite(rf"({'|'.join(_PLACES)}) by", lambda match: f"{match[1]} most by")
    group = take_asked_group(draft)
    if not group and not draft.find(ORDER):
        return False
    if not group and (named := named_values(draft)):  # "Are males or females heavier?"
        group = new_column(named.column, "category")
        draft.take("than")
    if not group and draft.is_brief and draft.find(r"rank\w*|top|bottom"):
        group = take_grouping(draft)
    if not group:
        return bool(draft.is_brief or draft.find(r"\A(?:when|who)")) and take_extreme_row(draft)
    _rank(draft, group)
    return True


def _rank(draft: Draft, group: Column) -> None:
    averaged = draft.names_in(" ".join(re.findall(rf"\b(?:mean|average) ({C})", draft.text)))
    take_flags(draft, keep={group.name, *averaged})
    is_one_row = _is_about_one_row(draft, group)
    places = [_PLACES[each[0]] for each in draft.take(rf"(?:{'|'.join(_PLACES)})(?= (?:{ORDER}))")]
    top = places[0] if places else take_how_many_of_the_top(draft)
    order, asked = _take_order_and_statistic(draft)
    amounts = [each for each in draft.columns_in(draft.text, is_amount) if each.name != group.name]
    if len(amounts) > 1:
        raise Uncovered("a ranking by several figures")

    if amounts and is_one_row and not top and asked in (None, "sum", _EXTREMES[order]):
        draft.take(r"single|ever|on record|individual")
        look_up(draft, amounts[0], order, [group])
        return
    if amounts:
        implied = _take_implied_statistic(draft, amounts[0], group, order, is_one_row)
        statistic, column = asked or implied, draft.as_number(amounts[0])
    else:
        statistic, column = _counting(draft, group, asked)
    answer = "last_of_top" if places else "top_groups" if top and top > 1 else "group"
    call = Call.of("aggregate", answer, by=group.name, column=column or None)
    draft.calls.append(call.with_options(statistic=statistic, order=order, top=top, min_rows=draft.least_size))
    draft.least_size = None
    draft.take(rf"how (?:many|much)|number of|count|rank\w*|distinct|unique|different|than(?! {F})")


def _is_about_one_row(draft: Draft, group: Column) -> bool:
    """As "the species of the lightest bird" is, and any question about a column with one value for each row."""
    one = draft.find(rf"(?:{ORDER}) {C} ([a-z]+|{C})")
    word = draft.spelling(one[1]) if one else ""
    is_singular = draft.is_row_word(word) and word == lexicon.singular(word) and not draft.find("mean|average")
    return is_singular or (group.role != "date" and draft.names_rows(group))


def _take_order_and_statistic(draft: Draft) -> tuple[Order, str | None]:
    order, statistics = take_order(draft), take_statistics(draft)
    if order is None:
        # In "the maximum average price", the maximum is the order.
        order = "highest" if "max" in statistics else "lowest"
        statistics = [each for each in statistics if each != _EXTREMES[order]] or statistics
    if len(statistics) > 1 or not set(statistics) <= _AGGREGATES:
        raise Uncovered("a ranking by several figures")
    return order, statistics[0] if statistics else None


def _take_implied_statistic(draft: Draft, column: Column, group: Column, order: Order, is_one_row: bool) -> str:
    """The most sales are a total, the hottest day is an extreme, and the heaviest species is an average."""
    is_single = draft.take(r"single|ever|on record|individual") or is_one_row or is_date(group)
    is_spent = draft.said(rf"most(?: in| on)? {C}|most$") and is_measure(column) and is_money(column)
    most = re.search(rf"\b(?:most|fewest) ({C})", draft.original)
    is_counted = most is not None and column.type == "integer" and draft.spelling(most[1]).endswith("s")
    if (adds_up(column) or is_spent or is_counted) and not (is_one_row or draft.said("single|individual")):
        return "sum"
    return _EXTREMES[order] if is_single else "mean"


def _counting(draft: Draft, group: Column, asked: str | None) -> tuple[str, str]:
    """The statistic and its column, where no amount is named: "the most species", or just "the most"."""
    if asked not in (None, "sum") or (draft.is_brief and _names_an_unknown_amount(draft)):
        raise missing_measure(draft)
    counted = [each for each in draft.columns_in(draft.text, is_label, at_least=0) if each.name != group.name]
    keys = (repeated_key(draft, symbol) for symbol in re.findall(C, draft.text))
    counted = counted or [key for key in keys if key and key != group]
    if counted:
        return "distinct", counted[0].name
    # Nearly every name has one row, so nobody asks which has the most.
    if draft.names_rows(group) and not draft.said(r"common\w*|often|frequent\w*|appears?|rows|records|times"):
        raise missing_measure(draft)
    return "count", ""


def _names_an_unknown_amount(draft: Draft) -> bool:
    """In a table without ratings, "the highest rating" must not become "the most rows"."""
    measured = re.search(r"\b(?:highest|lowest|more|less)((?: (?!number|count|of\b)[a-z]+){1,3})", draft.original)
    counted = re.search(r"\b(?:highest|lowest|more|less|most|least|fewest)(?: number of)? ([a-z]+)", draft.original)
    if measured and set(measured[1].split()) & (lexicon.DIMENSIONS - {"date"} | {"score", "rate", "value", "amount"}):
        return True
    if draft.said(r"(?:highest|lowest) (?!selling)(?:paid|[a-z]{3,}(?:ed|ing))"):
        return True
    # "Home runs" are no homes.
    for thing, head in re.findall(r"\b(?:most|fewest) ([a-z]+) ([a-z]+s)\b", draft.original):
        if thing in lexicon.THINGS and not (draft.is_row_word(head) or head in lexicon.GRAMMAR):
            return True
    return counted is not None and counted[1] in unknown_words(draft)
