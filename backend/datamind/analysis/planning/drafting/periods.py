"""Years, months and days: as conditions on rows, and as groups."""

from datetime import date, timedelta

from datamind.analysis.linking.literals import MONTHS as MONTH_NUMBERS
from datamind.analysis.linking.mentions import DateMention, NumberMention
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.draft import C, D, Draft, Match, N, is_date
from datamind.analysis.planning.drafting.gaps import Lacking, Unlinked
from datamind.analysis.planning.expressions import (
    MONTHS,
    WEEKDAYS,
    Apply,
    Col,
    Comparison,
    Condition,
    Const,
    Expression,
    Value,
)
from datamind.datasets.profile import Column
from datamind.methods.words import noun

PERIOD = r"day of week|weekday|month of year|hour of day|time of day|year|quarter|month|day|hour"
CHANGE = r"chang\w+|ris(?:e|en)|rose|gr[oe]w\w*|increas\w+|improv\w+|gain\w*|go up|went up"
FALL = r"f[ae]ll\w*|drop\w*|decreas\w+|declin\w+|shr[ia]nk|go down|went down"

PARTS = {"day of week": "weekday", "month of year": "month", "hour of day": "hour", "time of day": "hour"}
_OPENINGS: dict[str, Comparison] = {"before": "<", "after": ">", "since": ">=", "until": "<=", "through": "<="}
_OPENINGS |= {"<": "<", ">": ">", "<=": "<=", ">=": ">="}
_OPENING = "|".join(_OPENINGS)
_WEEKDAYS = {name.lower(): name for name in WEEKDAYS}


def date_column(draft: Draft, word: str) -> Column:
    dates = [column for column in draft.profile.columns if is_date(column)]
    if not dates:
        raise Lacking(f'The table has no dates, so it cannot tell what "{word}" asks for.')
    # With several, the first is as a rule the date of the event itself, and the others follow from it.
    return [*draft.columns_in(draft.text, is_date, at_least=0), *draft.columns_in(draft.text, is_date), *dates][0]


def period_column(draft: Draft, period: str) -> Column:
    """A column to group by."""
    part = PARTS.get(period, period)
    if part == "hour" and (clocks := [column for column in draft.profile.columns if column.type == "time"]):
        return draft.derive("hour", Apply(function="clock_hour", operand=Col(column=clocks[0].name)), "category")
    if part == "year" and (years := [column for column in draft.profile.columns if column.is_year]):
        return years[0]
    if part == "day" and date_column(draft, period).type == "date":
        return date_column(draft, period)
    source = Col(column=date_column(draft, period).name)
    return draft.derive(part, Apply(function=part, operand=source), "category")


def take_periods(draft: Draft) -> None:
    _take_days(draft)
    _take_years(draft)
    months = "|".join(name for name in MONTH_NUMBERS if name not in ("may", "mar"))
    may = r"(?:(?<=in )|(?<=and )|(?<=to )|(?<=or )|(?<=of ))(?:may|mar)|(?:may|mar)(?= F\d)"
    draft.rewrite(rf"({months}|{may})", lambda m: _part(draft, "month", m[1], MONTHS[MONTH_NUMBERS[m[1]] - 1]))
    draft.rewrite(rf"({'|'.join(_WEEKDAYS)})s?", lambda m: _part(draft, "weekday", m[1], _WEEKDAYS[m[1]]))
    quarters = {"first": 1, "second": 2, "third": 3, "fourth": 4} | {f"q {n}": n for n in range(1, 5)}
    in_quarter = r"(?:in|for|during|of) (?:(q [1-4])|(first|second|third|fourth) quarter)"
    if draft.is_brief and not draft.said(r"quartiles?|iqr|outliers?") and any(map(is_date, draft.profile.columns)):
        draft.rewrite(in_quarter, lambda m: "in " + _part(draft, "quarter", m[0], quarters[m[1] or m[2]]))
    draft.rewrite(r"weekends?", lambda m: _part(draft, "weekday", m[0], WEEKDAYS[5:]))
    draft.rewrite(r"weekdays", lambda m: _part(draft, "weekday", m[0], WEEKDAYS[:5]))


def _part(draft: Draft, part: str, word: str, value: Value | tuple[Value, ...]) -> str:
    own = next((column for column in draft.profile.columns if words_of(column.name) == [part]), None)
    subject: Expression
    if part == "month" and own and own.type == "integer" and isinstance(value, str):
        subject, value = Col(column=own.name), MONTHS.index(value) + 1
    else:
        subject = Apply(function=part, operand=Col(column=date_column(draft, word).name))
    comparison: Comparison = "in" if isinstance(value, tuple) else "=="
    return draft.symbol_if(Condition(subject=subject, comparison=comparison, target=Const(value=value)))


