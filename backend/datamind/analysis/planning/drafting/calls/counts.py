"""Calls that answer "how many": rows, or different values."""

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.calls.asking import sole_kind
from datamind.analysis.planning.drafting.draft import NEARLY_ALL, Draft
from datamind.analysis.planning.drafting.filters import EITHER_OF_TWO, merged, values_of
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import (
    adds_up,
    anything,
    is_amount,
    is_date,
    is_key_for,
    is_label,
    is_quantity,
    is_text,
)
from datamind.analysis.planning.drafting.measures import missing_measure
from datamind.analysis.planning.drafting.patterns import COUNT, DISTINCT, C, F, Match
from datamind.analysis.planning.drafting.periods import whole_periods
from datamind.analysis.planning.drafting.things import repeated_key
from datamind.analysis.planning.expressions import Col, Condition, Const
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Group
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_COUNTED = (
    rf"(?:{COUNT})(?P<distinct>(?: (?:{DISTINCT}))*)(?: {F})*"  # how many different female
    rf"(?: (?:values|of|in|are|there))*(?: (?P<what>{C}|[a-z]+))?"  # species
)
# A table with more rows than this for each date does not have one row for a day.
_MAX_ROWS_A_DAY = 4


def counted_amount(draft: Draft, statistics: list[str]) -> Column | None:
    """The column of "how many items", whose values are counts already."""
    counted = draft.find(_COUNTED)
    if not counted or not (counted["what"] or "").startswith("C") or (counted["distinct"] and not statistics):
        return None
    amount = draft.column(counted["what"], is_quantity)
    if not amount or draft.mention(counted["what"]).firm:
        return amount
    return amount if adds_up(amount) and not _stands_for_rows(draft, counted["what"]) else None


def take_count(draft: Draft, statistics: list[str], by: Column | None, by_name: str | None) -> bool:
    if not (counted := draft.find(_COUNTED)):
        return False
    if set(statistics) - {"sum"}:
        return bool(by and statistics == ["mean"] and _take_mean_size(draft, by, counted["what"] or ""))
    kind = _counted_kind(draft, counted)
    conditions = merged(draft.conditions_in(draft.text))
    if kind and draft.least_size:
        _count_large_groups(draft, kind, draft.least_size)
    elif kind and not (kind.distinct == draft.profile.row_count and conditions):
        others = draft.columns_in(draft.text, is_label, at_least=0) if counted["distinct"] else []
        columns = list(dict.fromkeys(each.name for each in [kind, *others]))
        call = Call.of("describe", None if by else "distinct", columns=columns, by=by.name if by else None)
        draft.calls.append(call.with_options(statistics=["distinct"]))
    else:
        _require_rows_to_be(draft, counted["what"] or "", bool(by or conditions))
        _count_rows(draft, conditions, by_name if by or not draft.find("or|either|S") else None)
    draft.take(rf"S|{COUNT}|{DISTINCT}")
    return True


def has_a_row_a_day(draft: Draft) -> bool:
    dates = draft.columns(lambda column: column.type == "date")
    # One city's rows of a table with a row for each city and day.
    picked = {name for each in draft.conditions if len(values_of(each)) == 1 for name in each.reads()}
    sizes = [column.distinct for column in draft.columns(lambda each: each.name in picked and is_text(each))]
    if any(NEARLY_ALL < draft.profile.row_count / (date.distinct * size) <= 1 for date in dates for size in sizes):
        return True
    return any(column.distinct * _MAX_ROWS_A_DAY > draft.profile.row_count for column in dates)


def _take_mean_size(draft: Draft, by: Column, what: str) -> bool:
    """Such as "the average number of orders per day"."""
    if draft.columns_in(draft.text, is_amount, at_least=0):
        return False
    sizes = Group(by=whole_periods(draft, by), name=f"rows per {noun(by.name)}")
    if key := repeated_key(draft, what):
        name = f"{draft.spelling(what)} per {noun(by.name)}"
        sizes = Group(by=sizes.by, name=name, column=key.name, statistic="nunique")
    draft.steps.append(sizes)
    draft.calls.append(Call.of("describe", "mean", columns=[sizes.name]).with_options(statistics=["mean"]))
    draft.take(rf"S|{COUNT}")
    return True


def _counted_kind(draft: Draft, counted: Match) -> Column | None:
    """The column whose different values are counted, if the rows are not."""
    what = counted["what"] or ""
    if what.startswith("C") and not _stands_for_rows(draft, what):
        is_firm = draft.mention(what).firm or counted["distinct"]
        return draft.column(what, anything if is_firm else lambda each: is_key_for(each, draft.spelling(what)))
    if not draft.find(DISTINCT):
        return None
    kinds = draft.columns_in(draft.text, at_least=0) or draft.columns_in(draft.text, is_label) or sole_kind(draft)
    if not kinds:
        raise missing_measure(draft)
    return kinds[0]


def _stands_for_rows(draft: Draft, symbol: str) -> bool:
    """Nobody counts in decimals, so "how many sales" are rows even where Sales is a column."""
    amount = draft.column(symbol, is_quantity)
    is_a_thing = lexicon.singular(draft.spelling(symbol).lower()) in lexicon.THINGS
    return amount is not None and amount.type == "decimal" and is_a_thing


def _require_rows_to_be(draft: Draft, what: str, is_restricted: bool) -> None:
    if what in ("columns", "variables", "fields"):
        raise Uncovered("the number of columns")
    times = draft.columns(lambda column: is_date(column) or column.name.casefold() == "day")
    is_a_row = is_restricted and (has_a_row_a_day(draft) or not times)
    if what in ("weeks", "months", "years") or (what == "days" and not is_a_row):
        raise Uncovered(f"a number of {what}")


def _count_large_groups(draft: Draft, kind: Column, least_size: int) -> None:
    draft.steps.append(Group(by=(kind.name,), name="rows"))
    large = Condition(subject=Col(column="rows"), comparison=">=", target=Const(value=least_size))
    draft.calls.append(Call(method="share", where=[large], answer="count"))
    draft.least_size = None


def _count_rows(draft: Draft, conditions: list[Condition], by: str | None) -> None:
    if by:
        draft.calls.append(Call.of("counts", column=by))
    elif len(conditions) == 1 or (conditions and not draft.find(EITHER_OF_TWO)):
        # As a share, so that the answer also says of how many.
        draft.calls.append(Call(method="share", where=conditions, answer="count"))
        draft.take(F)
    else:
        draft.calls.append(Call(method="aggregate", options={"statistic": "count"}, answer="value"))
