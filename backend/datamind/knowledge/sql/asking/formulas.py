"""Compare a draft's arithmetic with the formula in the question, by working both out on trial numbers."""

import math
import operator
import re
from collections.abc import Callable, Iterator

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.meanings import with_signs
from datamind.knowledge.sql.asking.sources import origin_of

_OPERAND = r"\(*(?:#\d+|\d+(?:\.\d+)?(?![\d.,]*(?:%| ?(?:percent|k|thousand|million)\b)|[,.]?\d))\)*"
_FORMULA = re.compile(rf"{_OPERAND}(?: ?[-+*/] ?{_OPERAND})+")
_STEPS: dict[type[exp.Expr], Callable[[float, float], float]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    exp.Div: lambda left, right: left / right if right else math.nan,
}
# SUM(a) - SUM(b) is as right as SUM(a - b).
_WRAPPERS = (exp.Paren, exp.Sum, exp.Avg, exp.Cast, exp.Coalesce, exp.Nullif, exp.Round, exp.Filter, exp.Window)


def mend_formulas(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    """Terms that are only in the wrong order are put right."""
    # A step on an earlier result, as of a WITH, cannot be followed.
    if not all(origin_of(column) for step in tree.find_all(*_STEPS) for column in step.find_all(exp.Column)):
        return
    formulas = list(_formulas_in(links))
    for formula in formulas:
        trial = {name: math.log(at + 2) + 1 for at, name in enumerate(sorted(_names(formula)))}
        steps = (each for each in tree.find_all(*_STEPS, exp.Neg) if _names(each) == set(trial))
        values = [(each, value) for each in steps if not math.isnan(value := _value(each, trial))]
        wanted = _value(formula, trial)
        # A ratio may be given in percent.
        if not values or any(math.isclose(value, wanted * scale) for _, value in values for scale in (1, 100)):
            continue
        step = values[0][0]
        is_alone = len(values) == len(formulas) == 1 and not step.find_ancestor(exp.Predicate, exp.Order)
        if is_alone and _parts(step) == _parts(formula):
            columns = {each.name: each for each in step.find_all(exp.Column)}
            for column in list(formula.find_all(exp.Column)):
                column.replace(columns[column.name].copy())
            step.replace(formula)
        else:
            yield Doubt(f"The question asks for {formula.sql()}, and the query computes something else.")


def _formulas_in(links: Links) -> Iterator[exp.Expr]:
    text, words = links.question, links.words
    names: dict[range, str] = {}
    for mention in sorted(links.mentions, key=lambda each: not each.is_whole):
        if mention.column and not any(set(mention.places) & set(places) for places in names):
            names[mention.places] = mention.column
    for places in sorted(names, key=lambda each: -each.start):
        text = f"{text[: words[places[0]].start]}#{places.start}{text[words[places[-1]].end :]}"
    by_start = {f"c{places.start}": name for places, name in names.items()}
    bare = re.sub(r"\b(the|its|their) ", "", text)
    for found in _FORMULA.findall(with_signs(re.sub(r"\b(less|net of)(?= #)", "-", bare))):
        try:
            formula = sqlglot.parse_one(found.replace("#", "c"), dialect="duckdb").unnest()
        except (SqlglotError, RecursionError):
            continue
        for column in formula.find_all(exp.Column):
            column.set("this", exp.to_identifier(by_start.get(column.name, column.name)))
        # People say "a minus b divided by c" for either order of the steps.
        is_unclear = any(isinstance(each.right, exp.Mul | exp.Div) for each in formula.find_all(exp.Add, exp.Sub))
        if _names(formula) and not is_unclear:
            yield formula


def _value(node: exp.Expr, trial: dict[str, float]) -> float:
    """NaN if it cannot be worked out."""
    if step := _STEPS.get(type(node)):
        return step(_value(node.this, trial), _value(node.expression, trial))
    if isinstance(node, exp.Neg):
        return -_value(node.this, trial)
    if isinstance(node, _WRAPPERS):
        return _value(node.this, trial)
    if isinstance(node, exp.Literal) and node.is_number:
        return float(node.name)
    return trial[node.name] if isinstance(node, exp.Column) else math.nan


def _names(node: exp.Expr) -> set[str]:
    return {each.name for each in node.find_all(exp.Column)}


def _parts(node: exp.Expr) -> list[str]:
    parts = (each for each in node.walk() if not isinstance(each, exp.Paren | exp.Identifier))
    return sorted(each.name if isinstance(each, exp.Column | exp.Literal) else each.key for each in parts)
