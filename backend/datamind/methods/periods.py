"""Cut a time column into calendar periods."""

from calendar import day_name, month_abbr, month_name
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from datamind.methods import columns
from datamind.methods.columns import Floats, Ints

_DAY = 86_400
_YEAR = 365.25 * _DAY
MAX_PERIODS = 100
_MAX_CYCLE_PERIODS = 200_000


@dataclass(frozen=True)
class Period:
    """`size` steps of a NumPy time unit. `cycle` periods make one round of the seasons, the week or the day."""

    name: str
    seconds: float
    unit: str
    size: int = 1
    cycle: int = 0

    @property
    def _shift(self) -> int:
        # NumPy counts days from a Thursday, and weeks start on Monday.
        return 3 if self.name == "week" else 0

    def index(self, times: NDArray[np.datetime64]) -> Ints:
        return (times.astype(f"datetime64[{self.unit}]").astype(np.intp) + self._shift) // self.size

    def start(self, index: Ints) -> NDArray[np.datetime64]:
        return (index * self.size - self._shift).astype(f"datetime64[{self.unit}]")


_PERIODS = (
    Period("second", 1, "s"),
    Period("minute", 60, "m"),
    Period("hour", 3600, "h", cycle=24),
    Period("day", _DAY, "D", cycle=7),
    Period("week", 7 * _DAY, "D", 7),
    Period("month", _YEAR / 12, "M", cycle=12),
    Period("quarter", _YEAR / 4, "M", 3, cycle=4),
    Period("year", _YEAR, "Y"),
)
_PREPOSITIONS = {"week": "in the week of", "day": "on", "year": "in", "quarter": "in", "month": "in"}


@dataclass(frozen=True)
class Timeline:
    """Evenly spaced periods. `codes` gives each row's period, and `elapsed` each period's start in `unit`s."""

    period: Period
    codes: Ints
    starts: NDArray[Any]
    elapsed: Floats
    unit: str
    partial: NDArray[np.bool_]

    def name(self, code: int) -> str:
        start = self.starts[code]
        if self.period.unit == "M":
            year, month = divmod(int(start.astype(int)), 12)
            return f"{f'Q{month // 3 + 1}' if self.period.name == 'quarter' else month_abbr[month + 1]} {1970 + year}"
        return str(start).replace("T", " ") + (":00" if self.period.name == "hour" else "")

    def when(self, first: int, last: int | None = None) -> str:
        """One period or a run of them, for a sentence."""
        if last is None or last == first:
            return f"{_PREPOSITIONS.get(self.period.name, 'at')} {self.name(first)}"
        if self.period.name == "week":
            return f"in the weeks of {self.name(first)} to {self.name(last)}"
        return f"from {self.name(first)} to {self.name(last)}"

    def seasons(self, codes: Ints) -> Ints:
        """Where each period falls in its cycle, counted from January, Monday or midnight."""
        return (self.period.index(self.starts[codes]) + 3 * (self.period.name == "day")) % self.period.cycle

    def season_name(self, season: int) -> str:
        if self.period.name == "hour":
            return f"{season:02}:00"
        if self.period.name == "quarter":
            return f"Q{season + 1}"
        return day_name[season] if self.period.name == "day" else month_name[season + 1]


def read_times(df: pd.DataFrame, name: str) -> NDArray[Any]:
    """The column as local clock times, or as whole years in floats. Missing values are NaT or NaN."""
    column = columns.series(df, name)
    if columns.holds_dates(column):
        return pd.DatetimeIndex(column).tz_localize(None).to_numpy().astype("datetime64[s]")
    if columns.holds_numbers(column):
        years = columns.numbers(df, name)
        fractional = np.any(years % 1 > 0)
        if np.nanmin(years) >= (1000 if fractional else 1) and np.nanmax(years) <= (2200 if fractional else 9999):
            return from_years(years)
    raise ValueError(f"Column {name!r} holds neither dates nor years. Convert it with pd.to_datetime() first.")


def from_years(years: Floats) -> NDArray[Any]:
    """Whole years as they are, and decimal years as clock times: 2000.25 is the start of April."""
    known = ~np.isnan(years)
    if not np.any(years[known] % 1):
        return years
    times, elapsed = np.full(len(years), "NaT", dtype="datetime64[s]"), years[known] - 1970
    # Twelfths mean months, though February starts after 0.085 of a year and not 0.083.
    if np.allclose(12 * elapsed, np.round(12 * elapsed), rtol=0, atol=0.05):
        times[known] = np.round(12 * elapsed).astype(np.int64).astype("datetime64[M]")
    else:
        whole = np.floor(elapsed).astype(np.int64)
        start, end = (each.astype("datetime64[Y]").astype("datetime64[s]") for each in (whole, whole + 1))
        times[known] = start + (end - start) * (elapsed - whole)
    return times


