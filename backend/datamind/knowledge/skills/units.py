"""Converts between units, under the names that people type. Pint only ever gets single names, never an expression."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from math import isfinite
from typing import Any

import pint

from datamind.errors import InvalidSetting

_SIZES = {"k": "kilo", "m": "mega", "g": "giga", "t": "tera", "p": "peta", "ki": "kibi", "mi": "mebi", "gi": "gibi"}
# In any case of letters. Pint would read these as nothing, or as a physicist does: C as coulomb, and mb as millibarn.
_EVERYDAY = {
    **{f"{prefix}b": f"{name}byte" for prefix, name in _SIZES.items()},
    **{name.lower(): name for name in ("g", "h", "m", "mg", "ml", "mm", "K", "Hz", "kW", "kWh", "Mbps", "Gbps")},
    **dict.fromkeys(("c", "degc", "centigrade"), "celsius"),
    **dict.fromkeys(("f", "degf"), "fahrenheit"),
    **dict.fromkeys(("kilo", "kilos"), "kilogram"),
    "fl_oz": "fluid_ounce",
    "kmh": "kph",
    "mo": "month",
    "sqft": "ft2",
    "sqm": "m2",
    "st": "stone",
    "wk": "week",
}
# Pint's plain names are the US measures, which a result should say.
_US_MEASURE = re.compile(r"\b(?:gallon|quart|pint|cup|fluid_ounce|ton)\b")
# In "pound per square inch" and "newton * meter", the word that takes the plural is the last before any "per".
_HEAD = re.compile(r"^(?:degree\b|\w+(?= force| Hg| H2O)|.*?[A-Za-z]+(?=(?:\^-?\d)?(?: per |$)))")
_UNCOUNTED = ("hertz", "lux", "siemens", "percent", "horsepower", "stone", "kelvin", "ppm")
_BITS = {"Kb": "kilobit", "Mb": "megabit", "Gb": "gigabit", "Tb": "terabit"}
_CURRENCY = re.compile(
    r"\b(?:usd|eur|gbp|jpy|cny|rmb|inr|chf|cad|aud|nzd|sek|nok|dkk|pln|brl|mxn|krw|zar|hkd|sgd|btc"
    r"|dollar|euro|yen|yuan|rupee|franc|peso|won|krona|kronor|zloty|sterling|cent|pence|bitcoin)s?\b"
)
_POWERS = {"square": 2, "sq": 2, "squared": 2, "cubic": 3, "cu": 3, "cubed": 3}
_FACTOR = re.compile(r"(?P<name>[^\W\d]+|%)(?:\^?(?P<power>-?[1-4]))?")


@dataclass(frozen=True)
class Conversion:
    """The units are spelled out, which shows how a short name was read."""

    value: float
    from_unit: str
    to_unit: str


def convert(value: float, from_unit: str, to_unit: str) -> Conversion:
    for name in (from_unit, to_unit):
        if _CURRENCY.search(name.lower()) or any(unicodedata.category(char) == "Sc" for char in name):
            raise InvalidSetting(
                f"{name} is a currency. Exchange rates change daily and DataMind does not fetch them, "
                "so multiply by your own rate with the calculator."
            )
    units, source, target = _registry(), _unit(from_unit), _unit(to_unit)
    # Bytes, angles and percentages all have no dimension, so that alone would let them convert.
    if units.get_root_units(source)[1] != units.get_root_units(target)[1]:
        raise InvalidSetting(f"{_spelled(source)} and {_spelled(target)} measure different things.")
    try:
        quantity = units.Quantity(value, source)
        result = quantity.to(target).magnitude
        is_too_cold = quantity.check("[temperature]") and round(quantity.to("kelvin").magnitude, 9) < 0
    except pint.PintError as error:
        raise InvalidSetting(f"{_spelled(source)} cannot be converted to {_spelled(target)}.") from error
    if is_too_cold:
        raise InvalidSetting(f"{value:g} {_counted(value, source)} is below absolute zero.")
    if not isfinite(result):
        raise InvalidSetting(f"{value:g} {_counted(value, source)} is too large to give in {_counted(result, target)}.")
    # An offset leaves its rounding error even on a result of zero.
    result = round(result, 10) if quantity.check("[temperature]") else result
    result = float(f"{result:.14g}") + 0.0
    return Conversion(result, _counted(value, source), _counted(result, target))


@cache
def _registry() -> Any:
    return pint.UnitRegistry()


def _unit(typed: str) -> Any:
    text = unicodedata.normalize("NFKC", typed.replace("º", "°").replace("˚", "°")).replace("**", "^")
    text = re.sub(r"(?i)°\s*(?=\w)|\bdeg(?:ree)?s?\.?\s+(?=[cfk])", "", text).replace("°", "degree")
    above, *below = (_product(part, typed) for part in re.split(r"(?i)/|\bper\b", text))
    for each in below:
        above /= each
    return above


def _product(text: str, typed: str) -> Any:
    words = re.sub(r"[.*·]|-(?!\d)", " ", text).split()
    power = next((_POWERS[word.lower()] for word in words if word.lower() in _POWERS), 1)
    words = [word for word in words if word.lower() not in _POWERS]
    words = words[1:] if len(words) > 1 and words[0].lower() == "us" else words
    # "nautical miles" is one unit, and "newton metres" is two.
    if unit := _factor("_".join(words)):
        return unit[0] ** power
    factors = [each for word in words for each in _factor(word)]
    if not factors or len(factors) < len(words):
        raise InvalidSetting(f"{typed!r} is not a unit that DataMind knows. Write it like kg, miles, °F, km/h or GB.")
    for each in factors[1:]:
        factors[0] *= each
    return factors[0] ** power


def _factor(text: str) -> list[Any]:
    """One unit, or none."""
    if parts := _FACTOR.fullmatch(_BITS.get(text) or _EVERYDAY.get(text.lower(), text)):
        name = parts["name"]
        for spelling in (name, name.lower()):
            if readings := _registry().parse_unit_name(spelling):
                prefix, unit, _ = readings[0]
                try:
                    return [_registry().Unit(prefix + unit) ** int(parts["power"] or 1)]
                except pint.PintError:
                    break
    return []


def _spelled(unit: Any) -> str:
    name = re.sub(r"(\w+) \*\* 3", r"cubic \1", re.sub(r"(\w+) \*\* 2", r"square \1", f"{unit:D}"))
    name = name.replace("baud", "bit / second").replace("square second", "second squared")
    return _US_MEASURE.sub(r"US \g<0>", name).replace("_", " ").replace(" ** ", "^").replace(" / ", " per ")


def _counted(value: float, unit: Any) -> str:
    name = _spelled(unit)
    return name if abs(value) == 1 else _HEAD.sub(lambda head: _plural(head[0]), name)


def _plural(name: str) -> str:
    if name.endswith(_UNCOUNTED):
        return name
    if name.endswith("foot"):
        return name.removesuffix("foot") + "feet"
    if name.endswith(("century", "henry")):
        return name.removesuffix("y") + "ies"
    return name + ("es" if name.endswith(("ch", "s")) else "s")
