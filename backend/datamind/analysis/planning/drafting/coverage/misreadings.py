"""Questions whose every word a plan uses, but in another sense than the one that was meant."""

import re
from itertools import groupby

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import merged, values_of
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import is_called, is_date, is_date_or_year, is_text
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC
from datamind.analysis.planning.drafting.patterns import COUNT, C, F, N
from datamind.analysis.planning.expressions import Arithmetic, Expression
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.steps import Derive, Encode, Filter, Group
from datamind.methods.words import noun

_FIGURES = ("describe", "lookup")
_STOCKS = ("population", "pop", "balance", "inventory", "stock", "headcount")
_CALENDAR = ("year", "quarter", "month")
_ASKS = rf"{ANY_STATISTIC}|highest|lowest|{COUNT}|percent\w*|share"
# Where a second request begins: "the mean of males, and the median".
_NEXT_REQUEST = rf"(?:\band|,|\n) ?(?=(?:overall )?(?:what|which|who|{_ASKS})\b)"
# It asks for the figure that the answer gives anyway.
_FOLLOW_UP = r"(?:what|how (?:much|many))(?: (?:is|was|were|are|did|does|do|have|it|that|they|there))*$"
# A word that turns the condition after it into something other than a filter.
_TURNED = rf"\b(including|even|regardless|except|unless|not|treat)(?: (?!and|or|but)[a-z]+){{0,2}} {F}"


def check_reading(draft: Draft, plan: Plan) -> None:
    _check_conditions(draft, plan)
    _check_totals(draft, plan)
    _check_counts(draft, plan)
    if draft.is_brief:
        _check_shape(draft, plan)
        _check_what_is_counted(draft, plan)
    else:
        _check_further_requests(draft, plan)
    _check_requests(draft, plan)


def _check_conditions(draft: Draft, plan: Plan) -> None:
    encoded = {step.column for step in plan.steps if isinstance(step, Encode)}
    if labelled := encoded & {name for each in draft.conditions if each.target for name in each.reads()}:
        raise Uncovered(f"a label of {min(labelled)} once it has been turned into a number")
    if stray := re.search(_TURNED, draft.with_conditions):
        raise Uncovered(f'"{stray[1]}"')
    if open_end := re.search(rf"{F} ((?:or|and) (?:[a-z]{{3,}}er|up|on|beyond))(?=$| [,?])", draft.with_conditions):
        raise Uncovered(f'"{open_end[1]}"')
    line = draft.with_conditions.split("\n")[0]
    picked = [each for each in draft.conditions_in(line) if values_of(each)]
    # "Adelie males and Gentoo females" are two pairs, not two species of either sex.
    listed = [each.subject for each in merged(picked) if each.comparison == "in"]
    runs = [subject for subject, _ in groupby(each.subject for each in picked if each.subject in listed)]
    if len(runs) > len(set(runs)):
        raise Uncovered("groups that are each picked by two columns")
    # "In Seattle but not in New York" sets rows against one another.
    denied = {each.subject for each in draft.conditions_in(line) if each.comparison == "!="}
    if draft.is_brief and any(each.subject in denied and each.comparison == "==" for each in picked):
        raise Uncovered("a condition across several rows")
    counts_things = any(call.options.get("statistics") == ["distinct"] for call in plan.calls)
    lists_things = any(isinstance(step, Group) for step in plan.steps) and plan.calls[0].method == "lookup"
    if (counts_things or lists_things) and draft.conditions and draft.said("never|only|no|not|without|all"):
        raise Uncovered("a condition on all the rows of a group")


def _check_totals(draft: Draft, plan: Plan) -> None:
    summed = {name for call in plan.calls if _sums(call) for name in _measured(call)}
    for step in plan.steps:
        if isinstance(step, Derive) and step.name in summed and _is_a_ratio(step.expression):
            raise Uncovered("a ratio of totals")
    for symbol in re.findall(C, draft.text if draft.ratio else draft.original):
        mention = draft.mention(symbol)
        if not mention.firm and "margin" in mention.text.casefold() and "margin" not in str(plan.columns).casefold():
            raise Uncovered("a margin, which is a ratio of totals")
    times = {column.name for column in draft.columns(lambda column: is_date_or_year(column) and column.distinct > 1)}
    for column in draft.columns(lambda column: column.name in summed):
        if noun(column.name) in _CALENDAR or (draft.is_brief and is_called(column, ("percap", "capita"))):
            raise Uncovered(f"a total of {noun(column.name)}")
        if is_called(column, _STOCKS) and times and times.isdisjoint(plan.columns):
            time = noun(min(times))
            raise Lacking(f"The table gives {noun(column.name)} for each {time}. Say which {time} you mean.")


