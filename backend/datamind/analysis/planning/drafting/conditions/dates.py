"""Days, months and years as conditions on rows."""

import re
from collections.abc import Callable
from datetime import date

from datamind.analysis.linking.literals import MONTHS as MONTH_NUMBERS
from datamind.analysis.linking.mentions import DateMention
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import is_amount, is_date, is_date_or_year, reaches
from datamind.analysis.planning.drafting.patterns import CHANGE, FALL, C, D, F, Match, N, either
from datamind.analysis.planning.drafting.periods import YEARS, date_column
from datamind.analysis.planning.drafting.units import UNIT
from datamind.analysis.planning.expressions import (
    MONTHS,
    WEEKDAYS,
    Apply,
    Cases,
    Col,
    Comparison,
    Condition,
    Const,
    Expression,
    Value,
    equals,
)
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_OPENINGS: dict[str, Comparison] = {"before": "<", "after": ">", "since": ">=", "until": "<=", "through": "<="}
_OPENINGS |= {"prior to": "<", "<": "<", ">": ">", "<=": "<=", ">=": ">="}
_CLOSINGS: dict[str, Comparison] = {"or later": ">=", "or after": ">=", "and later": ">=", "onwards": ">="}
_CLOSINGS |= {"onward": ">=", "or newer": ">=", "or earlier": "<=", "or before": "<=", "and earlier": "<="}
_WEEKDAYS = {name.lower(): name for name in WEEKDAYS}
_QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4} | {f"q {n}": n for n in range(1, 5)}

_MONTH = "|".join(MONTH_NUMBERS)
_WEEKDAY = rf"(?:{'|'.join(_WEEKDAYS)})s?"
# "May" is a month only where a verb could not stand.
_LONE_MONTH = either(
    *(name for name in MONTH_NUMBERS if name not in ("may", "mar")),
    r"(?:(?<=in )|(?<=and )|(?<=to )|(?<=or )|(?<=of )|(?<=from )|(?<=between )|(?<=, ))(?:may|mar)",
    r"(?:may|mar)(?= F\d)",
)

# It gives the symbol of the condition that the rows' time is before, at or after the one that is written.
Comparer = Callable[[Draft, str, Comparison], str]


def take_periods(draft: Draft) -> None:
    draft.apply(r"(first|second|last) half of", _half_of_a_year)
    years = [symbol for symbol in re.findall(N, draft.text) if _is_year(draft, symbol)]
    year = rf"(?:{'|'.join(years)})\b"
    _take_times(draft, D, _compare_day)
    if years:
        _take_months_of_years(draft, year)
        draft.apply(rf"({year}) s", _decade)
        # "Over 2000" and "2000 grams" are amounts.
        _take_times(draft, rf"(?<![<>=] )(?:year )?{year}(?! (?:{UNIT}|rows)\b)", _compare_year)
        draft.apply(rf"({C}) ({F})", _after_its_column)
    _take_recurring(draft)


def keep_yearly_groups(draft: Draft) -> None:
    """In "by year since 2010" the one word both divides the rows and picks them, and a condition would use it up."""

    def twice(match: Match) -> str | None:
        is_a_year = match[1] == "year" or draft.candidates(match[1], lambda column: column.is_year)
        return f"{match[0]} for {match[1]}" if is_a_year else None

    if draft.is_brief:
        limit = r"[<>]=?|before|after|since|until|from|between|in|for"
        draft.rewrite(rf"(?:by|per|each) ({C}|year)(?= (?:{limit}) {N})", twice)


def take_last_year(draft: Draft) -> None:
    """In "the wind up to 2013", no wind comes near the figure, so it is a year."""

    def until(match: Match) -> str | None:
        figure = draft.number(match[1])
        is_an_amount = any(reaches(each, figure, figure) for each in draft.columns_in(draft.text, is_amount))
        has_years = _is_year(draft, match[1]) and draft.columns(is_date_or_year)
        return f"until {match[1]}" if has_years and not is_an_amount else None

    draft.rewrite(rf"<= ({N})", until)


