"""Find text columns that would be numbers or dates but for a few cells."""

import re
from dataclasses import dataclass
from typing import Literal

import polars as pl

from datamind.datasets.profile.headings import Heading
from datamind.datasets.profile.tally import LabelTally, commonest
from datamind.methods.words import vocabulary

MOST_MISFITS = 30
_NUMBER = r"[+-]?(?:(?:0|[1-9][0-9]{0,14})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?"
_DATE_START = re.compile(r"\d{4}[-/]\d\d?[-/]\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[ -][A-Za-z]{3,9}[ -]\d{4}")
_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%d %B %Y", "%d-%b-%Y"]
_DATE_FORMATS = [day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S")] + ["%Y-%m-%dT%H:%M:%S"]
_PLACEHOLDERS = vocabulary(
    "na n/a n.a. #n/a nan null none missing undefined unknown tbd tba ? ?? - -- --- – — . .. ..."
) | {
    "",
    "no data",
    "not available",
    "not applicable",
    "not recorded",
}


@dataclass(frozen=True)
class Mistyped:
    """`clear` says that every misfit only means "no value", so that converting the column loses nothing."""

    holds: Literal["numbers", "dates"]
    misfits: list[str]
    count: int
    clear: bool
    date_format: str | None = None


def find_mistyped(heading: Heading, tally: LabelTally) -> Mistyped | None:
    if heading.names_key or heading.names_code or heading.names_numbering:
        return None
    examples = [text for text in tally.examples if text.casefold() not in _PLACEHOLDERS]
    enough = max(3, 0.5 * len(examples))
    if sum(re.fullmatch(_NUMBER, text) is not None for text in examples) >= enough:
        trimmed = tally.values.str.strip_chars()
        if trimmed.str.contains(r"^0[0-9]+$").any():
            return None
        return _judge(tally, trimmed, trimmed.str.contains(f"^{_NUMBER}$"), None)
    if sum(_DATE_START.match(text) is not None for text in examples) >= enough:
        trial = pl.Series(examples)
        best, second = sorted(((_parses(trial, form).sum(), form) for form in _DATE_FORMATS), reverse=True)[:2]
        # A tie is between day-first and month-first, which is for the user to settle when the file is read.
        if best[0] > second[0]:
            trimmed = tally.values.str.strip_chars()
            return _judge(tally, trimmed, _parses(trimmed, best[1]), best[1])
    return None


def _parses(texts: pl.Series, date_format: str) -> pl.Series:
    return texts.str.to_datetime(date_format, strict=False).is_not_null()


def _judge(tally: LabelTally, trimmed: pl.Series, fits: pl.Series, date_format: str | None) -> Mistyped | None:
    counts = tally.counts[~fits.to_numpy()]
    if not len(counts):
        return None
    blank = trimmed.filter(~fits).str.to_lowercase().is_in(list(_PLACEHOLDERS)).to_numpy()
    fitting, meaningful = tally.total - int(counts.sum()), int(counts[~blank].sum())
    # Among a few repeated numbers, a label such as "3+" is one more level and not a fault.
    is_scale = fits.sum() <= 10 and fitting > 2 * fits.sum()
    if meaningful > max(1, 0.05 * fitting) or (meaningful and is_scale):
        return None
    misfits = tally.values.filter(~fits).gather(commonest(counts, MOST_MISFITS)).to_list()
    return Mistyped("dates" if date_format else "numbers", misfits, int(counts.sum()), not meaningful, date_format)
