"""A call for one total over another: a margin, or costs as a percentage of sales."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.calls.asking import take_asked_group, take_how_many_of_the_top, take_order
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import named_values, take_grouping
from datamind.analysis.planning.drafting.kinds import SALES, adds_up, is_called, is_outlay, is_quantity, plainly_called
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, STATISTICS
from datamind.analysis.planning.drafting.patterns import (
    CORRELATION,
    COUNT,
    ORDER,
    OUTLIERS,
    RELATION,
    SIGN,
    C,
    Match,
    N,
    after,
    before,
    either,
)
from datamind.analysis.planning.plan import Call
from datamind.datasets.profile import Column

_TOTAL = r"(?:total of|sum of|total)"
_ABOVE, _BELOW = (rf"(?P<{name}_total>{_TOTAL} )?(?P<{name}>{C})" for name in ("above", "below"))
_PERCENT = r"(?:percent(?:age)?|%|share)"
_PHRASES = (
    rf"{_ABOVE} as (?:{_PERCENT}|proportion|fraction) of {_BELOW}",
    rf"ratio (?:of|between) {_ABOVE} (?:to|and|over) {_BELOW}",
    rf"{_ABOVE} to {_BELOW} ratio",
    rf"{_ABOVE} (?:divided by|/) {_BELOW}(?! [-+*/] )",
)
# These need a ratio for each row, which is a formula.
_OF_ROWS = either(
    *(pattern for name, pattern in STATISTICS.items() if name != "sum"),
    *(CORRELATION, RELATION, OUTLIERS, COUNT),
    r"distribut\w+|normal\w*|percentiles?|predict\w*|differs?|rows?|new|[-+*]",
)
_IDLE = {
    "overall",
    "whole",
    "total",
    "show",
    "give",
    "list",
    "calculate",
    "compute",
    "find",
    "plot",
    "chart",
    "compare",
}


def take_ratio_terms(draft: Draft) -> None:
    """Before the formulas, which would divide row by row."""
    if draft.is_brief and not draft.find(ANY_STATISTIC):
        draft.apply(
            rf"how many (?P<above>{C})(?: are| were| there| do| we| have)* per (?P<below>{C})", _so_many_for_each
        )
    names_no_group = draft.find(ORDER) and not draft.find("which|who|by|top|bottom")
    if not draft.is_brief or draft.find(_OF_ROWS) or names_no_group:
        return
    draft.apply(rf"(?:(?:{C}|profit) )?(?:{C}|margins?)", _margin)
    for pattern in _PHRASES:
        draft.apply(pattern, _written)


def take_ratio(draft: Draft) -> bool:
    if not draft.ratio:
        return False
    group = take_asked_group(draft) or take_grouping(draft)
    by = group.name if group else named.column if (named := named_values(draft)) else None
    take_flags(draft, keep={by} if by else set())
    top, order = (take_how_many_of_the_top(draft), take_order(draft)) if by else (None, None)
    percent = draft.take(rf"(?:as|in) {_PERCENT}")
    if by and draft.conditions:
        draft.take("for year")  # What is left of "by year since 2020".
    for word in re.findall(r"\b[a-z]+\b", draft.text):
        if word not in lexicon.GRAMMAR | lexicon.PREPOSITIONS | _IDLE and not draft.is_row_word(word):
            raise Uncovered(f'"{word}" beside a ratio of totals')
    if others := [each for each in draft.columns_in(draft.text, is_quantity, at_least=0) if each.name != by]:
        raise Uncovered(f"{others[0].name} beside a ratio of totals")
    answer = "value" if not by else "top_groups" if top and top > 1 else "group" if order else None
    call = draft.ratio.but(columns=draft.ratio.columns | ({"by": by} if by else {}), answer=answer)
    draft.calls.append(call.with_options(percent=bool(percent) or None, order=order, top=top))
    return True


def _margin(draft: Draft, match: Match) -> str | None:
    """A table's own margin, or one that the user has defined, is a column like any other."""
    is_a_margin = re.fullmatch(r"(?:profit )?margins?", draft.spelled_out(match[0]).casefold())
    if not is_a_margin or draft.columns(lambda column: is_called(column, ("margin", "margins"))):
        return None
    profits, sales = (plainly_called(draft.profile.columns, names) for names in (("profit", "profits"), SALES))
    if len(profits) != 1 or len(sales) != 1 or profits == sales:
        raise Uncovered("a margin, which needs one column of profit and one of sales")
    draft.assume(f"The margin was taken to be total {profits[0].name} as a percentage of total {sales[0].name}.")
    return _keep(draft, match, profits[0], sales[0], percent=True)


def _written(draft: Draft, match: Match) -> str | None:
    above, below = draft.column(match["above"], is_quantity), draft.column(match["below"], is_quantity)
    if not above or not below or above == below:
        return None
    are_totals = match["above_total"] and match["below_total"]
    if not (are_totals or all(adds_up(each) or is_outlay(each) for each in (above, below))):
        return None
    if re.search(r"/ $", before(match)) or re.match(r" divided by", after(match)):
        return None
    return _keep(draft, match, above, below, percent=bool(re.search(rf" as {_PERCENT} ", match[0])))


def _so_many_for_each(draft: Draft, match: Match) -> str | None:
    above, below = (draft.column(match[side], is_measure) for side in ("above", "below"))
    return _keep(draft, match, above, below, percent=False) if above and below and above != below else None


def _keep(draft: Draft, match: Match, above: Column, below: Column, percent: bool) -> str:
    if draft.ratio:
        raise Uncovered("two ratios of totals")
    if re.match(rf"(?: is| are| of)? (?:(?:{SIGN}|above|below|over|under|between) )?{N}", after(match)):
        raise Uncovered("a condition on a ratio of totals")
    draft.ratio = Call.of("ratio", numerator=above.name, denominator=below.name).with_options(percent=percent or None)
    return "R"
