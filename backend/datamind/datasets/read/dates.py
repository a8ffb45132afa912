"""Reads dates in the orders and spellings that people use."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, cast

import polars as pl

from datamind.datasets.read.clock import CLOCK, since_midnight, whole_number
from datamind.datasets.read.rule import Rule, on_distinct

Order = Literal["month", "day", "year"]

# English, German, French, Spanish, Portuguese, Italian and Dutch. Each may be cut short after three letters.
MONTH_NAMES = (
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février fevrier febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
MONTHS = {
    name[:length]: str(number)
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
DATE_WORDS = (
    r"\w*date|date\w*|day|dt|dob|datum|fecha|data|dia|jour|tag|time|timestamp|ts|period|week|日付|日期|年月日"
    r"|created|updated|modified|\w+ed (?:at|on)|yyyymmdd\w*"
)

WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+"
ZONE = r"\s*(?:z|utc|gmt)?(?:(?<sign>[-+])(?<zone_hour>\d\d):?(?<zone_minute>\d\d)?)?(?: utc)?"
# Abbreviations such as CST name several zones, so they give no offset.
ZONE_NAME = r"(\d|[ap]m) (?:[a-z]{1,2}[sd]t|[cew]et)\b"
DAY, NAME, YEAR = r"(?<day>\d{1,2})(?:st|nd|rd|th|er)?", r"(?<month>\p{L}{3,10})\.?", r"(?<year>\d{4}|\d\d)"
SHAPES = {
    "year first": r"(?<year>\d{4})[-/.年년] ?(?<month>\d{1,2}|\p{L}{3,10})[-/.月월] ?(?<day>\d{1,2})[日일.]?",
    "digits": r"(?<day>\d{1,2})[-/](?<month>\d{1,2})[-/]" + YEAR,
    "points": r"(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?(?<year>\d{4})",
    "short points": r"(?<day>\d\d)\.(?<month>\d\d)\.(?<year>\d\d)",
    # These are version numbers unless the column's name says otherwise.
    "bare points": r"(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d\d)",
    "day, name": rf"{DAY}\.?[-/ ]?(?:de |of )?{NAME}[-/, ]*(?:de )?{YEAR}",
    "name, day": rf"{NAME}[-/ ]{DAY}[-/, ]+{YEAR}",
    "compact": r"(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)",
}
ORDERED_SHAPES = {"digits", "points", "short points", "bare points"}
LAST_SHORT_YEAR = 49
ORDER_NOTES: dict[Order, str] = {
    "day": "the day first (--dayfirst)",
    "month": "the month first (--dayfirst)",
    "year": "the year first (--yearfirst)",
}


@dataclass(frozen=True)
class DateFormat:
    shapes: tuple[str, ...]
    order: Order = "month"
    timed: bool = True
    # The one offset from UTC, in minutes, that all values have; None to convert each to UTC.
    offset: int | None = None

    def parse(self, values: pl.Series) -> pl.Series:
        if "year first" in self.shapes and not self.offset:
            quick = _iso(values, timed=self.timed)
            if quick.null_count() == values.null_count():
                return quick
        return on_distinct(self._parse, values)

    def _parse(self, values: pl.Series) -> pl.Series:
        parts = self.parts(values)
        if not self.timed:
            return parts.select(pl.when(pl.col("hour").is_null()).then("date")).to_series()
        moment = pl.col("date").cast(pl.Datetime("us")) + pl.duration(microseconds=since_midnight() // 1_000)
        if self.offset is None:
            return parts.select(moment - pl.duration(minutes="offset")).to_series()
        return parts.select(pl.when(pl.col("offset") == self.offset).then(moment)).to_series()

    def parts(self, values: pl.Series) -> pl.DataFrame:
        text = _tidy(values)
        found = []
        for shape in self.shapes:
            parts = text.str.extract_groups(_pattern(shape)).struct.unnest()
            if shape in ORDERED_SHAPES and self.order != "day":
                swap = "month" if self.order == "month" else "year"
                parts = parts.rename({"day": swap, swap: "day"})
            found.append(parts)
        parts = found[0]
        for other in found[1:]:
            parts = pl.DataFrame({column.name: column.fill_null(other[column.name]) for column in parts})
        year = pl.col("year").cast(pl.Int32, strict=False)
        century = (
            pl.when(pl.col("year").str.len_bytes() > 2).then(0).when(year > LAST_SHORT_YEAR).then(1900).otherwise(2000)
        )
        written = pl.concat_str(year + century, pl.col("month").replace(MONTHS), "day", separator="-")
        minutes = whole_number("zone_hour") * 60 + whole_number("zone_minute")
        offset = pl.when(pl.col("sign") == "-").then(-minutes).otherwise(minutes)
        return parts.with_columns(date=written.str.to_date("%Y-%m-%d", strict=False), offset=offset)


def date_rules(values: pl.Series, *, yearfirst: bool | None, european: bool, dated: bool) -> list[Rule]:
    """The likeliest first of the readings that fit the most values: several, if the order could be either."""
    if len(values) and not _iso(values, timed=False).has_nulls():
        return [Rule(DateFormat(("year first",), timed=False, offset=0).parse)]
    text = _tidy(values)
    allowed = [shape for shape in SHAPES if dated or shape != "bare points"]
    shapes = tuple(shape for shape in allowed if text.str.contains(_pattern(shape)).any())
    if not shapes:
        return []
    parts = DateFormat(shapes, "day").parts(values)
    offsets = parts["offset"].unique()
    timed = parts["hour"].is_not_null().any()
    base = DateFormat(shapes, timed=timed, offset=offsets[0] if len(offsets) == 1 else None)
    short_years = (parts["year"].str.len_bytes() == 2).any()
    traits = [f"two-digit years taken as {1901 + LAST_SHORT_YEAR} to {2000 + LAST_SHORT_YEAR}"] * short_years
    if base.offset != 0:
        traits.append("times converted to UTC" if base.offset is None else "local times, without their offset from UTC")
    if values.str.to_lowercase().str.contains(ZONE_NAME).any():
        traits.append("local times, without the name of their zone")
    if "compact" in shapes:
        traits.append("the form YYYYMMDD (--column-type)")
    if not ORDERED_SHAPES.intersection(shapes):
        return [Rule(base.parse, _note(traits))]

    dotted = "digits" not in shapes
    orders: list[Order] = ["day", "month"] if european or dotted else ["month", "day"]
    if short_years and yearfirst is not False:
        orders = ["year"] if yearfirst else [*orders, "year"]
    readings = {order: replace(base, order=order).parse(values) for order in orders}
    fewest = min(reading.null_count() for reading in readings.values())
    readings = {order: reading for order, reading in readings.items() if reading.null_count() == fewest}
    ranked = _ranked(readings)
    if dotted and "day" in ranked and "year" not in ranked:
        ranked = ["day"]
    rules = [
        Rule(replace(base, order=order).parse, _note([ORDER_NOTES[order], *traits]), convention=order)
        for order in ranked
    ]
    if len(ranked) > 1 and not readings[ranked[0]].equals(readings[ranked[1]]):
        flag = {"day": "--no-dayfirst", "month": "--dayfirst", "year": "--no-yearfirst"}[ranked[0]]
        doubt = f"the dates fit more than one order, and were read {ranked[0]} first. If that is wrong, give {flag}."
        rules[0] = replace(rules[0], doubt=doubt)
    return rules


def _ranked(readings: dict[Order, pl.Series]) -> list[Order]:
    """Real dates lie close together or fall on the first of the month; misread ones are scattered."""
    dates = {order: reading.drop_nulls().cast(pl.Datetime) for order, reading in readings.items()}
    if any(found.is_empty() for found in dates.values()):
        return list(dates)
    spans = {order: cast(datetime, found.max()) - cast(datetime, found.min()) for order, found in dates.items()}
    if "year" in spans and len(spans) > 1:
        others = min(span for order, span in spans.items() if order != "year")
        # Most dates with a short year could start with it, so that needs strong evidence.
        if spans["year"] * 3 >= others:
            del spans["year"]
    tightest = min(spans.values()) + timedelta(days=1)

    def unlikeliness(order: Order) -> tuple[bool, bool]:
        monthly = (dates[order].dt.day() == 1).all() and dates[order].dt.month().n_unique() > 2
        return not monthly, spans[order] > 2 * tightest

    return sorted(spans, key=unlikeliness)


def counted_date_rule(values: pl.Series) -> Rule:
    """Dates given as a count: a spreadsheet's days since 1900, or Unix time in seconds or milliseconds."""
    typical = cast(float | None, values.cast(pl.Float64, strict=False).median()) or 0
    unit, start, origin = (
        (86_400_000, datetime(1899, 12, 30), "a spreadsheet's serial numbers")
        if typical < 1e6
        else (1_000 if typical < 1e11 else 1, datetime(1970, 1, 1), "Unix time")
    )

    def parse(texts: pl.Series) -> pl.Series:
        count = pl.lit(texts.str.strip_chars().cast(pl.Float64, strict=False)) * unit
        count = pl.when(count.is_between(0, 1e14)).then(count.round()).cast(pl.Int64)
        moment = pl.lit(start) + pl.duration(milliseconds=count, time_unit="us")
        return pl.select(moment).to_series()

    return Rule(parse, f"read as dates, from {origin}.")


