"""Calls for plain figures: statistics, counts, single cells, and the overview of a column."""

import math
import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.conditions import take_flags, yes_of
from datamind.analysis.planning.drafting.draft import (
    C,
    Draft,
    F,
    Match,
    is_amount,
    is_date,
    is_label,
    is_number,
    new_column,
)
from datamind.analysis.planning.drafting.gaps import NoOperation, Uncovered
from datamind.analysis.planning.drafting.groups import merged, named_values, take_grouping
from datamind.analysis.planning.drafting.measures import (
    ANY_STATISTIC,
    STATISTICS,
    adds_up,
    missing_measure,
    statistic_in_name,
    take_statistics,
)
from datamind.analysis.planning.drafting.periods import date_column, period_column
from datamind.analysis.planning.drafting.rankings import sole_kind, take_order
from datamind.analysis.planning.expressions import Apply, Col, Condition, Const
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Derive, Group, Impute, RemoveOutliers, Scale
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_COUNT = r"how many|(?:total )?number of|count(?: of)?"
_DISTINCT = r"distinct|unique|different|kinds of|types of"
_OVERVIEW = r"distribut\w+|summar\w+|describe|overview|breakdown|break down|histogram|spread|statistics|look like"
_MOMENTS = ("skewness", "kurtosis")
# Other methods give these facts too, and word them better.
_GIVEN_BY = {"normality": {"mean", "median", "std", *_MOMENTS}, "compare_groups": {"mean", "median"}}


def take_figures(draft: Draft) -> None:
    if draft.calls and not (draft.find(ANY_STATISTIC) or draft.wants(ANY_STATISTIC)):
        return
    if not (draft.find(ANY_STATISTIC) or draft.steps) and any(call.method not in _GIVEN_BY for call in draft.calls):
        return
    if draft.is_brief:
        _take_ends_of_time(draft)
        _take_totals_by_period(draft)
    measured = re.findall(rf"(?:{ANY_STATISTIC})(?: of)? ({C})", draft.text)
    by = take_grouping(draft)
    if not draft.calls and (draft.is_brief or draft.find(_COUNT)):
        keep = {each.name for symbol in measured for each in draft.candidates(symbol)} | ({by.name} if by else set())
        take_flags(draft, keep if not draft.find(rf"{_OVERVIEW}|{_DISTINCT}") else set(draft.links.columns))
    by_name = by.name if by else named.column if (named := named_values(draft)) else None

    statistics = take_statistics(draft)
    statistics += [
        name for name, pattern in STATISTICS.items() if name not in ("sum", "quartiles") and draft.wants(pattern)
    ]
    if not draft.is_brief or (draft.find("highest") and draft.find("lowest")):
        # "The longest and the shortest petal" are plain statistics, unless they pick rows for another one.
        ends = draft.take(rf"(?:highest|lowest)(?=(?: {C})? and (?:highest|lowest)| (?:value|{C})(?! [CF]\d))")
        if ends and (by or set(statistics) - {"min", "max", "range"}) and len({each[0] for each in ends}) < 2:
            raise Uncovered("a statistic of the highest rows")
        statistics += ["max" if match[0] == "highest" else "min" for match in ends]
    elif order := take_order(draft):
        if set(statistics) - {"sum"}:
            raise Uncovered("a statistic of the highest rows")
        statistics = ["max" if order == "highest" else "min"]
    statistics = list(dict.fromkeys(statistics))
    if by and not draft.is_brief and not draft.calls and not statistics:
        draft.text += "\ncount"
    if not draft.calls and _take_count(draft, statistics, by, by_name):
        return
    if statistics:
        _describe(draft, statistics, by, by_name)
    elif not draft.calls:
        _take_plain(draft, by_name)


def _take_ends_of_time(draft: Draft) -> None:
    def end(match: Match) -> str | None:
        if match[2] in ("date", "day", "year"):
            column: Column | None = period_column(draft, "year") if match[2] == "year" else date_column(draft, match[2])
        else:
            column = draft.column(match[2], lambda each: each.is_year or is_date(each))
        return f"{'min' if match[1] == 'first' else 'max'} {draft.symbol_for(column)}" if column else None

    draft.rewrite(rf"(first|last|most recent) ({C}|date|day|year)", end)


def _take_totals_by_period(draft: Draft) -> None:
    """ "The average daily sales" is the mean of one total for each day."""
    periods = {"daily": "day", "monthly": "year_month", "yearly": "year", "annual": "year"}

    def totals(match: Match) -> str | None:
        column = draft.column(match[4], is_amount)
        if not column or not (match[3] or adds_up(column)):
            return None
        name = f"{match[2]} total of {noun(column.name)}"
        draft.steps.append(Group(by=(period_column(draft, periods[match[2]]).name,), name=name, column=column.name))
        return f"{match[1]} {draft.symbol_for(new_column(name))}"

    draft.rewrite(
        rf"({ANY_STATISTIC}|highest|lowest)(?: of)? ({'|'.join(periods)})( sum of| total of| total)? ({C})", totals
    )


