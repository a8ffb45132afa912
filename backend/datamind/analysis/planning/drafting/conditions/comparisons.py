"""A column held against a figure, against its own average or against another column."""

import re
from typing import cast

from datamind.analysis.linking.mentions import NumberMention
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import (
    is_a_size,
    is_amount,
    is_called,
    is_date_or_year,
    is_number,
    is_quantity,
    reaches,
)
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, STATISTICS
from datamind.analysis.planning.drafting.patterns import COUNT, MOVE, SIGN, C, F, Match, N, V, after, before
from datamind.analysis.planning.drafting.periods import YEARS
from datamind.analysis.planning.drafting.units import UNIT, amount_in, is_measured_in, unit_after
from datamind.analysis.planning.expressions import Apply, Col, Comparison, Condition, Const, Expression, Percentile
from datamind.datasets.profile import Column
from datamind.datasets.profile.headings import MONEY
from datamind.methods.words import noun

_LINK = r"(?: (?:is|are|was|were|of|that|which|has|have|had|be|being|value|score|stood|at|went|reach\w*|\())*"
_COLUMN = rf"(?P<column>{C})"
_NUMBER = rf"(?P<number>{N})(?: %| percent)?"
_CENTRE = r"(?P<centre>mean|average|median)"
_BOUNDS = rf"(?:between|from) (?P<low>{N})(?: [a-z]+)? (?:and|to) (?P<high>{N})"
_AGAINST_ZERO = {"positive": ">", "negative": "<", "non zero": "!=", "nonzero": "!="}
_AGAINST_ZERO |= {"any": ">", "some": ">", "no": "==", "without": "=="}
_HAVING = r"got|get|had|have|has|with|received|saw|involved|included|it"
_SPANS = ("tenure", "duration", "length", "seniority")


def take_comparisons(draft: Draft) -> None:
    draft.apply(rf"({C}|aged) ({N}) to ({N})", _aged)
    draft.apply(rf"{_COLUMN}{_LINK} {_BOUNDS}", _within)  # a price between 5 and 10
    draft.apply(rf"{_BOUNDS}(?: [a-z]+){{0,2}} {_COLUMN}", _within)  # between 5 and 10 items
    unit = r"(?: (?:from|years?|days|hours|minutes|met[er]+s|[a-z]{1,2})){0,2}"
    quantile = rf"(?P<sign>{SIGN}) (?P<number>{N})(?: th| st| nd| rd)? percentile"
    draft.apply(rf"(?:{_COLUMN}{_LINK} )?{quantile}(?:(?: of| in| for)? (?P<other>{C}))?", _against_a_percentile)
    draft.apply(rf"(?P<sign>{SIGN}) {_NUMBER}{unit} {_COLUMN}", _counted)  # more than 5 mm of rain

    subject = rf"{_COLUMN}{_LINK} (?P<sign>{SIGN})"
    draft.apply(rf"{subject} {_NUMBER}", _against_a_figure)  # the price is over 5
    draft.apply(rf"{subject} (?:overall )?{_CENTRE}(?:(?: of)? (?P<other>{C}))?", _against_a_centre)
    draft.apply(rf"{subject} (?P<other>{C})", _against_a_column)  # the price is above the cost
    draft.apply(rf"(?P<sign>[<>]) {_CENTRE}(?: of| in)? {_COLUMN}", _against_a_centre)  # an above-average price
    _take_explained_centres(draft)

    if draft.is_brief:
        draft.rewrite(rf"nothing (?:on|in|for)(?= {C})", lambda _: "no")
        draft.apply(rf"({'|'.join(_AGAINST_ZERO)}) ({C})", _against_zero)  # any discount
        draft.apply(rf"({C})(?= ([a-z]+|{C}))", _described_by)  # discounted orders
        draft.apply(rf"({C})(?= days?| {C})", _wet_or_dry)
        counts = draft.find(rf"{COUNT}|percent\w*|share|proportion|fraction|how often")
        if counts and not draft.find("highest|lowest|most"):
            having = rf"(?:{_HAVING}) ({C})(?! (?:of|is|=|[<>]=?|between|{N}))"
            draft.rewrite(having, lambda match: _some(draft, match[1]))
    else:
        draft.apply(rf"(?:(?<=only )|(?<=with ))(positive|negative|non zero|nonzero|no) ({C})", _against_zero)


def take_bare_comparisons(draft: Draft) -> None:
    """A comparison that stands apart from its column: "passengers over 60", "between 5 and 10"."""
    figures = rf"(?P<sign>{SIGN}) (?P<number>{N})|between (?P<low>{N}) and (?P<high>{N})"
    draft.apply(rf"(?:{figures})(?P<years> years(?: age| of age| {C})?)?", _bare)


