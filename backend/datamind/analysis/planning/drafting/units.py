"""A figure in one unit, held against a column in another: "5 kg" of `body_mass_g` is 5,000."""

import re
from itertools import combinations

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_called, is_quantity
from datamind.analysis.planning.drafting.patterns import C
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_SIZES: dict[str, dict[str, float]] = {
    "mass": {
        "mg milligram": 0.001,
        "g gram": 1,
        "kg kilo kilogram": 1000,
        "oz ounce": 28.349523125,
        "lb pound": 453.59237,
        "stone": 6350.29318,
        "tonne": 1e6,
    },
    "length": {
        "mm millimetre millimeter": 1,
        "cm centimetre centimeter": 10,
        "m metre meter": 1000,
        "km kilometre kilometer": 1e6,
        "inch": 25.4,
        "ft foot feet": 304.8,
        "yard": 914.4,
        "mi mile": 1_609_344,
    },
    "time": {"second": 1, "minute": 60, "hr hour": 3600, "day": 86_400, "week": 604_800},
    "age": {"month": 1, "year": 12},
    "celsius": {"c celsius centigrade": 1},
    "fahrenheit": {"f fahrenheit": 1},
    "dollars": {"dollar usd": 1},
    "euros": {"euro eur": 1},
}
_UNITS = {
    word: (kind, size) for kind, sizes in _SIZES.items() for words, size in sizes.items() for word in words.split()
}
UNIT = rf"(?:{'|'.join(word for word, (kind, _) in _UNITS.items() if kind not in ('time', 'age'))})(?:e?s)?"

# Few have stayed anywhere for more years than this, and no day has had more degrees Celsius.
_CEILING = 60


def amount_in(draft: Draft, symbol: str, column: Column, unit: str = "") -> int | float:
    """A figure in the column's own unit. `unit` is the figure's, unless the question gives it one."""
    unit = unit_after(draft, symbol) or unit
    value = draft.number(symbol) * factor(draft, unit, column)
    # A percentage of a column that holds fractions is a fraction.
    if unit in ("%", "percent") and column.numbers and column.numbers.max <= 1:
        value /= 100
    return int(value) if value % 1 == 0 else round(value, 9)


def unit_after(draft: Draft, symbol: str) -> str:
    following = re.search(rf"\b{symbol}(?: degrees?)? (%|[a-z]+|{C})", draft.original)
    word = draft.spelling(following[1]).casefold() if following else ""
    return word if word in ("%", "percent") or lexicon.singular(word) in _UNITS else ""


def is_measured_in(column: Column, word: str) -> bool:
    """Whether the column's name gives a unit of the same kind: `distance_km` for miles."""
    given = _UNITS.get(lexicon.singular(word))
    return given is not None and any(kind == given[0] for kind, _ in _own_units(column))


def unlike_units(draft: Draft) -> list[str]:
    """Two units of one kind that the question names, such as hours and minutes."""
    words = map(lexicon.singular, re.findall(r"\b(?:in|to|into|per) ([a-z]+)", draft.original))
    named = {_UNITS[word]: word for word in words if word in _UNITS}
    return next(([named[one], named[other]] for one, other in combinations(named, 2) if one[0] == other[0]), [])


def factor(draft: Draft, word: str, column: Column) -> float:
    """How many of the column's unit make one `word`. It is 1 unless both are units."""
    given = _UNITS.get(lexicon.singular(word))
    own = _own_units(column)
    if not given or given in own or not is_quantity(column):
        return 1
    if not own and _could_be_in(lexicon.singular(word), column):
        if not is_called(column, ["age"]):
            draft.assume(f"The table gives no unit for {noun(column.name)}, so it was taken to be in {word}.")
        return 1
    if not own or given[0] != own[-1][0]:
        raise Uncovered(f"a figure in {word} for {column.name!r}")
    return given[1] / own[-1][1]


def _own_units(column: Column) -> list[tuple[str, float]]:
    words = [lexicon.singular(word) for word in words_of(column.name)]
    if words[-1:] == ["min"] and is_called(column, ("duration", "time", "wait", "delay", "length")):
        words[-1] = "minute"
    return [_UNITS[each] for each in words if each in _UNITS]


def _could_be_in(unit: str, column: Column) -> bool:
    """For a column that does not say its unit."""
    is_large = column.numbers is not None and column.numbers.max > _CEILING
    if is_called(column, ["age"]) and _UNITS[unit][0] in ("age", "time"):
        return unit == "year"
    if unit in ("hour", "week"):  # Such a column more often counts minutes or days.
        return unit == "hour" and not is_large
    if unit == "year":
        return not (is_large and is_called(column, ["tenure", "duration", "length", "seniority"]))
    return {"celsius": not is_large, "fahrenheit": is_large}.get(_UNITS[unit][0], True)