def _take_times(draft: Draft, time: str, compare_time: Comparer) -> None:
    def span(match: Match) -> str:
        return f"{compare_time(draft, match[1], '>=')} and {compare_time(draft, match[2], '<=')}"

    def single(match: Match) -> str:
        return compare_time(draft, match[2], _OPENINGS.get(match[1]) or _CLOSINGS.get(match[3], "=="))

    if not _compares_two_times(draft):
        draft.rewrite(_span_of(time), span)
    draft.rewrite(rf"(?:({'|'.join(_OPENINGS)}) )?({time})(?: ({'|'.join(_CLOSINGS)}))?", single)


def _span_of(time: str) -> str:
    """Such as "between A and B" and "A to B", but not "A and B"."""
    return rf"(?:between |from |(?=(?:{time}) (?:to|through) ))({time}) (?:and|to|until|through) ({time})"


def _compares_two_times(draft: Draft) -> bool:
    """A change "from 2002 to 2007" leaves out the years between. Rain falls without changing."""
    compares = draft.find(rf"{CHANGE}|differ(?:s|ed|ence)?|compar\w+")
    falls = draft.find(FALL) and not draft.find(rf"how much {C} (?:fell|falls)")
    return bool(compares or falls)


def _take_months_of_years(draft: Draft, year: str) -> None:
    """A lone "March 2012" is a month and a year. A range of such, or a pair, needs the two as one."""
    month = rf"(?:{_MONTH})(?: of)? {year}"
    bound = draft.find(rf"(?:{'|'.join(_OPENINGS)}) {month}|{month} (?:{'|'.join(_CLOSINGS)})")
    # In "March through August 1978", the year is that of both.
    is_bounded = bound and not draft.find(_span_of(_MONTH))
    if draft.columns(is_date) and (is_bounded or len(re.findall(rf"\b{month}", draft.text)) > 1):
        _take_times(draft, month, _compare_month)


def _take_weekends_against_weekdays(draft: Draft) -> None:
    if not (draft.find("weekends?") and draft.find("week ?days?")):
        return
    day = Apply(function="weekday", operand=Col(column=date_column(draft, "weekend").name))
    cases = tuple(
        (label, (Condition(subject=day, comparison="in", target=Const(value=days)),))
        for label, days in (("weekday", WEEKDAYS[:5]), ("weekend", WEEKDAYS[5:]))
    )
    column = draft.derive("part of the week", Cases(cases=cases), "category")
    draft.take(r"saturdays? (?:or|and|/) sundays?|monday (?:to|through) friday")
    draft.rewrite(r"week ?(day|end)s?", lambda match: draft.symbol_if(equals(column.name, f"week{match[1]}")))


def _take_recurring(draft: Draft) -> None:
    _take_weekends_against_weekdays(draft)
    if not _compares_two_times(draft):
        draft.apply(_span_of(_MONTH), _run_of_months)
        draft.apply(_span_of(_WEEKDAY), _run_of_weekdays)
    draft.rewrite(_LONE_MONTH, lambda match: _part(draft, "month", match[0], _month(match[0])))
    draft.rewrite(_WEEKDAY, lambda match: _part(draft, "weekday", match[0], _weekday(match[0])))
    if draft.is_brief and draft.columns(is_date) and not draft.said(r"quartiles?|iqr|outliers?"):
        draft.apply(r"(?:in|for|during|of) (?:(q [1-4])|(first|second|third|fourth) quarter)", _quarter)
    draft.rewrite(r"weekends?", lambda match: _part(draft, "weekday", match[0], *WEEKDAYS[5:]))
    draft.rewrite(r"weekdays|(?<=on )weekday", lambda match: _part(draft, "weekday", match[0], *WEEKDAYS[:5]))


def _run_of_months(draft: Draft, match: Match) -> str:
    return _part(draft, "month", match[0], *_run(MONTHS, _month(match[1]), _month(match[2])))


def _run_of_weekdays(draft: Draft, match: Match) -> str:
    return _part(draft, "weekday", match[0], *_run(WEEKDAYS, _weekday(match[1]), _weekday(match[2])))


def _run(cycle: tuple[str, ...], first: str, last: str) -> tuple[str, ...]:
    """November to February goes round the end of the year."""
    turned = cycle[cycle.index(first) :] + cycle[: cycle.index(first)]
    return turned[: turned.index(last) + 1]


