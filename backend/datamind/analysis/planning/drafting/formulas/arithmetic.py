"""Sums, differences, products and ratios of columns."""

import re
from functools import partial, reduce
from typing import cast

from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.formulas.definitions import Definitions
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_number
from datamind.analysis.planning.drafting.patterns import C, Match, N, after, before, sentence_of
from datamind.analysis.planning.expressions import Apply, Arithmetic, Const, Expression, Operator

MAX_TERMS = 20

_TERM = rf"(?:{C}|{N})"
_GAP = r"(?: [a-z]+){0,3}?"
_SERIES = rf"{_TERM}(?:(?: ,)?(?: [a-z]+){{0,4}}? {_TERM})+"
_SIGNS = {"plus": "+", "minus": "-", "less": "-", "times": "*", "×": "*", "multiplied by": "*", "divided by": "/"}
_PHRASES: list[tuple[Operator, str]] = [
    ("/", rf"(?:divid\w+|division of|ratio of|ratio between){_GAP} {C}{_GAP} (?:by|to|and|over){_GAP} {_TERM}"),
    ("/", rf"{C} to {C} ratio"),
    ("-", rf"subtract\w*{_GAP} {_TERM}{_GAP} from{_GAP} {C}"),
    ("-", rf"(?:difference|gap|spread) (?:between|of){_GAP} {C}{_GAP} and{_GAP} {C}"),
    ("*", rf"(?:multiply\w*|multiplication of|product of){_GAP} {_SERIES}"),
    ("+", rf"(?:summing(?: up)?|adding(?: up| together)?|add(?: up)?|combining|sum of|total of){_GAP} {_SERIES}"),
]
# A formula works row by row, so it cannot hold a statistic of a whole column.
_STATISTIC = r"\b(?:mean|average|median|highest|lowest|max(?:imum)?|min(?:imum)?|standard deviation)\b"


def take_written_formulas(definitions: Definitions) -> None:
    draft = definitions.draft
    draft.rewrite(rf"({_TERM}) \( [a-z ]+ \)(?= [-+*/] )", lambda match: match[1])  # weight (in kg) / height
    for words in _SIGNS:
        gap = "" if words == "less" else _GAP
        draft.apply(rf"({C}|\)){gap} ({words})({gap}) ({_TERM}|\()", _signed)
    definitions.apply(rf"(?:\( )*{_TERM}(?: \))*(?: [-+*/] (?:\( )*{_TERM}(?: \))*)+", _written)


def take_worded_formulas(definitions: Definitions) -> None:
    for operator, pattern in _PHRASES:
        definitions.apply(pattern, partial(_worded, operator=operator))
    definitions.apply(rf"({C}) per ({C})", _rate)


def _signed(draft: Draft, match: Match) -> str:
    if re.search(_STATISTIC, match[3]):
        raise Uncovered("arithmetic on statistics")
    return f"{match[1]} {_SIGNS[match[2]]} {match[4]}"


def _written(definitions: Definitions, match: Match) -> str | None:
    symbols = _without_stray_brackets(match[0].split())
    is_cut_short = re.search(r"[+*/] $", before(match)) or re.match(r" [+*/] ", after(match))
    if is_cut_short and any(definitions.draft.candidates(each, is_number) for each in re.findall(C, match[0])):
        raise Uncovered("all of this formula")
    written = re.findall(_TERM, match[0])
    terms = {each: term for each in written if (term := definitions.term(each))}
    if len(terms) < len(written) or not any(term.reads() for term in terms.values()):
        return None
    if symbols.count("(") != symbols.count(")"):
        raise Uncovered("a formula with an open bracket")
    if len(written) > MAX_TERMS or symbols.count("(") > MAX_TERMS:
        raise Uncovered("so long a formula")
    return definitions.define(match, _parse(symbols, terms))


def _without_stray_brackets(symbols: list[str]) -> list[str]:
    """Those of the prose around the formula."""
    while symbols.count(")") > symbols.count("(") and symbols[-1] == ")":
        symbols.pop()
    while symbols.count("(") > symbols.count(")") and symbols[0] == "(":
        symbols.pop(0)
    return symbols


def _parse(symbols: list[str], terms: dict[str, Expression]) -> Expression:
    """Split at the last of the weakest signs outside brackets."""
    depths = [symbols[:at].count("(") - symbols[:at].count(")") for at in range(len(symbols))]
    for signs in (("+", "-"), ("*", "/")):
        if outer := [at for at, symbol in enumerate(symbols) if symbol in signs and not depths[at]]:
            at = outer[-1]
            left, right = _parse(symbols[:at], terms), _parse(symbols[at + 1 :], terms)
            return Arithmetic(left=left, operator=cast(Operator, symbols[at]), right=right)
    if len(symbols) > 1 and (symbols[0], symbols[-1]) != ("(", ")"):
        raise Uncovered("a formula with a misplaced bracket")
    return _parse(symbols[1:-1], terms) if symbols[0] == "(" else terms[symbols[0]]


def _worded(definitions: Definitions, match: Match, operator: Operator) -> str | None:
    draft, line = definitions.draft, sentence_of(match)
    found = (definitions.term(each) for each in re.findall(_TERM, match[0]))
    terms = list(dict.fromkeys(term for term in found if term and set(definitions.names).isdisjoint(term.reads())))
    if len(terms) < 2 or not any(term.reads() for term in terms):
        return None
    if match[0].startswith("combining") and draft.said(r"product|multipl\w+|ratio|divid\w+|times"):
        return ""  # Another sentence says how.
    # "The sum of sales and costs" may ask for two sums, unless it is then named or measured.
    is_measured = re.search(
        r"\b(?:mean|average|median|highest|lowest|correlat\w+|new|creat\w+|defin\w+|combined)\b", line
    )
    if match[0].startswith(("sum of", "total of")) and not (definitions.names or is_measured):
        return None
    if draft.is_brief and re.search(_STATISTIC, match[0]):
        raise Uncovered("arithmetic on statistics")
    if len(terms) > MAX_TERMS:
        raise Uncovered("so long a formula")

    terms = terms[::-1] if match[0].startswith("subtract") else terms
    expression = reduce(lambda left, right: Arithmetic(left=left, operator=operator, right=right), terms)
    if re.search(r"\babsolute (?:value of )?difference", line):
        expression = Apply(function="abs", operand=expression)
    elif operator == "/" and re.search(r"\bas percent", line):
        expression = Arithmetic(left=expression, operator="*", right=Const(value=100))
    return definitions.define(match, expression)


def _rate(definitions: Definitions, match: Match) -> str | None:
    """Rooms per household is a ratio. Rooms per city is a grouping."""
    are_measures = all(definitions.draft.candidates(each, is_measure) for each in match.groups())
    return _worded(definitions, match, "/") if are_measures else None
