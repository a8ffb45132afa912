"""Calls for named statistics of columns."""

from collections import defaultdict

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import adds_up, is_amount, is_called, is_date, is_date_or_year, is_number
from datamind.analysis.planning.drafting.measures import missing_measure
from datamind.analysis.planning.drafting.patterns import COUNT, C
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Derive, Group, Impute, RemoveOutliers, Scale
from datamind.datasets.profile import Column
from datamind.methods.words import noun

OVERVIEW = r"distribut\w+|summar\w+|describe|overview|breakdown|break down|histogram|spread|statistics|look like"
_MOMENTS = ("skewness", "kurtosis")
# Other methods give these facts too, and word them better.
GIVEN_BY = {"normality": {"mean", "median", "std", *_MOMENTS}, "compare_groups": {"mean", "median"}}


def describe(draft: Draft, statistics: list[str], by: Column | None, by_name: str | None) -> None:
    """`by` is the column after "for each". `by_name` is its name, or that of a column whose values are listed."""
    columns = _described(draft, statistics, by_name)
    prepared = [step.column for step in draft.steps if isinstance(step, Impute | Scale | RemoveOutliers)]
    subjects = [draft.as_number(column) for column in columns] or _implied(draft, by_name) or prepared
    if not subjects and draft.calls and not draft.is_brief:
        return
    if not subjects:
        raise missing_measure(draft)
    if by and statistics == ["mean"] and columns and adds_up(columns[0]) and _is_averaged_over(draft, by):
        total = Group(by=(by.name,), name=f"{noun(subjects[0])} per {noun(by.name)}", column=subjects[0])
        draft.steps.append(total)
        subjects, by_name = [total.name], None

    given = {fact for call in draft.calls for fact in GIVEN_BY.get(call.method, ()) if subjects[0] in call.subjects}
    calls = _calls(draft, statistics, subjects, by_name, given if len(subjects) == 1 else set())
    if prepared and (draft.said("before and after") or draft.wants("before|pre|original|with")):
        calls = [*(call.but(early=True, tag="before") for call in calls), *(call.but(tag="after") for call in calls)]
        draft.take("before and after")
    # Its facts must come first where another method has facts of the same names.
    draft.calls = [*calls, *draft.calls] if given else [*draft.calls, *calls]
    draft.take(rf"S|{OVERVIEW}|(?:{COUNT})(?= {C})")


def _described(draft: Draft, statistics: list[str], by: str | None) -> list[Column]:
    takes_labels, takes_dates = set(statistics) <= {"mode"}, set(statistics) <= {"min", "max"}

    def fits(column: Column) -> bool:
        return column.name != by and (is_amount(column) or takes_labels or (takes_dates and is_date_or_year(column)))

    return draft.subjects("S", fits) or draft.subjects("S", lambda column: is_number(column) and column.name != by)


def _implied(draft: Draft, by: str | None) -> list[str]:
    """The column behind "its mean": the one that was tested, or else the newest."""
    tested = [name for call in draft.calls for name in call.subjects if call.method in GIVEN_BY]
    made = [step.name for step in draft.steps if isinstance(step, Derive) and step.name != by]
    return tested[:1] or made[-1:]


def _is_averaged_over(draft: Draft, by: Column) -> bool:
    """In "average sales per day", the days are what is averaged over, not groups to list."""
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
    return {*(_MOMENTS if moments else ()), *(("std", "variance") if spread else ())}