def _describe(draft: Draft, statistics: list[str], by: Column | None, by_name: str | None) -> None:
    any_kind = set(statistics) <= {"mode"}
    dates_too = set(statistics) <= {"min", "max"}

    def accepts(column: Column) -> bool:
        fits = is_amount(column) or any_kind or (dates_too and (is_date(column) or column.is_year))
        return column.name != by_name and fits

    columns = draft.subjects("S", accepts) or draft.subjects("S", lambda each: is_number(each) and each.name != by_name)
    prepared = [step.column for step in draft.steps if isinstance(step, Impute | Scale | RemoveOutliers)]
    made = [step.name for step in draft.steps if isinstance(step, Derive) and step.name != by_name]
    called = [name for call in draft.calls for name in call.subjects if call.method in _GIVEN_BY]
    names = [draft.as_number(column) for column in columns] or called[:1] or made[-1:] or prepared
    if not names and draft.calls and not draft.is_brief:
        return
    if not names:
        raise missing_measure(draft)
    if draft.is_brief and by and statistics == ["mean"] and _is_a_unit(draft, by) and adds_up(columns[0]):
        draft.steps.append(Group(by=(by.name,), name=f"{noun(names[0])} per {noun(by.name)}", column=names[0]))
        names, by_name = [f"{noun(names[0])} per {noun(by.name)}"], None

    biased = draft.said(r"scipy|population skew\w*") and not draft.said("pandas|unbiased")
    population = draft.said(r"population (?:standard|std|variance)|numpy (?:std|standard)|np std|ddof = (?=N)")
    if draft.said("ddof"):
        population = [draft.number(match[1]) for match in draft.take(r"ddof = (N\d+)")] == [0]
    given = {fact for call in draft.calls for fact in _GIVEN_BY.get(call.method, ()) if names[0] in call.subjects}
    kinds = {each: biased if each in _MOMENTS else population and each in ("std", "variance") for each in statistics}
    wanted = [each for each in statistics if each not in given or kinds[each] or len(names) > 1]
    compares = prepared and (draft.said("before and after") or draft.wants("before|pre|original|with"))
    calls = []
    for is_population in dict.fromkeys(kinds[each] for each in wanted):
        chosen = [each for each in wanted if kinds[each] == is_population]
        arguments: dict[str, str | list[str]] = {"columns": names} | ({"by": by_name} if by_name else {})
        answer = chosen[0] if len(names) == 1 and not by_name else None
        call = Call(method="describe", columns=arguments, answer=answer)
        calls.append(call.with_options(statistics=chosen, population=is_population or None))
    if compares:
        before = [call.model_copy(update={"early": True, "tag": "before"}) for call in calls]
        calls = [*before, *(call.model_copy(update={"tag": "after"}) for call in calls)]
    # Its facts must come first where another method has facts of the same names.
    draft.calls = [*calls, *draft.calls] if given else [*draft.calls, *calls]
    draft.take(rf"S|{_OVERVIEW}|(?:{_COUNT})(?= {C})")


def _is_a_unit(draft: Draft, by: Column) -> bool:
    """In "average sales per day", the days are what is averaged over, not groups to list."""
    is_period = any(isinstance(step, Derive) and step.name == by.name for step in draft.steps) or is_date(by)
    return draft.said("per") and (is_period or by.role == "identifier" or "id" in words_of(by.name))