def compare(draft: Draft, column: Column, sign: str, target: Expression) -> str:
    subject = Col(column=draft.as_number(column))
    return draft.symbol_if(Condition(subject=subject, comparison=cast(Comparison, sign), target=target))


def _aged(draft: Draft, match: Match) -> str | None:
    return f"{match[1]} between {match[2]} and {match[3]}" if draft.spelling(match[1]) == "aged" else None


def _within(draft: Draft, match: Match) -> str | None:
    column = draft.column(match["column"], is_number)
    low, high = draft.number(match["low"]), draft.number(match["high"])
    if (
        not column
        or _stands_for_the_rows(draft, match, column)
        or draft.find(MOVE)
        or (column.is_year and low not in YEARS)
    ):
        return None
    if low in YEARS and high in YEARS and not reaches(column, low, high):
        return None  # "Sales from 2019 to 2021"
    return _spare(draft, match) + _band(draft, match, column)


def _stands_for_the_rows(draft: Draft, match: Match, column: Column) -> bool:
    """Nobody who says "members over 60" means their IDs."""
    return column.role == "identifier" and draft.is_row_word(draft.spelling(match["column"]))


def _band(draft: Draft, match: Match, column: Column) -> str:
    # In "between 3 and 4 kg", the unit of the second end is that of the first too.
    low = amount_in(draft, match["low"], column, unit=unit_after(draft, match["high"]))
    high = amount_in(draft, match["high"], column)
    return f"{compare(draft, column, '>=', Const(value=low))} and {compare(draft, column, '<=', Const(value=high))}"


def _counted(draft: Draft, match: Match) -> str | None:
    """The column after the figure is the one that it counts, unless another leads up to it."""
    leading = re.search(rf"({C}){_LINK} $", before(match))
    if leading and draft.mention(leading[1]).firm and draft.candidates(leading[1], is_amount):
        return None
    return _against_a_figure(draft, match)


def _against_a_figure(draft: Draft, match: Match) -> str | None:
    column = draft.column(match["column"], is_number)
    if not column or _stands_for_the_rows(draft, match, column):
        return None
    target = Const(value=amount_in(draft, match["number"], column))
    return _spare(draft, match) + compare(draft, column, match["sign"], target)


def _against_a_centre(draft: Draft, match: Match) -> str | None:
    column = draft.column(match["column"], is_amount)
    other = draft.column(match.groupdict().get("other") or match["column"], is_amount)
    if not (column and other):
        return None
    if re.match(rf"(?: of| for)? {V}|(?: of| for| in)(?: own| each| that)? {C}", after(match)):
        raise Uncovered("a comparison with the average of a group")
    target = Apply(function=match["centre"].replace("average", "mean"), operand=Col(column=other.name))
    return _spare(draft, match) + compare(draft, column, match["sign"], target)


def _against_a_percentile(draft: Draft, match: Match) -> str:
    named = draft.columns_in(match[0], is_quantity) or draft.columns_in(draft.text, is_quantity)
    percent = draft.number(match["number"])
    if (
        len(named) != 1
        or not 0 <= percent <= 100
        or re.match(rf"(?: of| for| in)? (?:own|each|this|that|subset|{V})", after(match))
    ):
        raise Uncovered("a comparison with this percentile")
    condition = compare(draft, named[0], match["sign"], Percentile(column=named[0].name, percent=percent))
    return f"{_spare(draft, match) if match['column'] else ''}{condition}"


def _take_explained_centres(draft: Draft) -> None:
    """After "above average", a later sentence that speaks of the mean explains it, unless a field asks for it."""
    centres = {each.target.function for each in draft.conditions if isinstance(each.target, Apply)}
    if centres and draft.wants(r"count|number|n|percent\w*|pct|share") and not draft.wants(ANY_STATISTIC):
        words = "|".join(STATISTICS[each] for each in centres)
        draft.rewrite(r"(?<=\n).+", lambda line: re.sub(rf" ?\b(?:{words})\b", "", line[0]))


def _against_a_column(draft: Draft, match: Match) -> str | None:
    column, other = draft.column(match["column"], is_number), draft.column(match["other"], is_number)
    if not (column and other) or other == column:
        return None
    return _spare(draft, match) + compare(draft, column, match["sign"], Col(column=other.name))


def _against_zero(draft: Draft, match: Match) -> str | None:
    column = draft.column(match[2], is_quantity)
    return compare(draft, column, _AGAINST_ZERO[match[1]], Const(value=0)) if column else None


