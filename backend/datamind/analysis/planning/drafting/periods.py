"""The columns that tell when a row happened."""

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from datamind.analysis.planning.drafting.kinds import is_called, is_date
from datamind.analysis.planning.expressions import Apply, Col
from datamind.analysis.planning.steps import Derive
from datamind.datasets.profile import Column

PERIOD = r"day of week|weekday|month of year|hour of day|time of day|year|quarter|month|day|hour"
PARTS = {"day of week": "weekday", "month of year": "month", "hour of day": "hour", "time of day": "hour"}
# The period within which each of these comes round again.
CYCLES = {"month": "year", "quarter": "year", "weekday": "day", "hour": "day"}
YEARS = range(1800, 2101)


def date_column(draft: Draft, word: str) -> Column:
    if not (dates := draft.columns(is_date)):
        if parts := draft.columns(lambda column: is_called(column, ("day", "month", f"{word}ly"))):
            raise Uncovered(f'"{word}", which may have to do with {parts[0].name}')
        raise Lacking(f'The table has no dates, so it cannot tell what "{word}" asks for.')
    # With several, the first is as a rule the date of the event itself, and the others follow from it.
    return (draft.columns_in(draft.text, is_date) or dates)[0]


def period_column(draft: Draft, period: str) -> Column:
    """A column to group by."""
    part = PARTS.get(period, period)
    if part == "hour" and (clocks := draft.columns(lambda column: column.type == "time")):
        return draft.derive("hour", Apply(function="clock_hour", operand=Col(column=clocks[0].name)), "category")
    if part == "year" and (years := draft.columns(lambda column: column.is_year)):
        return years[0]
    if not draft.columns(is_date) and (named := draft.columns(lambda column: column.name.casefold() == part)):
        return named[0]
    source = date_column(draft, period)
    if part == "day" and source.type == "date":
        return source
    return draft.derive(part, Apply(function=part, operand=Col(column=source.name)), "category")


def whole_periods(draft: Draft, by: Column) -> tuple[str, ...]:
    """The columns that tell one period from the next: last March and this March are two months."""
    for step in draft.steps:
        part = step.expression if isinstance(step, Derive) and step.name == by.name else None
        if isinstance(part, Apply) and (cycle := CYCLES.get(part.function)):
            return draft.derive(cycle, Apply(function=cycle, operand=part.operand), "category").name, by.name
    return (by.name,)
