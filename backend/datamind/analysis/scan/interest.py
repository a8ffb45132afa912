"""How much a reader cares about each column: by the goal, and by which column looks like the table's outcome."""

from collections.abc import Sequence

from datamind.analysis.planning.catalog import is_group, is_outcome
from datamind.analysis.scan.durations import BOOKKEEPING
from datamind.analysis.scan.goal import Goal
from datamind.analysis.scan.tautology import COORDINATES
from datamind.datasets.profile import Column, Profile
from datamind.datasets.profile.headings import parse_heading
from datamind.methods.words import vocabulary

_OUTCOMES = vocabulary(
    """attrition bankrupt canceled cancelled churn churned converted default defaulted diagnosis died exited failed
    fraud label outcome readmitted response success survived target y"""
)
# What a table is most often kept to track, the likeliest first.
_RESULTS = "profit revenue sales total value price salary charges amount cost income quality score rating yield"
_OUTCOME_INTEREST = 0.7
_RESULT_INTEREST = 0.4
_ASIDE_INTEREST = -0.45


def column_interest(profile: Profile, goal: Goal) -> dict[str, float]:
    """From 0 to 1, and below 0 for columns that only say where a row is or who last edited it."""
    interest = {column.name: goal.interest_in(column) for column in profile.columns}
    for column in profile.columns:
        if not interest[column.name] and parse_heading(column.name).has(COORDINATES | BOOKKEEPING):
            interest[column.name] = _ASIDE_INTEREST
    if guess := _likely_outcome(profile.columns):
        name, sureness = guess
        # A goal that names a group may still be about a plain outcome, but hardly about a guessed one.
        if any(interest[c.name] == 1 for c in profile.columns if is_outcome(c) or sureness < _OUTCOME_INTEREST):
            sureness /= 3
        interest[name] = max(interest[name], sureness)
    return interest


def span_interest(name: str, goal: Goal) -> float:
    """How long something took is a table's outcome as often as any of its columns."""
    return 1.0 if goal.is_about_spans else max(_RESULT_INTEREST, goal.interest_in_name(name))


def _likely_outcome(columns: Sequence[Column]) -> tuple[str, float] | None:
    headings = [(column, parse_heading(column.name)) for column in reversed(columns)]
    for column, heading in headings:
        named = heading.last in _OUTCOMES or heading.words[:1] == ("y",)
        # A bare y is a position, unless it ends the table.
        if named and (is_outcome(column) or is_group(column)) and (heading.words != ("y",) or column is columns[-1]):
            return column.name, _OUTCOME_INTEREST
    results = (
        column.name
        for word in _RESULTS.split()
        for column, heading in headings
        if is_outcome(column) and heading.last == word
    )
    return next(((name, _RESULT_INTEREST) for name in results), None)