def _take_days(draft: Draft) -> None:
    def compare(symbol: str, comparison: Comparison) -> str:
        mention = draft.mention(symbol)
        assert isinstance(mention, DateMention)
        column = date_column(draft, mention.text)
        if comparison == "==":
            _require_within(column, mention.value, mention.value + timedelta(days=1), mention.text)
        subject: Expression = Col(column=column.name)
        subject = Apply(function="day", operand=subject) if column.type == "datetime" else subject
        target = Const(value=mention.value.isoformat())
        return draft.symbol_if(Condition(subject=subject, comparison=comparison, target=target))

    if not draft.find(rf"{CHANGE}|{FALL}"):
        between = rf"(?:between|from) ({D}) (?:and|to|until|through) ({D})"
        draft.rewrite(between, lambda m: f"{compare(m[1], '>=')} and {compare(m[2], '<=')}")
    draft.rewrite(rf"(?:({_OPENING}) )?({D})", lambda m: compare(m[2], _OPENINGS.get(m[1], "==")))


def _take_years(draft: Draft) -> None:
    def is_year(symbol: str) -> bool:
        mention = draft.mention(symbol)
        return isinstance(mention, NumberMention) and len(mention.text) == 4 and 1800 <= mention.value <= 2100

    def compare(symbol: str, comparison: Comparison) -> str:
        year = int(draft.number(symbol))
        named = draft.columns_in(draft.text, lambda column: column.is_year or is_date(column), at_least=0)
        years = [column for column in draft.profile.columns if column.is_year]
        if not (named or years or any(map(is_date, draft.profile.columns))):
            raise Unlinked(str(year), "other")
        column = [*named, *years][0] if named or years else date_column(draft, str(year))
        if comparison == "==":
            _require_within(column, date(year, 1, 1), date(year + 1, 1, 1), str(year))
        subject: Expression = Col(column=column.name)
        subject = subject if column.is_year else Apply(function="year", operand=subject)
        return draft.symbol_if(Condition(subject=subject, comparison=comparison, target=Const(value=year)))

    def span(match: Match) -> str | None:
        if is_year(match[1]) and is_year(match[2]) and not draft.find(rf"{CHANGE}|{FALL}|differ\w*|compar\w+"):
            return f"{compare(match[1], '>=')} and {compare(match[2], '<=')}"
        return None

    def single(match: Match) -> str | None:
        # "Over 2000" and "2000 grams" are amounts.
        if not is_year(match["year"]) or (match["opening"] or "").startswith(("<", ">", "=")):
            return None
        after = match.string[match.end() :].split("\n")[0].split()[:1]
        if after and after[0] in ("g", "grams", "kg", "m", "meters", "metres", "dollars", "rows"):
            return None
        return compare(match["year"], _OPENINGS.get(match["opening"], "=="))

    draft.rewrite(rf"(?:(?:between|from) |(?={N} (?:to|through) ))({N}) (?:and|to|until|through) ({N})", span)
    draft.rewrite(rf"({N}) s", lambda m: _decade(draft, m[1]) if is_year(m[1]) else None)
    draft.rewrite(rf"(?<![<>=] )(?:(?P<opening>{_OPENING}) )?(?:year )?(?P<year>{N})", single)
    draft.rewrite(rf"({C}) (?=F\d)(F\d+)", lambda m: m[2] if draft.candidates(m[1], lambda c: c.is_year) else None)


def _decade(draft: Draft, symbol: str) -> str:
    first = int(draft.number(symbol))
    column = next((column for column in draft.profile.columns if column.is_year), None)
    subject: Expression = Col(column=column.name if column else date_column(draft, f"{first}s").name)
    subject = subject if column else Apply(function="year", operand=subject)
    start = Condition(subject=subject, comparison=">=", target=Const(value=first))
    end = Condition(subject=subject, comparison="<", target=Const(value=first + 10))
    return f"{draft.symbol_if(start)} and {draft.symbol_if(end)}"


def _require_within(column: Column, start: date, end: date, text: str) -> None:
    if column.dates and not column.is_year:
        first, last = column.dates.first[:10], column.dates.last[:10]
        outside = end.isoformat() <= first or start.isoformat() > last
    elif column.numbers:
        first, last = f"{column.numbers.min:.0f}", f"{column.numbers.max:.0f}"
        outside = not column.numbers.min <= start.year <= column.numbers.max
    else:
        return
    if outside:
        raise Lacking(f"The table has nothing for {text}: {noun(column.name)} runs from {first} to {last}.")
