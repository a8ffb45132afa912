"""Decides from one column's values which rules could read it."""

from dataclasses import dataclass, replace
from typing import cast

import polars as pl

from datamind.datasets.read.clock import time_rule
from datamind.datasets.read.dates import DATE_WORDS, counted_date_rule, date_rules, period_starts
from datamind.datasets.read.missing import MARKER, WRITTEN_BY_PROGRAMS, na_is_a_code
from datamind.datasets.read.numbers import CODE_WORDS, Mark, are_codes, number_rules, plain_number_rule, units_of
from datamind.datasets.read.options import ReadOptions
from datamind.datasets.read.remarks import quoted
from datamind.datasets.read.rule import Rule, name_suggests

TRUTH = {"true": True, "false": False}
LOOSE_TRUTH = TRUTH | dict.fromkeys(("yes", "y", "t", "1"), True) | dict.fromkeys(("no", "n", "f", "0"), False)
COORDINATE_WORDS = "lat|lon|lng|long|latitude|longitude"
PLACE_WORDS = "country|countries|iso|alpha|nation|nationality|continent|region|cc"
# Exports write a code as a formula, so that a spreadsheet keeps its zeros.
GUARDED = r'^="([^"]*)"$'
# From this share of values on, a column was meant to hold numbers or dates, and the rest are worth a warning.
NEARLY_ALL = 0.75
# Eight digits are a date by chance about once in a thousand.
ENOUGH_COMPACT_DATES = 5
# A cheap first test: digits with at most a short unit before them, or several groups of digits.
MAY_BE_A_VALUE = r"(?:^\s*|[^A-Za-z0-9 ]\s*|^\s*(?:[A-Z]{3}|Rs|kr) ?)\d|\d\D+\d|\p{Sc}\s*-"

EMPTY = Rule(lambda values: values.clear(len(values)), markers=False)
VERBATIM = Rule(lambda values: values, markers=False)


@dataclass(frozen=True)
class Evidence:
    name: str
    # Some of the column's text, without nulls.
    values: pl.Series
    marks: tuple[Mark, ...]
    separator: str | None
    # Whether the file seems to come from where the day is written before the month.
    european: bool


def infer(evidence: Evidence, options: ReadOptions) -> list[Rule]:
    """Every rule that fits all the values, the likeliest first."""
    values, name = evidence.values, evidence.name
    # Most columns are plain numbers, and a table may have thousands of them.
    if len(values) and (plain := plain_number_rule(values)):
        return _numbers_or_dates([plain], plain.parse(values), evidence, options)
    if values.str.strip_chars().is_in(["", *_text_gaps(options)]).all():
        return [EMPTY]
    values = _without_markers(values, options)
    text = _text_rule(evidence, options)
    if values.is_empty():
        return [text]
    if values.str.contains(GUARDED).all():
        return [Rule(lambda cells: cells.str.replace(GUARDED, "${1}"), 'read ="007" as the text 007.', markers=False)]
    if not _truth_rule(TRUTH).parse(values).has_nulls():
        return [_truth_rule(TRUTH)]
    if values.str.contains(MAY_BE_A_VALUE).sum() < NEARLY_ALL * len(values):
        return [text]
    if are_codes(values, name):
        return [replace(text, note="kept as text, since the digits are codes, as with leading zeros (--column-type).")]

    degrees = name_suggests(name, COORDINATE_WORDS) and not values.str.contains(r",|\..*\.").any()
    numbers = number_rules(values, (".",) if degrees else evidence.marks, evidence.separator)
    parsed = numbers[0].parse(values)
    if not parsed.has_nulls():
        return _numbers_or_dates(numbers, parsed, replace(evidence, values=values), options)
    closest, misfits = "number", values.filter(parsed.is_null())
    dated = "datetime" if values.str.contains(r"\d:\d\d").any() else "date"
    for wanted, rules in ((dated, _date_rules(values, evidence, options)), ("time", [time_rule(name)])):
        failed = values.filter(rules[0].parse(values).is_null()) if rules else values
        if failed.is_empty():
            return rules
        if len(failed) < len(misfits):
            closest, misfits = wanted, failed

    if len(units := units_of(values)) > 1 and values.str.contains(r"^\D{0,4}[\d.,\s]+\D{0,4}$").all():
        return [replace(text, warning=f"kept as text, since the units differ ({quoted(units)}). Convert them to one.")]
    if len(misfits) <= (1 - NEARLY_ALL) * len(values) and not name_suggests(name, CODE_WORDS):
        warning = (
            f"kept as text, since not every value is a {closest} ({quoted(misfits.unique(maintain_order=True), 3)}). "
            f"To read those as missing, give --column-type {f'{name}={closest}'!r}."
        )
        return [replace(text, warning=warning)]
    return [text]


