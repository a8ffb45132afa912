"""Calls about the highest or lowest rows: "Who is the oldest?", "What does the largest house cost?"."""

from functools import partial

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.calls.asking import Order, take_how_many_of_the_top, take_order
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import is_amount, is_date
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, missing_measure, unknown_words
from datamind.analysis.planning.drafting.patterns import ORDER, C, Match, N
from datamind.analysis.planning.drafting.periods import date_column, period_column
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Rank
from datamind.datasets.profile import Column

_END = r"(?:highest|lowest|most|least|max\w*|min\w*)"


def take_extreme_row(draft: Draft) -> bool:
    between_the_ends = rf"(?:difference|gap|spread|range) between {_END}(?: {C})? and {_END} ({C})"
    draft.rewrite(between_the_ends, lambda match: f"range {match[1]}")
    if draft.is_brief and len(dates := draft.columns(is_date)) == 1:
        draft.rewrite(r"\A(?:on )?(?:what|which) date(?= was| did)", lambda _: "when")
        draft.apply(rf"(?:most recent|highest latest|(lowest) earliest) ({C})", partial(_at_one_end, date=dates[0]))
    if not draft.find(ORDER) or (draft.find("highest") and draft.find("lowest")):
        return False
    asked_noun = _asked_noun(draft)
    column, shown = _ranked_and_shown(draft)
    if draft.find(r"\Awhen"):
        shown = [date_column(draft, "when") if draft.columns(is_date) else period_column(draft, "year")]
    elif not shown and (asked_noun or draft.find(r"\Awho")):
        shown = [_namer(draft, asked_noun)]
    if not shown or (draft.find(ANY_STATISTIC) and draft.find(rf"{N} (?:{ORDER})|top {N}")):
        return _take_top_rows(draft, column)
    if draft.find(rf"mean|average|median|sum|total|{N}"):
        raise Uncovered("a statistic of the highest rows")
    order = take_order(draft) or "highest"
    take_flags(draft, keep={each.name for each in shown})
    draft.take("single")
    look_up(draft, column, order, shown)
    return True


def _at_one_end(draft: Draft, match: Match, date: Column) -> str | None:
    return (
        f"{match[2]} at {match[1] or 'highest'} {draft.symbol_for(date)}" if draft.column(match[2], is_amount) else None
    )


def look_up(draft: Draft, column: Column, order: Order, shown: list[Column]) -> None:
    draft.steps.append(Rank(column=column.name, count=1, order=order))
    draft.calls.append(Call.of("lookup", "value", columns=[*(each.name for each in shown), column.name]))
    draft.take("how (?:many|much)|number of")


def _asked_noun(draft: Draft) -> str | None:
    """The "house" of "which house". One that names neither a column nor the rows is an error."""
    which, unknown = draft.find(r"\A(?:(?:in|on|at|for) )?(?:which|what) ([a-z]+)"), unknown_words(draft)
    if which and which[1] in unknown:
        raise Unlinked(which[1], "group")
    if draft.find(r"(?:most|least) (?:common|frequent|popular)"):
        raise Unlinked(unknown[0], "group") if unknown else Uncovered("the commonest of what")
    return which[1] if which and (draft.is_row_word(which[1]) or not lexicon.is_known(which[1])) else None


def _ranked_and_shown(draft: Draft) -> tuple[Column, list[Column]]:
    ranked_by = draft.find(rf"(?:{ORDER}) ({C})")
    column = draft.column(ranked_by[1], lambda each: is_amount(each) or is_date(each)) if ranked_by else None
    others = [
        each
        for each in draft.columns_in(draft.text, at_least=2)
        if each != column and (each.name in draft.links.columns or (is_amount(each) and not draft.find(rf"per {C}")))
    ]
    if column:
        return column, others
    if len(others) == 1 and is_amount(others[0]):
        return others[0], []
    raise missing_measure(draft)


def _namer(draft: Draft, asked_noun: str | None) -> Column:
    """The column that says which row is which."""
    namers = draft.columns(lambda each: each.role in ("text", "identifier"))
    if not namers or (asked_noun and lexicon.singular(asked_noun) not in draft.row_words | lexicon.ROW_NOUNS):
        raise Unlinked(asked_noun or "who", "group")
    return min(namers, key=lambda each: "name" not in each.name.lower())


def _take_top_rows(draft: Draft, column: Column) -> bool:
    """Such as "the 5 highest prices". A statistic of them is left for the next stage."""
    if not (count := take_how_many_of_the_top(draft)):
        return False
    if draft.find(ANY_STATISTIC) and any(each != column for each in draft.columns_in(draft.text, is_amount, 0)):
        draft.rewrite(rf"({ORDER}) {C}", lambda match: match[1])  # It only picks the rows.
    draft.steps.append(Rank(column=column.name, count=count, order=take_order(draft) or "highest"))
    if not draft.find(ANY_STATISTIC):
        draft.calls.append(Call.of("lookup", "value", columns=[column.name]))
    return bool(draft.calls)
