"""A column of numbers that has a given value: "first class", "a discount of 5%", "order 10250"."""

import re

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import MAX_CODES, is_called, is_label, is_number, reaches
from datamind.analysis.planning.drafting.patterns import ORDER, C, Match, N, before
from datamind.analysis.planning.drafting.units import amount_in
from datamind.analysis.planning.expressions import equals
from datamind.datasets.profile import Column

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_VALUE = rf"(?:{N}(?: (?:st|nd|rd|th))?|{'|'.join(_ORDINALS)})"
_VALUES = rf"(?P<values>{_VALUE}(?:(?: ,)?(?: and| or| ,) {_VALUE})*)"
_COLUMN = rf"(?P<column>{C})"


def take_equalities(draft: Draft) -> None:
    link = r"(?: (?:is|of|=|was|equal|number|no))*"
    draft.apply(rf"{_COLUMN}{link} (?!first|second|third){_VALUES}(?: %)?(?! (?:{ORDER}))", _equal)  # class is 1 or 2
    draft.apply(rf"(?<![<>=] )(?<!top ){_VALUES}(?: %)? {_COLUMN}", _equal)  # 2nd class
    draft.apply(rf"(?<![<>=] ){_VALUES} (?P<unit>[a-z]+)", _of_that_unit)  # 60-month loans
    draft.apply(rf"(?:coded|value of|marked)(?: as)? {_VALUES} in {_COLUMN}", _equal)  # coded 1 in Smoker
    draft.apply(rf"(?:{C} )?(?:no|number|id) ({N})", _numbered)


def _equal(draft: Draft, match: Match) -> str | None:
    written = re.findall(rf"{N}|{'|'.join(_ORDINALS)}", match["values"])
    figures = [_ORDINALS.get(each) or draft.number(each) for each in written]
    is_had = re.fullmatch(rf"{N} {C}", match[0]) and re.search(r"\b(?:with|ha[sd]|have|got|bought) $", before(match))
    # Without a word that says so, only a code is meant: "the 3 prices" does not pick a price of 3.
    is_explicit = bool(re.search(r"=| is | of | in ", match[0]) or figures[0] == 0 or is_had)
    column = draft.column(match["column"], is_number if is_explicit else _holds_codes)
    is_a_figure = written[0] in _ORDINALS or draft.mention(written[0]).firm
    if not column or not (is_explicit or draft.is_brief or is_a_figure):
        return None
    unit = "%" if "%" in match[0] else ""
    values = [_ORDINALS.get(each) or amount_in(draft, each, column, unit) for each in written]
    is_outside = column.numbers and not all(reaches(column, value, value) for value in values)
    if is_outside and (column.role == "measure" or not is_explicit):
        return None
    return " and ".join(draft.symbol_if(equals(column.name, value)) for value in values)


def _of_that_unit(draft: Draft, match: Match) -> str | None:
    columns = draft.columns(lambda each: _holds_codes(each) and is_called(each, [f"{match['unit']}s"]))
    figures = [draft.number(each) for each in re.findall(N, match["values"])]
    if len(columns) != 1 or not figures or not all(reaches(columns[0], each, each) for each in figures):
        return None
    return " and ".join(draft.symbol_if(equals(columns[0].name, figure)) for figure in figures)


def _numbered(draft: Draft, match: Match) -> str | None:
    """Such as "house no. 25", in a table whose identifier has another name."""
    numbers = draft.columns(lambda column: column.role == "identifier" and column.type == "integer")
    return draft.symbol_if(equals(numbers[0].name, draft.number(match[1]))) if len(numbers) == 1 else None


def _holds_codes(column: Column) -> bool:
    is_a_scale = column.type == "decimal" and column.distinct <= MAX_CODES  # Whole numbers with gaps are decimals.
    return is_a_scale or (column.type == "integer" and is_label(column))