def timeline(times: NDArray[Any], counting: bool, groups: int = 1, most: int = MAX_PERIODS) -> Timeline:
    """Choose the finest period that the data can fill, for each of `groups`. `times` has no missing values."""
    if times.dtype.kind == "f":
        return _years(times.astype(np.intp), counting)
    ordered = np.sort(times.view(np.int64))
    span, step = ordered[-1] - ordered[0], _usual_step(ordered)
    if counting or groups > 1:
        most = min(most, max(30, len(times) // (5 * groups)))
    period = next((p for p in _PERIODS if span / p.seconds <= most and p.seconds >= 0.9 * step), _PERIODS[-1])
    return _cut(times, ordered, period)


def cycles(times: NDArray[Any]) -> list[Timeline]:
    """A timeline for each cycle that the times are fine enough to show, and that they go round about twice."""
    if times.dtype.kind == "f":
        return []
    ordered = np.sort(times.view(np.int64))
    span, step = ordered[-1] - ordered[0], _usual_step(ordered)
    shows = {
        # Midnight moves by an hour when a date is stored in another time zone.
        "hour": step < _DAY and len(np.unique(ordered // 3600 % 24)) > 2,
        "day": step < 6 * _DAY,
        "month": step < _YEAR / 6,
        "quarter": _YEAR / 6 <= step < _YEAR / 3,
    }
    return [
        _cut(times, ordered, period)
        for period in _PERIODS
        if shows.get(period.name) and 1.9 * period.cycle <= span / period.seconds <= _MAX_CYCLE_PERIODS
    ]


def is_schedule(times: NDArray[Any]) -> bool:
    """Whether rows come at fixed times, as readings do. Their number then says nothing about the world."""
    distinct, sizes = np.unique(times, return_counts=True)
    gaps = np.diff(distinct).astype(float)
    if not len(gaps):
        return True
    even_steps = np.isclose(gaps, np.median(gaps), rtol=0.11).mean() >= 0.7
    return bool(even_steps and np.isclose(sizes, np.median(sizes), rtol=0.02).mean() >= 0.8)


def _usual_step(ordered: NDArray[np.int64]) -> float:
    gaps = np.diff(ordered)
    return float(np.median(gaps[gaps > 0])) if gaps.any() else 1.0


def _cut(times: NDArray[Any], ordered: NDArray[np.int64], period: Period) -> Timeline:
    codes, indexes = _evenly(period.index(times))
    partial = np.zeros(len(indexes), dtype=bool)
    if _usual_step(ordered) < 0.9 * period.seconds:
        partial[[0, -1]] = _short_ends(ordered, indexes, period)
    span = ordered[-1] - ordered[0]
    units = [p for p in _PERIODS if p.name != "quarter" and (p == period or span >= 2.5 * p.seconds)]
    elapsed = (indexes - indexes[0]) * period.seconds / units[-1].seconds
    return Timeline(period, codes, period.start(indexes), elapsed, units[-1].name, partial)


def _short_ends(ordered: NDArray[np.int64], indexes: Ints, period: Period) -> tuple[bool, bool]:
    """Whether the first period starts later, and the last ends earlier, than the data's periods usually do."""
    opens, closes = (period.start(index).astype("datetime64[s]").astype(np.int64) for index in (indexes, indexes + 1))
    firsts, lasts = np.searchsorted(ordered, opens), np.searchsorted(ordered, closes) - 1
    filled = firsts <= lasts
    late, early = (ordered[firsts] - opens)[filled], (closes - ordered[lasts])[filled]
    slack = 0.03 * period.seconds
    return late[0] > np.median(late) + slack, early[-1] > np.median(early) + slack


def _years(years: Ints, counting: bool) -> Timeline:
    codes, starts = _evenly(years)
    partial = np.zeros(len(starts), dtype=bool)
    if counting and len(starts) >= 4:
        # A bare year does not say how much of it is covered. An end far below steady neighbours is taken as cut.
        sizes = np.bincount(codes)
        for end, near, far in ((0, 1, 2), (-1, -2, -3)):
            expected = min(sizes[near], 2 * sizes[near] - sizes[far])
            partial[end] = sizes[end] < min(0.7 * expected, expected - 3 * max(expected, 0) ** 0.5)
    return Timeline(_PERIODS[-1], codes, starts, (starts - starts[0]).astype(float), "year", partial)


def _evenly(index: Ints) -> tuple[Ints, Ints]:
    """Number the periods from zero, in the data's own stride: a census every fifth year has no empty years."""
    first = index.min()
    stride = int(np.gcd.reduce(np.flatnonzero(np.bincount(index - first)))) or 1
    return (index - first) // stride, np.arange(first, index.max() + 1, stride)
