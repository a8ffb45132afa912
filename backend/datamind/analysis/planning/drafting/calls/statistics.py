"""Calls for named statistics of columns."""

import re
from collections import defaultdict

from datamind.analysis.linking.likeness import names
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import (
    adds_up,
    is_amount,
    is_called,
    is_date,
    is_date_or_year,
    is_label,
    is_number,
)
from datamind.analysis.planning.drafting.measures import missing_measure
from datamind.analysis.planning.drafting.patterns import COUNT, C
from datamind.analysis.planning.drafting.periods import whole_periods
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Derive, Group, Treatment
from datamind.datasets.profile import Column
from datamind.methods.words import noun

OVERVIEW = r"distribut\w+|summar\w+|describe|overview|breakdown|break down|histogram|spread|statistics|look like"
_MOMENTS = ("skewness", "kurtosis")
# Other methods give these facts too, and word them better.
GIVEN_BY = {"normality": {"mean", "median", "std", *_MOMENTS}, "compare_groups": {"mean", "median"}}


def describe(draft: Draft, statistics: list[str], by: Column | None, by_name: str | None) -> None:
    """`by` is the column after "for each". `by_name` is its name, or that of a column whose values are listed."""
    if draft.wants(r"outliers? (?:mean|average)|mean of outliers") and statistics == ["mean"] and draft.calls:
        draft.take("S")  # The call that finds them gives it.
        return
    if draft.conventions.get("cv_in_percent"):
        statistics = [{"cv": "cv_percent"}.get(each, each) for each in statistics]
    columns = _described(draft, statistics, by_name)
    prepared = [step.column for step in draft.steps if isinstance(step, Treatment)]
    # Beside another call, "the mean" that names no column of its own is that of the one that was changed.
    changed = {*prepared, *(step.name for step in draft.steps if isinstance(step, Derive))}
    is_unnamed = not draft.find(rf"S(?: (?:and|,|S|of|for))* {C}")
    if draft.calls and is_unnamed and not draft.field_columns:
        columns = [each for each in columns if each.name in changed] or ([] if prepared else columns)
    elif draft.calls and is_unnamed and {each.name for each in draft.field_columns} <= changed:
        columns = list({each.name: each for each in draft.field_columns}.values())
    subjects = [draft.as_number(column) for column in columns] or _implied(draft, by_name) or prepared
    if not subjects and draft.calls and not draft.is_brief:
        return
    if not subjects:
        raise missing_measure(draft)
    if by and columns and _is_over_totals(draft, statistics, columns[0], by):
        statistics = [each for each in statistics if each != "sum"]
        total = Group(by=whole_periods(draft, by), name=f"{noun(subjects[0])} per {noun(by.name)}", column=subjects[0])
        draft.steps.append(total)
        subjects, by_name = [total.name], by.name if by.name == "weekday" else None

    if len(columns) == 1 and not (columns[0].nulls or draft.calls) and _wants_the_rows_counted(draft, columns[0]):
        statistics = [*statistics, "count"]
    given = {fact for call in draft.calls for fact in GIVEN_BY.get(call.method, ()) if subjects[0] in call.subjects}
    calls = _calls(draft, statistics, subjects, by_name, given if len(subjects) == 1 else set())
    # Its facts must come first where another method has facts of the same names.
    draft.calls = [*calls, *draft.calls] if given else [*draft.calls, *calls]
    draft.take(rf"S|{OVERVIEW}|(?:{COUNT})(?= {C})")


def _described(draft: Draft, statistics: list[str], by: str | None) -> list[Column]:
    takes_labels, takes_dates = set(statistics) <= {"mode"}, set(statistics) <= {"min", "max"}

    def fits(column: Column) -> bool:
        return column.name != by and (is_amount(column) or takes_labels or (takes_dates and is_date_or_year(column)))

    def is_named_number(column: Column) -> bool:
        """Nobody who says "patients" wants the mean of their IDs."""
        is_meant = column.role != "identifier" or column.name in draft.links.columns
        return is_number(column) and column.name != by and is_meant

    return draft.subjects("S", fits) or draft.subjects("S", is_named_number)


def _wants_the_rows_counted(draft: Draft, column: Column) -> bool:
    """Beside its other fields, as `n_orders` does and `n_cities` does not."""
    counted = re.findall(r"(?:^|; )(?:(?:n|num) (\w+)|(\w+) count)(?= ;|$)", draft.field_words)
    is_all_rows = not any(map(is_label, draft.field_columns)) and ";" in draft.field_words
    return is_all_rows and any(draft.is_row_word(word) or names(word, column.name) for word in map("".join, counted))


def _implied(draft: Draft, by: str | None) -> list[str]:
    """The column behind "its mean": the one that was tested, or else the newest."""
    tested = [name for call in draft.calls for name in call.subjects if call.method in GIVEN_BY]
    made = [step.name for step in draft.steps if isinstance(step, Derive) and step.name != by]
    return tested[:1] or made[-1:]


def _is_over_totals(draft: Draft, statistics: list[str], column: Column, by: Column) -> bool:
    """In "average sales per day", the days are what is averaged over, not groups to list."""
    if "sum" in statistics and len(statistics) > 1:
        return draft.said(r"(?:these|those|resulting) (?:totals|sums)")
    if statistics != ["mean"] or not adds_up(column):
        return False
    is_period = any(isinstance(step, Derive) and step.name == by.name for step in draft.steps) or is_date(by)
    return draft.is_brief and draft.said("per") and (is_period or by.role == "identifier" or is_called(by, ["id"]))


def _calls(draft: Draft, statistics: list[str], columns: list[str], by: str | None, given: set[str]) -> list[Call]:
    """One call for the statistics of a sample, and one for those of a population. `given` ones need no call."""
    of_a_population = _population_statistics(draft)
    by_kind: defaultdict[bool, list[str]] = defaultdict(list)
    for statistic in statistics:
        if statistic in of_a_population or statistic not in given:
            by_kind[statistic in of_a_population].append(statistic)
    calls = []
    for is_population, chosen in by_kind.items():
        call = Call.of("describe", chosen[0] if len(columns) == 1 and not by else None, columns=columns, by=by)
        calls.append(call.with_options(statistics=chosen, population=is_population or None))
    return calls


def _population_statistics(draft: Draft) -> set[str]:
    """SciPy's moments and NumPy's spread are those of a population, and pandas' those of a sample."""
    moments = draft.conventions.get("population_shape", draft.said("scipy") and not draft.said("pandas"))
    spread = draft.conventions.get("population_spread", draft.said(r"(?:numpy|np) (?:std|standard|var)"))
    return {*(_MOMENTS if moments else ()), *(("std", "variance", "cv", "cv_percent", "sem") if spread else ())}
