"""Sums, differences, products and ratios of columns."""

import re
from functools import partial, reduce
from typing import cast

from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.formulas.definitions import Definitions
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_number, new_column
from datamind.analysis.planning.drafting.patterns import C, Match, N, after, before, sentence_of
from datamind.analysis.planning.expressions import Apply, Arithmetic, Const, Expression, Operator
from datamind.analysis.planning.steps import Derive

MAX_TERMS = 20

_TERM = rf"(?:{C}|{N})"
_GAP = r"(?: (?!squar|sqrt|root|log|cube|half|twice|absolute)[a-z]+){0,3}?"
_SERIES = rf"{_TERM}(?:(?: ,)?(?: (?!divid|subtract|multipl|minus)[a-z]+){{0,4}}? {_TERM})+"
SIGNS = {"plus": "+", "minus": "-", "less": "-", "times": "*", "×": "*", "multiplied by": "*", "divided by": "/"}
_PHRASES: list[tuple[Operator, str]] = [
    ("/", rf"(?:divid\w+|division of|ratio of|ratio between){_GAP} {C}{_GAP} (?:by|to|and|over){_GAP} {_TERM}"),
    ("/", rf"{C} to {C} ratio"),
    ("-", rf"subtract\w*{_GAP} {_TERM}{_GAP} from{_GAP} {C}"),
    ("-", rf"(?:difference|gap|spread) (?:between|of){_GAP} {C}{_GAP} and{_GAP} {C}"),
    ("*", rf"(?:multiply\w*|multiplication of|product of){_GAP} {_SERIES}"),
    ("+", rf"(?:summing(?: up)?|adding(?: up| together)?|add(?: up)?|combining|sum of|total of){_GAP} {_SERIES}"),
]
_AS_PERCENT = r"as percent\w*"
# A formula works row by row, so it cannot hold a statistic of a whole column.
_STATISTIC = r"\b(?:mean|average|median|highest|lowest|max(?:imum)?|min(?:imum)?|standard deviation)\b"


def take_written_formulas(definitions: Definitions) -> None:
    draft = definitions.draft
    draft.rewrite(rf"({_TERM}) \( [a-z ]+ \)(?= [-+*/] )", lambda match: match[1])  # weight (in kg) / height
    draft.take(rf"{C} {C}(?= ratio (?:[(,=:]|as) {C} / )")  # a student-teacher ratio (students / teachers)
    draft.rewrite(rf"{N} minus {C}(?! =)", lambda match: match[0].replace("minus", "-"))
    for words in SIGNS:
        gap = "" if words == "less" else _GAP
        draft.apply(rf"({C}|\)){gap} ({words})({gap}) ({_TERM}|\()", _signed)
    definitions.apply(rf"(?:\( )*{_TERM}(?: \))*(?: [-+*/] (?:\( )*{_TERM}(?: \))*)+", _written)


def take_worded_formulas(definitions: Definitions) -> None:
    for operator, pattern in _PHRASES:
        definitions.apply(pattern, partial(_worded, operator=operator))
    definitions.apply(rf"({C}) per ({C})", _rate)
    then = rf"({C})(?: ,)? (?:and then|and|then) (divid|multipl)\w+(?: it| that| result)? by ({_TERM})"
    definitions.apply(then, _continued)
    if any(isinstance(step, Derive) and step.expression.words().endswith("* 100") for step in definitions.draft.steps):
        definitions.draft.take(_AS_PERCENT)
    definitions.apply(rf"(?<=[a-z\d] )(?:is|as|=) (?:mean|average) of {C}(?:(?: ,)?(?: and| ,) {C})+", _averaged)


def _signed(draft: Draft, match: Match) -> str:
    if re.search(_STATISTIC, match[3]):
        raise Uncovered("arithmetic on statistics")
    return f"{match[1]} {SIGNS[match[2]]} {match[4]}"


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
    return definitions.define(match, _in_percent(match, _parse(symbols, terms)))


def _in_percent(match: Match, expression: Expression) -> Expression:
    is_a_ratio = isinstance(expression, Arithmetic) and expression.operator == "/"
    if is_a_ratio and re.search(rf"\b{_AS_PERCENT}", sentence_of(match)):
        return Arithmetic(left=expression, operator="*", right=Const(value=100))
    return expression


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
    if not re.search(r",|\b(?:and|by|to|with|from|over|per|plus|times)\b", match[0]):
        return None  # "Add up sales for 2020" has one term.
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
    return definitions.define(match, _in_percent(match, expression))


def _continued(definitions: Definitions, match: Match) -> str | None:
    """The "and divide by 100" after a formula."""
    draft, term = definitions.draft, definitions.term(match[3])
    made = [each for each in draft.steps if isinstance(each, Derive) and each.name in draft.names_in(match[1])]
    if not (made and term):
        return None
    expression = Arithmetic(left=made[0].expression, operator="/" if match[2] == "divid" else "*", right=term)
    name = made[0].name if made[0].name in definitions.names else expression.words()
    draft.steps[draft.steps.index(made[0])] = Derive(name=name, expression=expression)
    return draft.symbol_for(new_column(name))


def _averaged(definitions: Definitions, match: Match) -> str | None:
    """A score that "is the average of math and reading". A question that asks "what is" wants two means."""
    terms = [term for each in re.findall(C, match[0]) if (term := definitions.term(each))]
    if len(terms) < 2 or re.search(r"\b(?:what|much|high|large)\b", before(match)):
        return None
    total = reduce(lambda left, right: Arithmetic(left=left, operator="+", right=right), terms)
    return definitions.define(match, Arithmetic(left=total, operator="/", right=Const(value=len(terms))))


def _rate(definitions: Definitions, match: Match) -> str | None:
    """Rooms per household is a ratio. Rooms per city is a grouping."""
    are_measures = all(definitions.draft.candidates(each, is_measure) for each in match.groups())
    return _worded(definitions, match, "/") if are_measures else None