def _month(word: str) -> str:
    return MONTHS[MONTH_NUMBERS[word] - 1]


def _weekday(word: str) -> str:
    return _WEEKDAYS[word.removesuffix("s")]


def _half_of_a_year(draft: Draft, match: Match) -> str:
    if len(re.findall(r"\bhalf\b", draft.original)) > 1:
        raise Uncovered("two halves of a year")
    return _part(draft, "month", match[0], *(MONTHS[:6] if match[1] == "first" else MONTHS[6:]))


def _quarter(draft: Draft, match: Match) -> str:
    return f"in {_part(draft, 'quarter', match[0], _QUARTERS[match[1] or match[2]])}"


def _part(draft: Draft, part: str, word: str, *values: Value) -> str:
    numbered = draft.columns(lambda column: words_of(column.name) == ["month"] and column.type == "integer")
    subject: Expression
    if part == "month" and numbered:
        subject, values = Col(column=numbered[0].name), tuple(MONTHS.index(value) + 1 for value in values)
    else:
        subject = Apply(function=part, operand=Col(column=date_column(draft, word).name))
    return _symbol(draft, subject, "in", values) if len(values) > 1 else _symbol(draft, subject, "==", values[0])


def _compare_day(draft: Draft, symbol: str, comparison: Comparison) -> str:
    mention = draft.mention(symbol)
    assert isinstance(mention, DateMention)
    column = date_column(draft, mention.text)
    if comparison == "==":
        _require_within(column, mention.value, mention.value, mention.text)
    source = Col(column=column.name)
    subject = Apply(function="day", operand=source) if column.type == "datetime" else source
    return _symbol(draft, subject, comparison, mention.value.isoformat())


def _compare_month(draft: Draft, written: str, comparison: Comparison) -> str:
    month, *_, year = written.split()
    subject = Apply(function="year_month", operand=Col(column=date_column(draft, month).name))
    return _symbol(draft, subject, comparison, f"{draft.number(year)}-{MONTH_NUMBERS[month]:02}")


def _compare_year(draft: Draft, written: str, comparison: Comparison) -> str:
    year = int(draft.number(written.split()[-1]))
    column = _year_column(draft, str(year))
    if comparison == "==":
        _require_within(column, date(year, 1, 1), date(year, 12, 31), str(year))
    return _symbol(draft, _year_of(column), comparison, year)


def _decade(draft: Draft, match: Match) -> str:
    first = int(draft.number(match[1]))
    subject = _year_of(_year_column(draft, f"{first}s"))
    return f"{_symbol(draft, subject, '>=', first)} and {_symbol(draft, subject, '<', first + 10)}"


def _after_its_column(draft: Draft, match: Match) -> str | None:
    """The "year" of "the year 2007"."""
    return match[2] if draft.candidates(match[1], lambda column: column.is_year) else None


def _is_year(draft: Draft, symbol: str) -> bool:
    return len(draft.spelling(symbol)) == 4 and draft.number(symbol) in YEARS


def _year_column(draft: Draft, word: str) -> Column:
    if not draft.columns(is_date_or_year):
        raise Unlinked(word, "other")
    named = draft.columns_in(draft.text, is_date_or_year, at_least=0) or draft.columns(lambda column: column.is_year)
    return named[0] if named else date_column(draft, word)


def _year_of(column: Column) -> Expression:
    return Col(column=column.name) if column.is_year else Apply(function="year", operand=Col(column=column.name))


def _symbol(draft: Draft, subject: Expression, comparison: Comparison, value: Value | tuple[Value, ...]) -> str:
    return draft.symbol_if(Condition(subject=subject, comparison=comparison, target=Const(value=value)))


def _require_within(column: Column, start: date, end: date, text: str) -> None:
    if column.dates and not column.is_year:
        first, last = column.dates.first[:10], column.dates.last[:10]
        is_outside = end.isoformat() < first or start.isoformat() > last
    elif column.numbers:
        first, last = f"{column.numbers.min:.0f}", f"{column.numbers.max:.0f}"
        is_outside = not reaches(column, start.year, end.year)
    else:
        return
    if is_outside:
        raise Lacking(f"The table has nothing for {text}: {noun(column.name)} runs from {first} to {last}.")
