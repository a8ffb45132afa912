"""Readings that are fair, but that the asker may not expect. The answer states them."""

import re
from datetime import date

from datamind.analysis.linking.columns import key_of_deals
from datamind.analysis.linking.tokens import initials_of, words_of
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import values_of
from datamind.analysis.planning.drafting.kinds import adds_up, is_quantity
from datamind.analysis.planning.drafting.patterns import C
from datamind.analysis.planning.drafting.things import repeated_key
from datamind.analysis.planning.expressions import Apply
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import Derive, Filter, Group

_DAYS_A_YEAR = 366


def state_cautions(draft: Draft, plan: Plan) -> None:
    for symbol in re.findall(C, draft.original):
        words = words_of(draft.spelling(symbol))
        if len(words) > 1 and initials_of(words) in draft.names_in(symbol) & set(plan.columns):
            draft.assume(f'"{draft.spelling(symbol)}" was taken to mean {initials_of(words)}.')
        key = key_of_deals(draft.profile)
        if key and key.name in draft.names_in(symbol) & set(plan.columns) and words != ["id"]:
            draft.assume(f'"{draft.spelling(symbol)}" was taken to mean the rows that share a value of {key.name}.')
    if draft.is_brief and not any(isinstance(step, Group) for step in plan.steps):
        _rows_for_things(draft, plan)
        _periods(draft, plan)


def _rows_for_things(draft: Draft, plan: Plan) -> None:
    tested = {name for step in plan.steps if isinstance(step, Filter) for name in step.reads()}
    amounts = draft.columns(lambda column: column.name in tested and is_quantity(column) and adds_up(column))
    for symbol in re.findall(C, draft.with_conditions):
        if not (key := repeated_key(draft, symbol)):
            continue
        if amounts:
            draft.assume(f"The condition on {amounts[0].name} is on each row, and not on the total of each {key.name}.")
        if key.name not in plan.columns and any(call.counts_rows for call in plan.calls):
            sizes = f"{draft.profile.row_count:,} rows hold {key.distinct:,} values of {key.name}"
            draft.assume(f'This counts rows, and not "{draft.spelling(symbol)}": the table\'s {sizes}.')


def _periods(draft: Draft, plan: Plan) -> None:
    groups = [call.columns.get("by") or call.columns.get("column") for call in plan.calls]
    conditions = [step.condition for step in plan.steps if isinstance(step, Filter)]
    for step in plan.steps:
        part = step.expression if isinstance(step, Derive) and step.name in groups else None
        if not isinstance(part, Apply) or part.function not in ("year", "quarter", "month"):
            continue
        if not (span := draft.profile.column(part.reads()[0]).dates):
            continue
        first, last = date.fromisoformat(span.first[:10]), date.fromisoformat(span.last[:10])
        limits = [each for each in conditions if each.reads() == part.reads()]
        if part.function == "year":
            years = [year for each in limits for year in values_of(each)] or [first.year, last.year]
            if first.month > 1 and first.year in years:
                draft.assume(f"The table starts on {first}, so it has only a part of {first.year}.")
            if last.month < 12 and last.year in years:
                draft.assume(f"The table ends on {last}, so it has only a part of {last.year}.")
        elif not limits and (last - first).days > _DAYS_A_YEAR:
            draft.assume(
                f"Each {part.function} takes in all the years, {first.year} to {last.year}. Name one to see it alone."
            )