def period_starts(values: pl.Series) -> pl.Series:
    """A year or a month written as its first day."""
    text = values.str.strip_chars().str.replace(r"^(\d{4})$", "${1}-01")
    text = text.str.replace(r"^(\d{4})[-/M ]?(\d\d|\p{L}{3,10})$", "${1}-${2}-01")
    text = text.str.replace(r"^(\d\d?)[-/](\d{4})$", "${2}-${1}-01")
    return text.str.replace(r"^(\p{L}{3,10})[-/ ](\d{4}|\d\d)$", "1 ${1} ${2}")


def _iso(values: pl.Series, *, timed: bool) -> pl.Series:
    if timed:
        spaced = values.str.replace("T", " ", literal=True).str.strip_suffix("Z")
        moments = spaced.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", strict=False, time_unit="us")
    else:
        moments = values.str.to_date("%Y-%m-%d", strict=False)
    # Polars takes the 24 of 24-01-05 for a year of the first century.
    return moments.set(moments.dt.year() < 1000, None)


def _tidy(values: pl.Series) -> pl.Series:
    text = values.str.strip_chars().str.to_lowercase().str.replace(WEEKDAY, "").str.replace(ZONE_NAME, "${1}")
    text = text.str.replace(r" ?[(（][月火水木金土日][)）]", "").str.replace(r"(\d)[時时](\d\d)分$", "${1}:${2}")
    text = text.str.replace(r"^(\d{8})(\d\d)$", "${1}${2}00").str.replace(r"^(\d{8})t?(\d{4})$", "${1}${2}00")
    text = text.str.replace(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)(z?)$", "${1} ${2}:${3}:${4}${5}")
    # As in "Feb 10 12:00:00 +0000 2015", where the year comes after the time.
    return text.str.replace(r"^([a-z]{3}) +(\d\d?) (\d\d:.*) (\d{4})$", "${1} ${2} ${4} ${3}")


def _pattern(shape: str) -> str:
    return rf"^{SHAPES[shape]}(?:(?:t|,?\s+(?:at |- )?|[:_]){CLOCK}{ZONE})?$"


def _note(traits: list[str]) -> str | None:
    return f"read as dates, with {' and '.join(traits)}." if traits else None
