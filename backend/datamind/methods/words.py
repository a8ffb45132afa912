"""Column names and numbers as a reader wants them. This module imports no data library."""

import math
import re
from calendar import month_name
from collections.abc import Iterable, Sequence

MONTHS = tuple(name.lower() for name in month_name[1:])

_UNITS = {
    unit.lower(): unit
    for unit in (
        *("mg", "g", "kg", "oz", "lb", "lbs", "mm", "cm", "m", "km", "ft", "sqft", "sqm", "ml", "ms", "mph", "kph"),
        *("kcal", "bpm", "ppm", "kWh", "MWh", "kW", "Hz", "hPa", "mmHg", "USD", "EUR", "GBP", "JPY", "INR"),
    )
}
# These are units only after a word for a span of time: `tenure_days`, but not `sick_days`.
_TIME_UNITS = {"seconds", "minutes", "hours", "days", "weeks", "months", "years"}
_SPANS = {"age", "delay", "duration", "length", "stay", "tenure", "time", "wait", "in"}
_ACRONYMS = {"bmi", "cpu", "gdp", "gpa", "id", "ip", "nps", "roi", "sku", "sms", "url", "vat"}
_WORD_BREAK = re.compile(r"[_\s]+|(?<=[^\W\d])\.(?=\w)|(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_BRACKETED = re.compile(r"(.+?)[\s_]*[(\[](\w+)[)\]]")


def _parse(column: object) -> tuple[str, str]:
    """Split a column name into its words and its unit, which may be empty."""
    text = " ".join(str(column).split())
    if bracketed := _BRACKETED.fullmatch(text):
        unit = bracketed[2].lower()
        if unit in _UNITS or unit in _TIME_UNITS:
            return _parse(bracketed[1])[0], bracketed[2]
    if re.fullmatch(r"(?:Over|Under)[A-Z][a-z]+", text):  # OverTime is overtime, and has nothing to do with trends.
        return text.lower(), ""
    parts = [part for part in _WORD_BREAK.split(text) if part]
    # A lone letter before a capital is a name such as pH or eBay, not camel case.
    if len(parts) < 2 or (" " in text and "_" not in text) or re.fullmatch(r"[a-z][A-Z][a-z]*", text):
        return text.upper() if text in _ACRONYMS else text or "unnamed column", ""

    shouted = text.isupper()
    last, before = parts[-1].lower(), parts[-2].lower()
    unit = _UNITS.get(last, last if last in _TIME_UNITS and before in _SPANS else "")
    if before == "per" or (len(last) == 1 and parts[-1].isupper() and not shouted):
        unit = ""
    if unit:
        parts = parts[:-2] if before == "in" and len(parts) > 2 else parts[:-1]
    return " ".join(_word(part, shouted) for part in parts), unit


def _word(part: str, shouted: bool) -> str:
    if part.lower() in _ACRONYMS:
        return part.upper()
    return part if part.isupper() and not shouted else part.lower()


def label(name: object) -> str:
    """A column name made readable, with its unit: `body_mass_g` becomes "body mass (g)"."""
    text, unit = _parse(name)
    return f"{text} ({unit})" if unit else text


def noun(name: object) -> str:
    """The label without its unit, for sentences, where the unit follows the number."""
    return _parse(name)[0]


def number(value: float, digits: int = 3) -> str:
    """Round to `digits` significant digits, with thousands marks. Digits before the point are all kept."""
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def digits_to_tell_apart(values: Iterable[float]) -> int:
    """The fewest significant digits, from three up, at which different values read differently."""
    distinct = {float(f"{value:.12g}") for value in values}
    return next((n for n in range(3, 12) if len({number(value, n) for value in distinct}) == len(distinct)), 12)


def amount(value: float, column: object, digits: int = 3) -> str:
    """A value of a column, with its unit: "5,076 g". A year has no thousands mark."""
    text, unit = _parse(column)
    figure = number(value, digits)
    if is_year(text) and 1000 <= value < 3000:
        return figure.replace(",", "")
    return f"{figure} {unit}".rstrip()


def is_year(column: object) -> bool:
    return not {"year", "yr"}.isdisjoint(noun(column).lower().split())


def percent(value: float) -> str:
    """A percentage that reads 0% or 100% only when it is exactly that."""
    decimals = 1
    while decimals < 9 and round(value, decimals) in (0, 100) and round(value, 9) not in (0, 100):
        decimals += 1
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".") + "%"


def coefficient(value: float) -> str:
    """A correlation or an effect size, to two decimals and never as minus zero."""
    return f"{round(value, 2) + 0.0:.2f}"


def p_value(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    return f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def count(n: int, thing: str) -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{n:,} {thing}" if n == 1 else f"{n:,} {thing}s"


def first_few(items: Iterable[object], limit: int = 5) -> str:
    """Items as a bare list: "a, b, c", or "a, b and 7 more"."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def listing(items: Sequence[str], last: str = "and", *, limit: int | None = None) -> str:
    """Items as prose: "a, b and c"."""
    if limit and len(items) > limit:
        return first_few(items, limit)
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def capital(text: str) -> str:
    """Start a sentence, leaving names such as pH and iPhone alone."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def shorten(text: str, width: int = 60) -> str:
    """Cut out the middle, because long names often differ only at their ends."""
    text, tail = " ".join(text.split()), width // 3
    return text if len(text) <= width else f"{text[: width - tail - 1].rstrip()}…{text[-tail:].lstrip()}"