def _some(draft: Draft, symbol: str) -> str | None:
    """To "get a discount" is to get more than none, where none is possible."""
    column = draft.column(symbol, lambda each: is_quantity(each) and bool(each.numbers and each.numbers.min == 0))
    return compare(draft, column, ">", Const(value=0)) if column else None


def _wet_or_dry(draft: Draft, match: Match) -> str | None:
    sign = {"dry": "==", "wet": ">", "rainy": ">", "snowy": ">"}.get(draft.spelling(match[1]).casefold())
    column = draft.column(match[1], is_quantity) if sign else None
    return compare(draft, column, sign, Const(value=0)) if column and sign else None


def _described_by(draft: Draft, match: Match) -> str | None:
    is_a_participle = draft.spelling(match[1]).casefold().endswith("ed") and not draft.candidates(
        match[1], lambda each: each.name.casefold().endswith("ed")
    )
    return _some(draft, match[1]) if is_a_participle and draft.is_row_word(draft.spelling(match[2])) else None


def _spare(draft: Draft, match: Match) -> str:
    """The mean of "the mean price above 100" still needs its column, where the question names no other."""
    symbol = match["column"]
    others = [each for each in re.findall(C, draft.text) if each != symbol and draft.candidates(each, is_amount)]
    statistic = draft.find(rf"(mean|average|median|sum|total|highest|lowest)(?: of)? {symbol}")
    return f"{symbol} " if statistic and not others else ""


def _bare(draft: Draft, match: Match) -> str | None:
    """The column is only a guess, so the figure must be one that it could hold, and not sooner a year."""
    if not (column := _column_meant(draft, match)):
        return None
    if match["low"]:
        return _band(draft, match, column)
    figure = amount_in(draft, match["number"], column)
    is_a_year = len(draft.spelling(match["number"])) == 4 and figure in YEARS and draft.columns(is_date_or_year)
    is_far_off = column.numbers and column.numbers.min > 0 and not reaches(column, figure / 10, figure * 10)
    if is_far_off or (is_a_year and not unit_after(draft, match["number"])):
        return None
    return compare(draft, column, match["sign"], Const(value=figure))


def _column_meant(draft: Draft, match: Match) -> Column | None:
    line = before(match)
    # "Heavier than 3 kg but under 4 kg"
    if continued := _subject_of(draft, re.search(rf"({F})(?: (?:{UNIT}))? (?:and|but) $", line)):
        return continued
    unit = unit_after(draft, match["number"] or match["high"])
    in_that_unit = draft.columns(lambda each: is_quantity(each) and is_measured_in(each, unit) and not match["years"])
    if len(in_that_unit) == 1 and (re.fullmatch(UNIT, unit) or not draft.columns_in(line, is_quantity)):
        return in_that_unit[0]
    figure = draft.mention(match["number"] or match["high"])
    is_a_sum = (isinstance(figure, NumberMention) and figure.is_money) or re.search(r"\b(?:sold|sell|went) for $", line)
    if is_a_sum and not draft.columns_in(line, is_quantity):
        return _sum_of_money(draft, figure.text)
    ages = draft.columns(lambda column: noun(column.name).lower() == "age")
    who = re.search(rf"\b(aged|those|people|[a-z]+s|{F}|{C})(?: who| and)?(?: are| were)? $", line)
    if ages and (match["years"] or (who and (who[1][0] != "C" or draft.is_row_word(draft.spelling(who[1]))))):
        return ages[0]
    # "A price under 5, over 10"
    if listed := _subject_of(draft, re.search(rf"({F})(?: (?:{UNIT}))?(?: ,)?(?: and| or)? $", line)):
        return listed
    if named := draft.columns_in(line, is_quantity):
        return named[-1]
    is_a_span = re.match(r" (?:months|years|days)\b", match["years"] or after(match))
    spans = draft.columns(lambda column: is_amount(column) and is_called(column, _SPANS))
    return spans[0] if is_a_span and spans else None


def _sum_of_money(draft: Draft, figure: str) -> Column | None:
    sums = draft.columns(lambda each: is_a_size(each) or (is_quantity(each) and is_called(each, MONEY)))
    # A total is meant sooner than the price of a unit, but an `assessed_value` is not.
    sums = [each for each in sums if is_a_size(each) and not is_called(each, ["value"])] or sums
    if len(sums) > 1:
        raise Unlinked(figure, "other", tuple(each.name for each in sums))
    if sums:
        draft.assume(f'"{figure}" was taken to be a value of {sums[0].name}.')
    return next(iter(sums), None)


def _subject_of(draft: Draft, condition: Match | None) -> Column | None:
    subject = draft.condition(condition[1]).subject if condition else None
    return next((column for column in draft.columns(is_amount) if subject == Col(column=column.name)), None)
