"""A named statistic of a column: how to read the column for it, compute it and word it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_integer_dtype
from scipy import stats

from datamind.methods import columns, words
from datamind.methods.outcome import Fact

_TITLES = {
    "count": "number of {} values",
    "missing": "number of missing {} values",
    "distinct": "number of distinct {} values",
    "sum": "total {}",
    "mean": "mean {}",
    "median": "median {}",
    "mode": "most common {}",
    "min": "minimum {}",
    "max": "maximum {}",
    "range": "range of {}",
    "std": "standard deviation of {}",
    "variance": "variance of {}",
    "cv": "coefficient of variation of {}",
    "cv_percent": "percentage coefficient of variation of {}",
    "sem": "standard error of the mean of {}",
    "iqr": "interquartile range of {}",
    "q1": "lower quartile of {}",
    "q3": "upper quartile of {}",
    "skewness": "skewness of {}",
    "kurtosis": "excess kurtosis of {}",
}
_SHORT = {"count": "count", "missing": "missing count", "distinct": "distinct count", "mode": "most common value"}
_COUNTS = ("count", "missing", "distinct")
_UNITLESS = (*_COUNTS, "variance", "cv", "cv_percent", "skewness", "kurtosis")
_PERCENTILE = re.compile(r"p(100|\d{1,2}(?:\.\d+)?)")
_SYMMETRIC = 0.5


@dataclass(frozen=True)
class Statistic:
    """`population` divides by n where a sample estimate divides by n - 1. A count without a column counts rows."""

    name: str
    column: str | None
    population: bool = False

    def __post_init__(self) -> None:
        if self.name not in _TITLES and not _PERCENTILE.fullmatch(str(self.name)):
            choices = ", ".join(_TITLES)
            raise ValueError(f"statistic cannot be {self.name!r}. Choose one of: {choices}, or a percentile like p90.")
        if self.column is None and self.name != "count":
            raise ValueError(f"The statistic {self.name!r} needs a column. Only 'count' works without one.")

    @property
    def counts(self) -> bool:
        return self.name in _COUNTS

    @property
    def title(self) -> str:
        """The statistic in a sentence: "mean body mass"."""
        return self._title(words.noun(self.column))

    @property
    def label(self) -> str:
        """The title with the column's unit, for tables and axes."""
        return self.title if self.name in _UNITLESS else self._title(words.label(self.column))

    @property
    def short(self) -> str:
        """The statistic without its column: "standard deviation"."""
        return _SHORT.get(self.name) or self._title("").removesuffix("of ").strip()

    def subject(self, value: Fact) -> str:
        """The title, in the words for dates where `value` is one."""
        if isinstance(value, str) and self.name in ("min", "max"):
            return f"{'earliest' if self.name == 'min' else 'latest'} {words.noun(self.column)}"
        return self.title

    def amount(self, value: Fact, digits: int = 4) -> str:
        if isinstance(value, str | bool):
            return words.shorten(str(value))
        return words.number(value, digits) if self.name in _UNITLESS else words.amount(value, self.column, digits)

    def read(self, df: pd.DataFrame) -> "pd.Series[Any]":
        """The column as this statistic needs it, indexed by position."""
        columns.require_rows(df)
        if self.column is None:
            return pd.Series(np.ones(len(df)))
        values = columns.series(df, self.column).reset_index(drop=True)
        if self.counts or (self.name == "mode" and not is_float_dtype(values)):
            return values
        if self.name in ("min", "max") and columns.holds_dates(values):
            return values
        if is_integer_dtype(values) and not values.hasnans:
            return values.astype(np.int64)
        return pd.Series(columns.numbers(df, self.column))

    def of(self, values: "pd.Series[Any]") -> Fact | None:
        """None where there are too few values."""
        known = values.dropna()
        if self.counts:
            if self.name == "distinct":
                return int(known.nunique())
            return len(known) if self.name == "count" else len(values) - len(known)
        if known.empty:
            return None
        if self.name == "mode":
            return columns.cell(known.mode().iloc[0])
        if columns.holds_dates(known):
            return columns.cell(known.min() if self.name == "min" else known.max())
        value: float = np.asarray(self._function()(known)).item()
        return value if np.isfinite(value) else None

    def _function(self) -> "Callable[[pd.Series[Any]], Any]":
        if percentile := _PERCENTILE.fullmatch(self.name):
            return lambda values: values.quantile(float(percentile[1]) / 100)
        if self.name == "cv_percent":
            return lambda values: 100 * replace(self, name="cv")._function()(values)
        ddof = 0 if self.population else 1
        functions: dict[str, Callable[[pd.Series[Any]], Any]] = {
            "range": lambda values: values.max() - values.min(),
            "std": lambda values: values.std(ddof=ddof),
            "variance": lambda values: values.var(ddof=ddof),
            "cv": lambda values: values.std(ddof=ddof) / values.mean() if values.mean() else np.nan,
            "sem": lambda values: values.sem(ddof=ddof),
            "iqr": lambda values: values.quantile(0.75) - values.quantile(0.25),
            "q1": lambda values: values.quantile(0.25),
            "q3": lambda values: values.quantile(0.75),
            "skewness": lambda values: _shape(values, stats.skew if self.population else pd.Series.skew),
            "kurtosis": lambda values: _shape(values, stats.kurtosis if self.population else pd.Series.kurt),
        }
        return functions.get(self.name, lambda values: values.agg(self.name))

    def _title(self, noun: str) -> str:
        if self.column is None:
            return "number of rows"
        if self.name == "sum" and noun.lower().startswith("total"):
            return f"sum of {noun}"
        if self.name not in _TITLES:
            return f"{_ordinal(self.name[1:])} percentile of {noun}"
        return _TITLES[self.name].format(noun)


def skew_direction(skewness: float) -> str:
    return "symmetric" if abs(skewness) < _SYMMETRIC else "right" if skewness > 0 else "left"


def _shape(values: "pd.Series[Any]", moment: Callable[[Any], Any]) -> Any:
    if values.min() == values.max():
        return np.nan
    # pandas reports zero for values on a very small scale.
    return moment((values - values.mean()) / values.std())


def _ordinal(number: str) -> str:
    plain = "." in number or number[-2:-1] == "1"
    return number + ("th" if plain else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th"))
