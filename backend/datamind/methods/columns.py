"""Read a frame's column as numbers, categories or times, or say plainly why it cannot be."""

import calendar
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_numeric_dtype

from datamind.methods import words
from datamind.methods.outcome import Fact

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

YES = {"yes", "y", "true", "1"}
NO = {"no", "n", "false", "0"}
_NUMERIC = {"boolean", "integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"date", "datetime", "datetime64"}
_CYCLES = (calendar.month_name[1:], calendar.month_abbr[1:], calendar.day_name[:], calendar.day_abbr[:])
_MAX_RELABELLED = 100


@dataclass(frozen=True)
class Groups:
    """A column as categories. `codes` holds each row's position in `levels`, or -1 where it is missing."""

    column: str
    codes: Ints
    levels: "pd.Index[Any]"

    def __len__(self) -> int:
        return len(self.levels)

    def value(self, code: int) -> Fact:
        return cell(self.levels[code])

    def text(self, code: int) -> str:
        """The category as it appears in tables, charts and the keys of facts."""
        text = str(self.value(code))
        return text if text.strip() else "(blank)"

    def phrase(self, code: int) -> str:
        """The category in a sentence, with its column where it would mean nothing alone."""
        text = words.shorten(self.text(code))
        if words.is_year(self.column):
            return text
        if text.lower() in YES | NO or not isinstance(self.value(code), str):
            return f"{words.noun(self.column)} = {text}"
        return f"{words.noun(self.column)} {text}" if len(text) == 1 and text.isascii() else text


def cell(value: object) -> Fact:
    """A value of a table as a fact: a date without its midnight, and a whole number without its point."""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if np.isfinite(value) else str(value)
    return value if isinstance(value, Fact) else str(value)


def require_rows(df: pd.DataFrame) -> None:
    if not isinstance(df, pd.DataFrame):
        raise ValueError(f"The first argument must be a data frame, not a {type(df).__name__}.")
    if df.empty:
        raise ValueError("The table has no rows. If it was filtered, check that the filter matches some.")


def require_choice(argument: str, value: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{argument} cannot be {value!r}. Choose one of: {', '.join(choices)}.")


def require_different(first: str, second: str) -> None:
    if first == second:
        raise ValueError(f"Column {first!r} was given twice. Choose two different columns.")


def require_variation(values: Floats, name: str) -> None:
    if values.min() == values.max():
        raise ValueError(f"Column {name!r} is {values[0]:g} in every usable row. Choose a column that varies.")


def require_fraction(argument: str, value: float) -> None:
    if not isinstance(value, float) or not 0 < value < 1:
        raise ValueError(f"{argument} cannot be {value!r}. Give a number between 0 and 1.")


def require_count(argument: str, value: int | None) -> None:
    if value is not None and (not isinstance(value, int) or value < 1):
        raise ValueError(f"{argument} cannot be {value!r}. Give a whole number from 1 up.")


def names(columns: str | Sequence[str]) -> list[str]:
    """One name or several, as a list without repeats."""
    return [columns] if isinstance(columns, str | int) else list(dict.fromkeys(columns))


def series(df: pd.DataFrame, name: str) -> "pd.Series[Any]":
    require_rows(df)
    if not isinstance(name, str | int):
        raise ValueError(f"Give one column name, not {name!r}.")
    if name not in df.columns:
        known = {str(column).lower(): column for column in df.columns}
        nearest = get_close_matches(str(name).lower(), known, n=3, cutoff=0.5)
        hint = "The nearest names are" if nearest else "Its columns include"
        listed = ", ".join(repr(known[key]) for key in nearest or list(known)[:10])
        raise ValueError(f"The table has no column {name!r}. {hint}: {listed}.")
    found = df[name]
    if found.ndim > 1:
        raise ValueError(f"The table has several columns named {name!r}. Rename all but one.")
    return found


def _content(column: "pd.Series[Any]") -> str:
    return infer_dtype(column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column)


def holds_numbers(column: "pd.Series[Any]") -> bool:
    return is_numeric_dtype(column) or _content(column) in _NUMERIC


def holds_dates(column: "pd.Series[Any]") -> bool:
    return _content(column) in _DATES


def numbers(df: pd.DataFrame, name: str) -> Floats:
    """The column as floats, with NaN for what is missing or infinite. True counts as 1."""
    column = series(df, name)
    if not holds_numbers(column) and column.notna().any():
        example = words.shorten(str(column.iloc[int(column.notna().argmax())]), 30)
        kind = "dates" if holds_dates(column) else "durations" if "timedelta" in _content(column) else "text"
        raise ValueError(
            f"Column {name!r} holds {kind} such as {example!r}, but numbers are needed. "
            "Choose a numeric column, or convert this one first."
        )
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    finite = np.isfinite(values)
    if not finite.any():
        raise ValueError(f"Column {name!r} has no usable values: all are missing or infinite. Choose another column.")
    return values if finite.all() else np.where(finite, values, np.nan)


def groups(df: pd.DataFrame, name: str) -> Groups:
    """The column as categories, in their natural order."""
    column = series(df, name)
    try:
        codes, levels = column.factorize(sort=True)
    except TypeError as error:
        raise ValueError(f"Column {name!r} holds lists or mixed objects. Convert it with .astype(str).") from error
    if not len(levels):
        raise ValueError(f"Column {name!r} has no usable values: all are missing. Choose another column.")
    found = list(levels) if len(levels) <= _MAX_RELABELLED else []
    if found and all(isinstance(each, pd.Interval) and each.closed == "right" for each in found):
        return Groups(name, codes, pd.Index([_band(each, is_first=each is found[0]) for each in found]))
    for cycle in _CYCLES:
        if found and set(found) <= set(cycle):
            ordered = pd.Index(sorted(found, key=cycle.index))
            return Groups(name, np.where(codes < 0, -1, ordered.get_indexer(pd.Index(found))[codes]), ordered)
    return Groups(name, codes, pd.Index(levels))


def _band(interval: "pd.Interval[Any]", is_first: bool) -> str:
    if not isinstance(interval.left, int | float | np.number):
        return str(interval)
    # pandas moves the first edge down by a thousandth, to take the lowest value in.
    edge = float(interval.left)
    lowest = round(edge + 0.001, 6)
    start = words.number(lowest, 6) if is_first and lowest == round(lowest, 2) else f"over {words.number(edge, 6)}"
    return f"{start} to {words.number(interval.right, 6)}"


def tied(values: NDArray[Any], best: float) -> Ints:
    """The positions that equal `best`, allowing for the rounding of sums."""
    return np.flatnonzero(np.isclose(values, best, rtol=1e-12, atol=0))
