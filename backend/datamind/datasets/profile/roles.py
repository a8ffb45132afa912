"""Decide what a column is for, from its heading and its values. The role decides which questions are asked of it."""

import re
from statistics import fmean

import numpy as np

from datamind.datasets.profile.headings import Heading
from datamind.datasets.profile.model import Role
from datamind.datasets.profile.tally import LabelTally, NumberTally

FEW_LEVELS = 60
_YES_AND_NO = [
    set(pair.split("/"))
    for pair in [
        "yes/no",
        "y/n",
        "true/false",
        "t/f",
        "1/0",
        "oui/non",
        "ja/nein",
        "ja/nee",
        "si/no",
        "sí/no",
        "sim/não",
    ]
]
_CODE = re.compile(r"(?=.*\d)[\w.:/#-]+")
_LINK = re.compile(r"(?:https?://|www\.)\S+")


def holds_years(heading: Heading, tally: NumberTally) -> bool:
    if len(tally.values) < 2 or not tally.whole or heading.names_key:
        return False
    low, high = float(tally.values[0]), float(tally.values[-1])
    if heading.names_year:
        two_digits = low >= 40 and high <= 99 and len(tally.values) == high - low + 1
        return two_digits or (low >= 1000 and high <= 2200)
    if heading.names_quantity or heading.names_code or not (low >= 1800 and high <= 2100):
        return False
    # With no word for it in the heading, years show by their even steps or by how fully they cover a recent span.
    steps = np.diff(tally.values)
    covers_span = low >= 1900 and high <= 2050 and len(steps) >= 0.5 * (high - low)
    return covers_span or (len(steps) >= 3 and bool((steps == steps[0]).all()) and bool(steps[0] <= 10))


def number_role(heading: Heading, tally: NumberTally) -> Role:
    """The role of a numeric column that varies and is neither years nor personal data."""
    values, distinct = tally.values, len(tally.values)
    if distinct and (role := _time_role(heading, tally)):
        return role
    if distinct == 0 or not tally.whole:
        return "measure"
    if distinct == 2 and values[0] == 0 and values[1] == 1 and not (heading.names_key and tally.total == 2):
        return "flag"
    if heading.names_key:
        return "identifier"
    if heading.names_quantity:
        return "measure"
    if _numbers_the_rows(heading, tally):
        return "identifier"
    if heading.names_code or heading.names_thing:
        return "category" if distinct <= FEW_LEVELS and tally.total >= 2 * distinct else "identifier"
    if heading.names_numbering and values[0] >= 0 and (values[0] >= 1000 or distinct > FEW_LEVELS):
        return "identifier"
    if _mostly_zero(tally) and (values[-1] >= distinct or not heading.names_class):
        return "measure"
    if heading.names_class and distinct <= FEW_LEVELS and (values[-1] <= FEW_LEVELS or tally.total >= 5 * distinct):
        return "category"
    return "category" if _looks_like_codes(tally) else "measure"


def text_role(heading: Heading, tally: LabelTally) -> Role:
    """The role of a text column that varies."""
    examples, distinct = tally.examples, len(tally.values)
    if distinct == 2 and {text.casefold() for text in examples} in _YES_AND_NO:
        return "flag"
    unique_share = distinct / tally.total
    if _share(_LINK, examples) > 0.8:
        return "identifier"
    if _is_prose(heading, examples, distinct, unique_share):
        return "identifier" if heading.names_key else "text"
    coded = _share(_CODE, examples) > 0.8
    numbered = any(char.isdigit() for text in examples for char in text)
    if heading.names_key and (numbered or unique_share > 0.5 or distinct > FEW_LEVELS):
        return "identifier"
    if coded and (unique_share > 0.9 or distinct > 5 * FEW_LEVELS or (heading.names_numbering and distinct > 12)):
        return "identifier"
    if (unique_share > 0.9 and distinct > 12) or (unique_share > 0.5 and distinct > FEW_LEVELS):
        return "identifier"
    return "category"


def _time_role(heading: Heading, tally: NumberTally) -> Role | None:
    """Decimal years can be followed as dates. Other numbers for a moment, such as 20240131, only name it."""
    values = tally.values
    low, high = float(values[0]), float(values[-1])
    if not tally.whole and low >= 1800 and high <= 2100:
        steps = np.diff(values)
        is_regular = len(steps) >= 3 and bool(steps.max() <= min(0.5, 1.2 * steps.min()))
        if heading.names_date or heading.names_year or (heading.names_time and is_regular):
            # In 2024.01 to 2024.12, or 2024.1 to 2024.4, the decimals are no fraction of the year.
            return "date" if (values % 1).max() >= 0.5 else "identifier"
    in_unix_time = any(low >= 9e8 * unit and high <= 2.2e9 * unit for unit in (1, 1000))
    as_months = tally.whole and low >= 190_001 and high <= 210_012 and bool(((values - 1) % 100 < 12).all())
    if (heading.names_date and low >= 10_000) or (heading.names_time and (in_unix_time or as_months)):
        return "identifier"
    return None


def _numbers_the_rows(heading: Heading, tally: NumberTally) -> bool:
    size = tally.total
    if len(tally.values) < 0.95 * size:
        return False
    low, high = float(tally.values[0]), float(tally.values[-1])
    gapless = len(tally.values) == high - low + 1
    if heading.names_numbering and (gapless or (tally.ordered and bool(heading.words))):
        return True
    if gapless and (size >= 20 or (size >= 5 and tally.ordered and low in (0, 1))):
        return not heading.names_class or size > FEW_LEVELS
    # Measurements that were packed this tightly would repeat.
    packed = size >= 50 and high - low < 2 * size
    long_serial = size >= 20 and low >= 1e9 and high < 2**63 and len(f"{low:.0f}") == len(f"{high:.0f}")
    return packed or (long_serial and not tally.ordered)


def _mostly_zero(tally: NumberTally) -> bool:
    """As counts of something rare are. Under a heading for codes, they also have to skip a number."""
    return bool(tally.values[0] == 0 and 2 * tally.counts[0] > tally.total)


def _looks_like_codes(tally: NumberTally) -> bool:
    """A handful of small numbers, unless they thin out from zero as counts do."""
    values = tally.values
    if tally.total < 5 * len(values):
        return False
    thins_out = values[0] == 0 and bool((np.diff(tally.counts) < 0).all())
    return len(values) == 2 or (len(values) <= 4 and values[0] >= -1 and values[-1] <= 4 and not thins_out)


def _is_prose(heading: Heading, examples: list[str], distinct: int, unique_share: float) -> bool:
    # In bytes, since Chinese or Japanese prose has few characters and no spaces.
    length = fmean(len(text.encode()) for text in examples)
    words = fmean(len(text.split()) for text in examples)
    if distinct <= FEW_LEVELS and unique_share <= 0.2:
        return length > 200
    if heading.names_prose:
        return distinct > FEW_LEVELS or unique_share > 0.5
    return length > 70 or (words >= 4 and (unique_share > 0.5 or (words >= 7 and distinct > FEW_LEVELS)))


def _share(pattern: re.Pattern[str], examples: list[str]) -> float:
    return fmean(pattern.fullmatch(text) is not None for text in examples)