def _check_counts(draft: Draft, plan: Plan) -> None:
    """No average says how many there are."""
    first = draft.original.split("\n")[0]
    is_a_count = re.match(r"how many|count\b", first) and not re.search(rf"(?<![<>] )\b(?:{ANY_STATISTIC})\b", first)
    statistics = [call.options.get("statistics") for call in plan.calls]
    if is_a_count and all(each in (["mean"], ["median"]) for each in statistics):
        raise Uncovered("this count")


def _check_what_is_counted(draft: Draft, plan: Plan) -> None:
    """A row of a table that follows each firm through the years is no employee, whatever rows are elsewhere."""
    if any(call.counts_rows for call in plan.calls) and _is_a_panel(draft):
        for word in re.findall(rf"\b(?:{COUNT}|most|fewest|more|fewer|{N}) ([a-z]+)", draft.original):
            if lexicon.singular(word) in lexicon.THINGS - draft.row_words:
                raise Unlinked(word, "number")


def _is_a_panel(draft: Draft) -> bool:
    years = [each.distinct for each in draft.columns(lambda column: column.is_year)]
    kinds = [each.distinct for each in draft.columns(is_text)]
    rows = draft.profile.row_count
    if draft.columns(lambda column: column.name.casefold() == "month"):  # Its first or last year may be partial.
        return any((year - 2) * 12 * kind < rows <= year * 12 * kind for year in years if year > 2 for kind in kinds)
    times = [*years, *(each.distinct for each in draft.columns(is_date))]
    return any(time * kind == rows for time in times for kind in kinds if min(time, kind) > 1)


def _sums(call: Call) -> bool:
    return call.options.get("statistic") == "sum" or call.options.get("statistics") == ["sum"]


def _measured(call: Call) -> list[str]:
    named = call.columns.get("columns") or call.columns.get("column") or []
    return [named] if isinstance(named, str) else named


def _is_a_ratio(expression: Expression) -> bool:
    return isinstance(expression, Arithmetic) and expression.operator == "/" and bool(expression.right.reads())


def _check_shape(draft: Draft, plan: Plan) -> None:
    is_a_figure = all(call.method in _FIGURES and "by" not in call.columns for call in plan.calls)
    if (
        is_a_figure
        and re.match(r"(?:is|are|was|were|does|do|did|has)\b", draft.original)
        and not draft.said(r"skew\w*")
    ):
        raise Uncovered("a yes or no about a figure")
    if draft.said(rf"(?:{ANY_STATISTIC}) of (?:max\w*|min\w*|means?|averages?|medians?|sums?|highest|lowest) {C}"):
        raise Uncovered("a statistic of a statistic")


def _check_further_requests(draft: Draft, plan: Plan) -> None:
    """A later sentence that "also" asks for something, about other rows than the first one does."""
    first, *later = draft.with_conditions.split("\n")
    of_some = re.search(
        rf"\b(?:percent\w*|share|proportion) of(?: [a-z]+){{1,3}} (?:who|that) {F}", draft.with_conditions
    )
    if of_some and not any(call.where for call in plan.calls):
        raise Uncovered("this share")
    for line in later:
        is_about_others = re.search(rf"{F}|\b(?:all|overall)\b", line) and draft.conditions_in(
            line
        ) != draft.conditions_in(first)
        if re.match(r"also\b", line) and is_about_others and any(isinstance(step, Filter) for step in plan.steps):
            raise Uncovered("figures for different rows")


def _check_requests(draft: Draft, plan: Plan) -> None:
    """One set of rows serves all of a plan's calls, so two requests must be about the same rows."""
    parts = re.split(_NEXT_REQUEST, draft.with_conditions if draft.is_brief else draft.with_conditions.split("\n")[0])
    requests = [each for each in parts if re.search(rf"\b(?:what|which|who|{_ASKS})\b", each)]
    requests = [each for each in requests if not re.match(_FOLLOW_UP, each.strip())]
    if len(requests) < 2:
        return
    subjects = [{each.subject for each in draft.conditions_in(request)} for request in requests]
    # "The mean and the median of males" names its rows once, at the end.
    is_shared = not any(subjects[:-1])
    is_split = all(each == subjects[0] for each in subjects) and all("by" in call.columns for call in plan.calls)
    # Groups share their figures, so "the mean salary of men and the median age of women" is no split.
    is_split = is_split and len({frozenset(names) for each in requests if (names := draft.names_in(each))}) < 2
    has_its_own_rows = subjects[-1] and re.search(C, requests[0]) and re.match(r" ?(?:what|which|how)", requests[-1])
    refers_back = not any(subjects[1:]) and re.match(r"(?:for|in|among|of|on)\b", requests[0])
    if not (is_shared or is_split or refers_back) or (is_shared and has_its_own_rows):
        raise Uncovered("figures for different rows")
    counts = [bool(re.search(rf"\b(?:{COUNT})\b", request)) for request in requests]
    if (
        draft.is_brief
        and len(plan.calls) == 1
        and ((any(counts) and not all(counts)) or sum("which" in each for each in requests) > 1)
    ):
        raise Uncovered("two questions in one")
