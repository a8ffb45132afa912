"""A model gives a bare figure the unit that it expects, and income becomes dollars wherever it was earned."""

import re
from collections.abc import Iterator

from datamind.datasets.profile import Profile

_CURRENCIES = {"$": "usd|dollars?", "€": "eur|euros?", "£": "gbp|pounds?", "¥": "jpy|cny|yen|yuan", "₹": "inr|rupees?"}
# Each is the ways of writing one unit.
_UNITS = (
    *(f"{re.escape(sign)}|{names}" for sign, names in _CURRENCIES.items()),
    "mm|millimet(?:er|re)s?",
    "cm|centimet(?:er|re)s?",
    "m|met(?:er|re)s?",
    "km|kilomet(?:er|re)s?",
    "inch|inches",
    "ft|foot|feet",
    "mi|miles?",
    "g|grams?",
    "kg|kilos?|kilograms?",
    "lbs?|pounds?",
    "°|deg|degrees?|celsius|fahrenheit",
    "mph",
    "s|secs?|seconds?",
    "mins?|minutes?",
    "h|hrs?|hours?|hourly",
    "days?|daily",
)
_BESIDE_A_FIGURE = re.compile(rf"([{''.join(_CURRENCIES)}])\d|\d[ -]?([^\W\d_]+|[°{''.join(_CURRENCIES)}])")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\w\s]")


def invented_units(draft: str, source: str, profile: Profile) -> Iterator[str]:
    """`source` is the result and the question. A column's name can give a unit too."""
    known = _WORD.findall(" ".join([source, *(column.name for column in profile.columns)]))
    for sign, word in _BESIDE_A_FIGURE.findall(draft):
        said = sign or word
        spellings = "|".join(unit for unit in _UNITS if re.fullmatch(unit, said, re.IGNORECASE))
        if spellings and not any(re.fullmatch(spellings, each, re.IGNORECASE) for each in known):
            yield f'The result does not give the unit "{said}".'
    for figure in re.findall(r"(\d[\d.]*) percentage points?", source):
        as_share = re.compile(rf"(?<![\d.]){re.escape(figure)}%")
        if as_share.search(draft) and not as_share.search(source):
            yield f"{figure} is in percentage points, not in percent."
