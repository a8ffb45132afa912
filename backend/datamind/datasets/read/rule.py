"""How one column's text becomes values."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import polars as pl

Convention = Literal["point", "comma", "day", "month", "year"]


@dataclass(frozen=True)
class Rule:
    # Gives null for each value that does not fit.
    parse: Callable[[pl.Series], pl.Series]
    note: str | None = None
    warning: str | None = None
    # The way of writing that this rule assumes, where there are several: the decimal mark, or what a date starts with.
    convention: Convention | None = None
    # What to say if another convention fits every row too, and nothing else in the file decides between them.
    doubt: str | None = None
    # Whether marks such as "-" and "unknown" are missing values here, as they are among numbers and dates.
    markers: bool = True


def name_suggests(name: str, words: str) -> bool:
    """Whether a word of a name such as `orderDate` or `ZIP_CODE` matches the pattern."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", name)
    return bool(re.search(rf"\b(?:{words})\b", spaced, re.IGNORECASE))


def on_distinct(parse: Callable[[pl.Series], pl.Series], values: pl.Series) -> pl.Series:
    """Run a slow parser once for each distinct value, where values repeat."""
    if len(values) < 5_000 or values.head(5_000).n_unique() > 4_000:
        return parse(values)
    distinct = values.drop_nulls().unique()
    parsed = parse(distinct)
    return values.replace_strict(distinct, parsed, default=None, return_dtype=parsed.dtype).cast(parsed.dtype)
