"""Calls for plain figures: statistics, counts, single cells, and the overview of a column."""

import math
import re

from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.calls.asking import take_order
from datamind.analysis.planning.drafting.calls.counts import counted_amount, take_count
from datamind.analysis.planning.drafting.calls.statistics import GIVEN_BY, OVERVIEW, describe
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import NEARLY_ALL, Draft
from datamind.analysis.planning.drafting.filters import merged
from datamind.analysis.planning.drafting.gaps import NoOperation, Uncovered
from datamind.analysis.planning.drafting.groups import named_values, take_grouping
from datamind.analysis.planning.drafting.kinds import adds_up, is_amount, is_date_or_year, is_label, new_column
from datamind.analysis.planning.drafting.measures import (
    ANY_STATISTIC,
    STATISTICS,
    missing_measure,
    statistic_in_name,
    take_statistics,
)
from datamind.analysis.planning.drafting.patterns import COUNT, DISTINCT, C, F, Match
from datamind.analysis.planning.drafting.periods import date_column, period_column
from datamind.analysis.planning.expressions import Apply, Col
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Group
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_TOTALS = {"daily": "day", "monthly": "year_month", "yearly": "year", "annual": "year"}


def take_figures(draft: Draft) -> None:
    if draft.calls and not _adds_statistics(draft):
        return
    if draft.is_brief:
        draft.apply(rf"(first|last|most recent) ({C}|date|day|year)", _end_of_time)
        totals = rf"(?P<period>{'|'.join(_TOTALS)})(?P<total> sum of| total of| total)? (?P<column>{C})"
        draft.apply(rf"(?P<statistic>{ANY_STATISTIC}|highest|lowest)(?: of)? {totals}", _total_by_period)
    by = _take_grouping_and_flags(draft)
    by_name = by.name if by else named.column if (named := named_values(draft)) else None
    statistics = _take_all_statistics(draft, by)
    if by and not (draft.is_brief or draft.calls or statistics):
        draft.text += "\ncount"

    if not draft.calls and (amount := counted_amount(draft, statistics)):
        if not statistics:
            _take_plain(draft, by_name, amount)
            return
    elif not draft.calls and take_count(draft, statistics, by, by_name):
        return
    if statistics:
        describe(draft, statistics, by, by_name)
    elif not draft.calls:
        _take_plain(draft, by_name)


def _adds_statistics(draft: Draft) -> bool:
    """Whether the question wants statistics beside the calls that it already has."""
    if draft.find(ANY_STATISTIC):
        return True
    return draft.wants(ANY_STATISTIC) and (bool(draft.steps) or all(call.method in GIVEN_BY for call in draft.calls))


def _end_of_time(draft: Draft, match: Match) -> str | None:
    """The first date is the least."""
    if match[2][0] == "C":
        column = draft.column(match[2], is_date_or_year)
    else:
        column = period_column(draft, "year") if match[2] == "year" else date_column(draft, match[2])
    # "Sales in the last year" are not a date.
    if not column or draft.columns_in(draft.text, is_amount) or draft.find(COUNT):
        return None
    return f"{'min' if match[1] == 'first' else 'max'} {draft.symbol_for(column)}"


def _total_by_period(draft: Draft, match: Match) -> str | None:
    """The "average daily sales" are the mean of one total for each day."""
    column = draft.column(match["column"], is_amount)
    if not column or not (match["total"] or adds_up(column)):
        return None
    name = f"{match['period']} total of {noun(column.name)}"
    period = period_column(draft, _TOTALS[match["period"]])
    draft.steps.append(Group(by=(period.name,), name=name, column=column.name))
    return f"{match['statistic']} {draft.symbol_for(new_column(name))}"


def _take_grouping_and_flags(draft: Draft) -> Column | None:
    measured = draft.names_in(" ".join(re.findall(rf"(?:{ANY_STATISTIC})(?: of)? ({C})", draft.text)))
    by = take_grouping(draft)
    if not draft.calls and (draft.is_brief or draft.find(COUNT)):
        is_about_the_flags = draft.find(rf"{OVERVIEW}|{DISTINCT}")
        take_flags(draft, set(draft.links.columns) if is_about_the_flags else measured | ({by.name} if by else set()))
    return by


