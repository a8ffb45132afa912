"""What several date columns give: the time from one to another, and the few that are worth following."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice, permutations
from typing import Literal

import numpy as np

from datamind.analysis.planning.expressions import Duration
from datamind.analysis.planning.steps import Derive
from datamind.analysis.scan.variables import Number, Time, correlation_of
from datamind.datasets.profile.headings import parse_heading
from datamind.methods.words import noun, vocabulary

Unit = Literal["days", "hours", "minutes"]

MAX_DURATIONS = 4
MAX_AXES = 2
_MIN_ROWS = 10
_IN_ORDER = 0.8
_CLOSE = 0.95
_SAME_AXIS = 0.8
_UNITS: dict[Unit, int] = {"days": 86_400, "hours": 3600, "minutes": 60}
BOOKKEEPING = vocabulary("updated update modified edited synced loaded ingested exported extracted refreshed")
_BIRTH = vocabulary("birth born dob birthdate birthday")
_DATE_WORDS = vocabulary("at on date time datetime timestamp dt ts")


def durations(times: list[Time], taken: Collection[str]) -> list[Number]:
    """Spans between dates that mostly come in the same order. When a record was last touched is a last resort."""
    dates = [time for time in times if not time.is_year]
    for usable in ([time for time in dates if not _heading_has(time, BOOKKEEPING)], dates):
        spans = {span.name: span for span in _spans(usable) if span.name not in taken}
        if spans:
            return list(islice(spans.values(), MAX_DURATIONS))
    return []


def axes(times: list[Time], interest: Mapping[str, float]) -> list[Time]:
    """The times to follow things by. Of those that run together, the earliest stands for the rest."""

    def order(time: Time) -> tuple[bool, bool, bool, int]:
        aside = _heading_has(time, BOOKKEEPING | _BIRTH)
        return aside, time.is_year, interest[time.name] < 1, sum(_in_order(other, time) for other in times)

    chosen: list[Time] = []
    for time in sorted(times, key=order):
        later = any(_in_order(other, time) for other in chosen)
        alike = any(abs(correlation_of(time.numbers, other.numbers)) >= _SAME_AXIS for other in chosen)
        if not chosen or not (alike or order(time)[0] or (later and interest[time.name] < 1)):
            chosen.append(time)
    return chosen[:MAX_AXES]


def is_bound_to(span: Number, axis: Time, times: list[Time]) -> bool:
    """Whether a duration must change along a time: long ones end late, and a fixed end makes late starts short."""
    if span.step is None or not isinstance(duration := span.step.expression, Duration):
        return False
    if axis.name != duration.start:
        return axis.name == duration.end
    start = axis.numbers[span.known]
    end = next(time for time in times if time.name == duration.end).numbers[span.known]
    return bool(correlation_of(start, end) * end.std() < 0.5 * start.std())


def _spans(dates: list[Time]) -> Iterator[Number]:
    for start, end in permutations(dates, 2):
        if start.zoned != end.zoned or not _in_order(start, end):
            continue
        seconds = end.numbers - start.numbers
        low, typical, high = np.nanquantile(seconds, [0.05, 0.5, 0.95])
        # A year added to a date is 365 or 366 days, which is no variation.
        if high - low > 0.02 * high:
            unit = _unit_for(max(typical, high / 5))
            name = f"{unit} from {_event(start)} to {_event(end)}"
            step = Derive(name=name, expression=Duration(start=start.name, end=end.name, unit=unit))
            yield Number(name, seconds / _UNITS[unit], step=step)


def _unit_for(seconds: float) -> Unit:
    return "days" if seconds >= 2 * _UNITS["days"] else "hours" if seconds >= 2 * _UNITS["hours"] else "minutes"


def _in_order(start: Time, end: Time) -> bool:
    """Whether `end` mostly comes later, or stays so close to `start` that the gap is a delay of either sign."""
    known = start.known & end.known
    if start.is_year != end.is_year or known.sum() < _MIN_ROWS:
        return False
    gaps = end.numbers[known] - start.numbers[known]
    close = gaps.mean() > 0 and correlation_of(start.numbers, end.numbers) >= _CLOSE
    return bool(close or (gaps >= 0).mean() >= _IN_ORDER)


def _heading_has(time: Time, words: frozenset[str]) -> bool:
    return parse_heading(time.name).has(words)


def _event(time: Time) -> str:
    """`closed_at` as "closed"."""
    return " ".join(word for word in noun(time.name).split() if word.lower() not in _DATE_WORDS) or noun(time.name)
