"""The steps that change one column's cells: what each takes from the column, and its Polars expression."""

import math
from typing import Any

import polars as pl

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.steps import (
    Cap,
    Convert,
    Impute,
    MergeSpellings,
    SentinelToMissing,
    Trim,
    Value,
    ValueStep,
    quoted,
)
from datamind.errors import InvalidSetting
from datamind.methods import text_patterns as patterns

INT64 = range(-(2**63), 2**63)


def fit(step: ValueStep, cells: pl.Series) -> Change:
    """Check the step against the column as the earlier steps left it, and work out the values that it needs."""
    match step:
        case Trim() | MergeSpellings():
            _require(step, cells, "text")
        case SentinelToMissing():
            for value in step.values:
                _as_cell(step, "values", value, cells)
        case Convert():
            _require(step, cells, "text")
            if step.to == "number":
                numbers = cells.to_frame("cells").select(_matching(pl.col("cells"), patterns.NUMBER)).to_series()
                return Change(step=step, whole=numbers.str.contains(f"^{patterns.WHOLE_NUMBER}$").all())
        case Cap():
            _require(step, cells, "numbers")
            return _fit_cap(step, cells)
        case Impute():
            return Change(step=step, fill=_filling(step, cells))
    return Change(step=step)


def expression(change: Change, cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """The cells after the change. `dtype` is their type before it."""
    match step := change.step:
        case Trim():
            return cells.str.strip_chars(patterns.SPACES).replace("", None)
        case MergeSpellings():
            return cells.replace(step.replacements)
        case SentinelToMissing():
            codes = pl.Series([_typed(value, dtype) for value in step.values], dtype=dtype).unique()
            return cells.replace(codes.to_list(), None)
        case Convert(format=str(date_format)):
            texts = _matching(cells, patterns.date_pattern(date_format)).str.replace(patterns.MONTH_NAME, "${1}")
            times = texts.str.to_datetime(patterns.with_short_months(date_format), time_unit="us", strict=False)
            return times if "%H" in date_format else times.dt.date()
        case Convert():
            return _matching(cells, patterns.NUMBER).cast(pl.Int64 if change.whole else pl.Float64)
        case Cap():
            return cells if change.lower is None and change.upper is None else cells.clip(change.lower, change.upper)
        case _:
            return cells.fill_null(pl.lit(change.fill, dtype))


def count_changed(step: ValueStep, before: pl.Series, after: pl.Series) -> int:
    if not isinstance(step, Convert):
        return int(before.ne_missing(after).sum())
    if after.null_count() == len(after) > before.null_count():
        raise misfit(step, "to" if step.format is None else "format", f"no cell reads as a {step.to}")
    return after.null_count() - before.null_count()


def misfit(step: ValueStep, field: str, problem: str) -> InvalidSetting:
    return InvalidSetting(
        f"The recipe's {step.action} step on {step.column!r}, field {field}: {problem}. "
        "Correct the step, or set on = false."
    )


def _matching(cells: pl.Expr, pattern: str) -> pl.Expr:
    return cells.str.strip_chars(patterns.SPACES).str.extract(f"^({pattern})$")


def _content(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "numbers"
    return "text" if dtype == pl.String else "true and false" if dtype == pl.Boolean else "dates or times"


def _require(step: ValueStep, cells: pl.Series, content: str, field: str = "column") -> None:
    if _content(cells.dtype) != content:
        raise misfit(step, field, f"this needs {content}, but the column holds {_content(cells.dtype)}")


def _typed(value: Any, dtype: pl.DataType) -> Any:
    return float(value) if dtype.is_float() else int(value) if dtype.is_integer() else value


def _as_cell(step: ValueStep, field: str, value: Value, cells: pl.Series) -> Any:
    content = "text" if isinstance(value, str) else "true and false" if isinstance(value, bool) else "numbers"
    if content != _content(cells.dtype):
        raise misfit(step, field, f"{quoted(value)} does not fit a column of {_content(cells.dtype)}")
    if cells.dtype.is_integer() and not (int(value) == value and int(value) in INT64):
        raise misfit(step, field, f"{quoted(value)} does not fit a column of whole numbers")
    return _typed(value, cells.dtype)


def _finite(cells: pl.Series) -> pl.Series:
    return cells.filter(cells.is_finite())


def _fit_cap(step: Cap, cells: pl.Series) -> Change:
    if step.lower is not None or step.upper is not None:
        given = {"lower": step.lower, "upper": step.upper}
        limits = {field: _as_cell(step, field, limit, cells) for field, limit in given.items() if limit is not None}
        return Change(step=step, **limits)
    finite = _finite(cells)
    q1, q3 = (finite.quantile(share, "linear") or 0.0 for share in (0.25, 0.75))
    lower, upper = (_tidy(limit) for limit in (q1 - step.reach * (q3 - q1), q3 + step.reach * (q3 - q1)))
    if cells.dtype.is_integer():
        lower, upper = math.ceil(lower), math.floor(upper)
    # Where the middle half is one value, capping would flatten the column to it.
    if q1 == q3 or lower > upper:
        return Change(step=step)
    lowest: Any = cells.min()
    highest: Any = cells.max()
    return Change(step=step, lower=lower if lowest < lower else None, upper=upper if highest > upper else None)


def _filling(step: Impute, cells: pl.Series) -> Any:
    if step.value is not None:
        return _as_cell(step, "value", step.value, cells)
    if cells.dtype.is_temporal():
        raise misfit(step, "column", "dates and times cannot be filled")
    known = _finite(cells) if cells.dtype.is_numeric() else cells.drop_nulls()
    if known.is_empty():
        raise misfit(step, "using", "the column has no value to fill its gaps from")
    if step.using == "commonest":
        return known.mode().sort()[0]
    _require(step, cells, "numbers", field="using")
    middle: Any = known.median() if step.using == "median" else known.mean()
    # Rounded, so that a count stays a count.
    return min(round(middle), INT64[-1]) if cells.dtype.is_integer() else _tidy(middle)


def _tidy(value: float) -> float:
    """Without the dust of binary arithmetic: 5.55, not 5.550000000000001."""
    return float(f"{value:.14g}")
