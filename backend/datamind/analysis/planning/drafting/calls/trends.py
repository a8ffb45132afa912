"""Calls about time: a trend, a repeating pattern, or the group that changed most between two times."""

from datamind.analysis.planning.catalog import is_group, is_time
from datamind.analysis.planning.drafting.calls.asking import take_asked_group, take_how_many_of_the_top, take_order
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import values_of
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import Named, named_values, take_grouping
from datamind.analysis.planning.drafting.kinds import is_amount, is_date_or_year
from datamind.analysis.planning.drafting.measures import (
    missing_measure,
    take_statistics,
    unknown_words,
    usual_statistic,
)
from datamind.analysis.planning.drafting.patterns import CHANGE, CORRELATION, COUNT, FALL, ORDER, F, either
from datamind.analysis.planning.drafting.periods import date_column
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Change, Direction
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_TREND = r"trend\w*|over (?:time|years|months)|through time"
_SEASON = r"seasonal\w*|by season"
_MOVES = r"chang\w+|increas\w+|decreas\w+|ris(?:e|en|ing)|fall\w*|grow\w*|declin\w+|var(?:y|ies|ied)"
_UNDER_WAY = r"increasing|decreasing|rising|falling|growing|declining|shrinking|going (?:up|down)"
_LOSES = rf"{FALL}|los[et]|loss"
_PERCENT = r"percent\w*|%|relative(?:ly)?|proportional(?:ly)?"


def take_trend(draft: Draft) -> bool:
    if draft.is_brief and draft.find(r"\A(?:is|are)") and not draft.find("with|as|when"):
        draft.rewrite(rf"(?:{_UNDER_WAY})(?: or (?:{_UNDER_WAY}))?", lambda _: "trend")
    if not draft.find(rf"{_TREND}|{_SEASON}") or draft.find(CORRELATION):
        return False
    times = draft.columns_in(draft.text, is_time) or draft.columns(is_time) or [date_column(draft, "over time")]
    values = draft.columns_in(draft.text, is_amount)
    if len(values) > 1:
        raise Uncovered("trends of several columns")
    if not values and draft.is_brief and unknown_words(draft):
        raise missing_measure(draft)
    time, value = times[0].name, values[0].name if values else None
    if draft.take(_SEASON):
        time = min(times, key=lambda column: column.is_year).name  # Whole years show no seasons.
        draft.calls.append(Call.of("seasonality", time=time, value=value))
    else:
        by = take_grouping(draft)
        if by and not is_group(by) and not is_date_or_year(by) and by.distinct:
            raise Uncovered("trends of this many groups")
        draft.calls.append(
            Call.of("trend", "direction", time=time, value=value, by=by.name if by and is_group(by) else None)
        )
    draft.take(rf"{_TREND}|{_MOVES}|number of|average|mean|pattern")
    return True


def take_change(draft: Draft) -> bool:
    """Such as "Which country's population rose most from 1952 to 2007?"."""
    times = draft.find(rf"(?:from|between) ({F}) (?:to|and) ({F})")
    if not (draft.is_brief and times and draft.find(rf"{CHANGE}|{_LOSES}") and draft.find(ORDER)):
        return False
    named = named_values(draft)
    if not named or [values_of(each) for each in draft.conditions_in(times[0])] != [[each] for each in named.values]:
        return False
    if draft.find(r"fastest|speed|rate") or not (group := take_asked_group(draft)):
        raise Uncovered("this ranking of changes")

    top = take_how_many_of_the_top(draft)
    step = _change(draft, group, named)
    order = take_order(draft) or "highest"
    draft.steps.append(step)
    call = Call.of("aggregate", "top_groups" if top and top > 1 else "group", by=group.name, column=step.name)
    draft.calls.append(call.with_options(statistic="sum", order=order, top=top))
    draft.take(either(CHANGE, _LOSES, _PERCENT, COUNT, "S"))
    return True


def _change(draft: Draft, group: Column, times: Named) -> Change:
    statistics = take_statistics(draft)
    amounts = [each for each in draft.columns_in(draft.text, is_amount) if each.name not in (group.name, times.column)]
    if not amounts and (statistics or not draft.find("number of|count")):
        raise missing_measure(draft)
    if len(amounts) > 1 or len(statistics) > 1 or not set(statistics) <= {"sum", "mean", "median"}:
        raise Uncovered("changes in several figures")

    direction: Direction = "fall" if draft.find(_LOSES) else "change" if draft.find(r"chang\w+") else "rise"
    in_percent = bool(draft.find(_PERCENT))
    column = amounts[0].name if amounts else None
    return Change(
        name=f"{'percentage ' * in_percent}{direction} in {noun(column) if column else 'rows'}",
        by=group.name,
        column=column,
        statistic=statistics[0] if statistics else usual_statistic(amounts),
        period=times.column,
        start=times.values[0],
        end=times.values[1],
        direction=direction,
        in_percent=in_percent,
    )