def _take_all_statistics(draft: Draft, by: Column | None) -> list[str]:
    """Those that the question names, those that its fields name, and the extremes that "highest" stands for."""
    statistics = take_statistics(draft)
    statistics += [name for name in STATISTICS if name not in ("sum", "quartiles") and draft.wants(STATISTICS[name])]
    statistics += (
        ["sum"] if statistics and re.search(r"(?:^|; )(?:total|sum) .*;|; (?:total|sum) ", draft.field_words) else []
    )
    statistics += [f"p{percent}" for percent in re.findall(r"\bp ([1-9]\d?)\b", draft.field_words)]
    if not draft.is_brief or (draft.find("highest") and draft.find("lowest")):
        # "The longest and the shortest petal" are plain statistics, unless they pick rows for another one.
        ends = draft.take(rf"(?:highest|lowest)(?=(?: {C})? and (?:highest|lowest)| (?:value|{C})(?! [CF]\d))")
        if len({each[0] for each in ends}) == 1 and (by or set(statistics) - {"min", "max", "range"}):
            raise Uncovered("a statistic of the highest rows")
        statistics += ["max" if match[0] == "highest" else "min" for match in ends]
    elif order := take_order(draft):
        extreme = "max" if order == "highest" else "min"
        if set(statistics) - {"sum", extreme}:
            raise Uncovered("a statistic of the highest rows")
        statistics = [extreme]
    return list(dict.fromkeys(statistics))


def _take_plain(draft: Draft, by: str | None, counted: Column | None = None) -> None:
    """The question names a column and no statistic. `counted` is the column of "how many items"."""
    columns = [counted] if counted else [each for each in draft.columns_in(draft.text) if each.name != by]
    if not columns and by:
        draft.calls.append(Call.of("counts", column=by))
    elif len(columns) != 1:
        raise NoOperation() if columns else missing_measure(draft)
    elif not by and draft.find(OVERVIEW):
        draft.calls.append(Call.of("summary" if is_measure(columns[0]) else "counts", column=columns[0].name))
    elif not by and _picks_one_row(draft):
        draft.calls.append(Call.of("lookup", "value", columns=[columns[0].name]))
    elif is_amount(columns[0]):
        statistic = _implied_statistic(draft, columns[0], by, bool(counted))
        draft.text += f"\nS {draft.symbol_for(columns[0])}"
        describe(draft, [statistic], None, by)
    elif not by and draft.find(r"which|what|list") and is_label(columns[0]):
        draft.steps.append(Group(by=(columns[0].name,), name="rows"))
        draft.calls.append(Call.of("lookup", "value", columns=[columns[0].name]))
    else:
        raise NoOperation()
    draft.take(rf"{OVERVIEW}|{COUNT}")


def _implied_statistic(draft: Draft, column: Column, by: str | None, is_counted: bool) -> str:
    if named := statistic_in_name(draft, column):
        return named
    if adds_up(column) or is_counted or draft.wants("total|sum") or draft.said(r"how much (?:did|have|has|was spent)"):
        return "sum"
    if by or draft.find(rf"{F}|how"):
        return "mean"
    raise NoOperation()


def _picks_one_row(draft: Draft) -> bool:
    """Going by the numbers of distinct values, since the profile does not say which of them occur together."""
    subjects = [each.subject for each in merged(draft.conditions_in(draft.text)) if each.comparison == "=="]
    subjects = [each.operand if isinstance(each, Apply) and each.function == "day" else each for each in subjects]
    distinct = {column.name: column.distinct for column in draft.profile.columns}
    cells = math.prod(distinct.get(each.column, 1) for each in subjects if isinstance(each, Col))
    return cells >= NEARLY_ALL * draft.profile.row_count