def infer_declared(evidence: Evidence, options: ReadOptions) -> list[Rule]:
    """Text in a typed format was meant as text, except that programs often leave dates unparsed."""
    values = evidence.values
    rules = _date_rules(values, evidence, options) if values.str.contains(r"\d[-/. ]").all() else []
    return rules if rules and not rules[0].parse(values).has_nulls() else [VERBATIM]


def forced(wanted: str, evidence: Evidence, options: ReadOptions) -> list[Rule]:
    """The rules for a type that the user asked for, whether or not every value fits."""
    values = _without_markers(evidence.values, options)
    if wanted == "text":
        return [VERBATIM]
    if wanted == "boolean":
        return [_truth_rule(LOOSE_TRUTH)]
    if wanted == "time":
        return [time_rule(evidence.name, forced=True)]
    if wanted in ("integer", "number"):
        rules = number_rules(values, evidence.marks, evidence.separator)
        return [_as_type(rule, pl.Int64() if wanted == "integer" else pl.Float64()) for rule in rules]
    rules = date_rules(period_starts(values), yearfirst=options.yearfirst, european=evidence.european, dated=True)
    rules = [_from_period_starts(rule) for rule in rules] or [counted_date_rule(values)]
    return [_as_type(rule, pl.Date() if wanted == "date" else pl.Datetime("us")) for rule in rules]


def _numbers_or_dates(numbers: list[Rule], parsed: pl.Series, evidence: Evidence, options: ReadOptions) -> list[Rule]:
    name, values = evidence.name, evidence.values
    dated = name_suggests(name, DATE_WORDS)
    flag = f"If they are, give --column-type {f'{name}=date'!r}."
    low, high = cast(float, parsed.min()), cast(float, parsed.max())
    # Hours, minutes and seconds may follow, but most numbers of that length are ids.
    scales = (1, 10**2, 10**4, 10**6) if dated else (1,)
    if parsed.dtype == pl.Int64 and any(19_000_101 <= low // scale <= high // scale <= 20_991_231 for scale in scales):
        rules = _date_rules(values, evidence, options)
        if rules and not rules[0].parse(values).has_nulls():
            if dated or (values.n_unique() >= ENOUGH_COMPACT_DATES and not name_suggests(name, CODE_WORDS)):
                return rules
            return [replace(numbers[0], warning=f"read as numbers, but they could be dates as YYYYMMDD. {flag}")]
    if dated and 20_000 <= low <= high <= 60_000:
        warning = f"read as numbers, but they could be dates as a spreadsheet's serial numbers. {flag}"
        return [replace(numbers[0], warning=warning)]
    if dated and (6e8 <= low <= high <= 3e9 or 6e11 <= low <= high <= 3e12):
        return [replace(numbers[0], warning=f"read as numbers, but they could be dates in Unix time. {flag}")]
    return numbers


def _date_rules(values: pl.Series, evidence: Evidence, options: ReadOptions) -> list[Rule]:
    dated = name_suggests(evidence.name, DATE_WORDS)
    return date_rules(values, yearfirst=options.yearfirst, european=evidence.european, dated=dated)


def _without_markers(values: pl.Series, options: ReadOptions) -> pl.Series:
    return values.filter(~values.str.contains(MARKER) | values.str.strip_chars().is_in(options.not_missing))


def _text_gaps(options: ReadOptions) -> list[str]:
    return [word for word in WRITTEN_BY_PROGRAMS if word not in options.not_missing]


def _text_rule(evidence: Evidence, options: ReadOptions) -> Rule:
    gaps = [" ", *_text_gaps(options)]
    note = warning = None
    if "NA" in gaps and na_is_a_code(evidence.values):
        gaps.remove("NA")
        if (evidence.values == "NA").any():
            remark = "'NA' was kept as a code like the others. If it means missing, give --missing NA."
            sure = name_suggests(evidence.name, PLACE_WORDS) or evidence.values.n_unique() > 100
            note, warning = (remark, None) if sure else (None, remark)

    def parse(values: pl.Series) -> pl.Series:
        found = values.is_in(gaps)
        return values.set(found, None) if found.any() else values

    return Rule(parse, note, warning, markers=False)


def _truth_rule(words: dict[str, bool]) -> Rule:
    def parse(values: pl.Series) -> pl.Series:
        return values.str.strip_chars().str.to_lowercase().replace_strict(words, default=None, return_dtype=pl.Boolean)

    return Rule(parse)


def _from_period_starts(rule: Rule) -> Rule:
    return replace(rule, parse=lambda values: rule.parse(period_starts(values)))


def _as_type(rule: Rule, dtype: pl.DataType) -> Rule:
    def parse(values: pl.Series) -> pl.Series:
        parsed = rule.parse(values)
        if dtype == pl.Int64 and parsed.dtype == pl.Float64:
            parsed = parsed.set(parsed % 1 != 0, None)
        return parsed.cast(dtype, strict=False)

    return replace(rule, parse=parse)