def _take_count(draft: Draft, statistics: list[str], by: Column | None, by_name: str | None) -> bool:
    counted = draft.find(
        rf"(?:{_COUNT})(?P<distinct>(?: (?:{_DISTINCT}))*)(?: {F})*"
        rf"(?: (?:values|of|in|are|there))*(?: (?P<what>{C}|[a-z]+))?"
    )
    if not counted:
        return False
    what = counted["what"] or ""
    amount = draft.column(what, lambda each: is_amount(each) and yes_of(each) is None) if what.startswith("C") else None
    is_rows = (
        amount and amount.type == "decimal" and lexicon.singular(draft.mention(what).text.lower()) in lexicon.THINGS
    )
    is_named = amount and (draft.mention(what).firm or (adds_up(amount) and not is_rows))
    if amount and is_named and not (counted["distinct"] and not statistics):
        if not statistics:
            _take_plain(draft, by_name, amount)
        return not statistics
    if set(statistics) - {"sum"}:
        if by and statistics == ["mean"] and not draft.columns_in(draft.text, is_amount, at_least=0):
            draft.steps.append(Group(by=(by.name,), name=f"rows per {noun(by.name)}"))
            call = Call(method="describe", columns={"columns": [f"rows per {noun(by.name)}"]}, answer="mean")
            draft.calls.append(call.with_options(statistics=["mean"]))
            draft.take(rf"S|{_COUNT}")
            return True
        return False

    kind = None
    if what.startswith("C") and not is_rows:
        is_firm = draft.mention(what).firm or counted["distinct"]
        kind = draft.column(what, lambda each: bool(is_firm) or _names_things(each, draft.mention(what).text))
    elif counted["distinct"] or draft.find(_DISTINCT):
        kind = next(
            iter(
                draft.columns_in(draft.text, at_least=0) or draft.columns_in(draft.text, is_label) or sole_kind(draft)
            ),
            None,
        )
        if kind is None:
            raise missing_measure(draft)
    elif lexicon.singular(what) == "day" and not by and draft.find(F) is None:
        raise Uncovered("a number of days")
    conditions = merged([draft.condition(symbol) for symbol in re.findall(F, draft.text)])
    if kind and draft.least_size:
        draft.steps.append(Group(by=(kind.name,), name="rows"))
        large = Condition(subject=Col(column="rows"), comparison=">=", target=Const(value=draft.least_size))
        draft.calls.append(Call(method="share", where=[large], answer="count"))
        draft.least_size = None
    elif kind and not (kind.distinct == draft.profile.row_count and conditions):
        kinds = draft.columns_in(draft.text, is_label, at_least=0) if counted["distinct"] else []
        names = list(dict.fromkeys([kind.name, *(each.name for each in kinds)]))
        arguments: dict[str, str | list[str]] = {"columns": names} | ({"by": by.name} if by else {})
        call = Call(method="describe", columns=arguments, answer=None if by else "distinct")
        draft.calls.append(call.with_options(statistics=["distinct"]))
    elif by or (by_name and not draft.find("or|either|total|altogether|combined|S")):
        draft.calls.append(Call(method="counts", columns={"column": by_name or ""}))
    elif (conditions and not draft.find(rf"{F}(?: [a-z]+){{0,3}} or(?: [a-z]+){{0,3}} {F}")) or len(conditions) == 1:
        draft.calls.append(Call(method="share", where=conditions, answer="count"))
        draft.take(F)
    elif what in ("columns", "variables", "fields"):
        raise Uncovered("the number of columns")
    else:
        draft.calls.append(Call(method="aggregate", options={"statistic": "count"}, answer="value"))
    draft.take(rf"S|{_COUNT}|{_DISTINCT}")
    return True


def _names_things(column: Column, word: str) -> bool:
    """Whether the column has one value for each of the things: `order_id` for orders, but not `order_status`."""
    others = set(words_of(column.name)) - {lexicon.singular(each) for each in words_of(word)} - set(words_of(word))
    return others <= {"id", "no", "number", "code", "name", "key"} and is_label(column)


def _take_plain(draft: Draft, by: str | None, column: Column | None = None) -> None:
    """The question names a column and no statistic."""
    columns = [column] if column else [each for each in draft.columns_in(draft.text) if each.name != by]
    if not columns and by:
        draft.calls.append(Call(method="counts", columns={"column": by}))
    elif len(columns) != 1:
        raise NoOperation() if columns else missing_measure(draft)
    elif draft.find(_OVERVIEW) and not by:
        method = "summary" if columns[0].role == "measure" else "counts"
        draft.calls.append(Call(method=method, columns={"column": columns[0].name}))
    elif not by and _picks_one_row(draft):
        draft.calls.append(Call(method="lookup", columns={"columns": [columns[0].name]}, answer="value"))
    elif is_amount(columns[0]):
        named = statistic_in_name(draft, columns[0])
        is_sum = adds_up(columns[0]) or (column and not named) or draft.said(r"how much (?:did|have|has|was spent)")
        if not (named or is_sum or by or draft.find(rf"{F}|how")):
            raise NoOperation()
        draft.text += f"\nS {draft.symbol_for(columns[0])}"
        _describe(draft, [named or ("sum" if is_sum else "mean")], None, by)
    elif not by and draft.find(r"which|what|list") and is_label(columns[0]):
        draft.steps.append(Group(by=(columns[0].name,), name="rows"))
        draft.calls.append(Call(method="lookup", columns={"columns": [columns[0].name]}, answer="value"))
    else:
        raise NoOperation()
    draft.take(rf"{_OVERVIEW}|{_COUNT}")


def _picks_one_row(draft: Draft) -> bool:
    """Going by the numbers of distinct values, since the profile does not say which of them occur together."""
    conditions = merged([draft.condition(symbol) for symbol in re.findall(F, draft.text)])
    subjects = [each.subject for each in conditions if each.comparison == "=="]
    subjects = [each.operand if isinstance(each, Apply) and each.function == "day" else each for each in subjects]
    own = {column.name: column.distinct for column in draft.profile.columns}
    return (
        math.prod(own.get(each.column, 1) for each in subjects if isinstance(each, Col))
        >= 0.9 * draft.profile.row_count
    )
