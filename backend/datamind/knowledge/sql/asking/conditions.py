"""Which rows a draft keeps: a NOT, an OR or a LIMIT that nothing asked for, and a date's side.

Each function puts a slip right if every word of the question is understood, and else yields a doubt.
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.shape import SIGNS
from datamind.knowledge.sql.asking.sources import origin_of
from datamind.knowledge.sql.asking.words import numbers_in
from datamind.methods.words import MONTHS

# In another language, a word for "not" or "or" would go unnoticed.
_ENGLISH = re.compile(r"\b(what|which|who|how|the|by|with|from|and|list|show|total|average|count|number)\b")
_MAY_NEGATE = re.compile(
    r"\b(not?|non\w*|never|neither|nor|cannot|without|except\w*|exclu\w+|omit\w*|ignor\w+|skip\w*|remov\w+|drop\w*"
    r"|\w*other\w*|else\w*|rest|remaining|but|besides?|apart|aside|out\w*|away|off|beyond|instead|unl\w+|differ\w*|same"
    r"|versus|vs|against|compar\w+|abroad|bar\w*|minus|than(?! \W?\d))\b|n['’]t|<>|!=|≠"
)
_OR = re.compile(
    r"(?<!\bon )\bor\b(?! (more|less|fewer|over|under|above|below|before|after|equal|so|up|not|\w+er|\d+)\b)"
)
_MAY_UNITE = re.compile(r"\b(or|either|any|plus|together|combined|as well|and (those|the ones|all|also))\b|[/|]")
_MAY_RANK = re.compile(
    r"\b(\w+est|most|least|top|bottom|first|last|worst|max\w*|min|minimum|peak|recent\w*|next|previous|second|third"
    r"|one|single|few|some|any|samples?|examples?|random|preview|(more|less|fewer)(?! than)"
    r"|(show|give|list|name|find|pick)( me)? an?)\b"
)
_DAY = r"\d{4}-\d\d-\d\d"
_SIDES: dict[str, tuple[type[exp.Binary], ...]] = {
    r"on or before|until|up to|through": (exp.LTE, exp.LT),
    r"on or after|since": (exp.GTE, exp.GT),
    r"(?<!or )(?:before|earlier than|prior to)": (exp.LT,),
    r"(?<!or )(?:after|later than)": (exp.GT,),
}
_EARLIER, _LATER = (exp.LT, exp.LTE), (exp.GT, exp.GTE)


def mend_conditions(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    text = links.wording
    if not _ENGLISH.search(text) and not links.is_understood:
        return
    yield from _limit(tree, links)
    if not _MAY_NEGATE.search(re.sub(r"(earlier|later) than", "", text)):
        yield from _negations(tree, links)
        yield from _alternatives(tree, links)
        yield from _dates(tree, links)


def _negations(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    # "Only web orders" may be "no order that is not web".
    if re.search(r"\b(only|all|every|always|solely|just)\b", links.wording) and tree.find(exp.Subquery, exp.Exists):
        return
    named = {cell.value for cell in links.cells}
    numbers = {str(reading) for number in numbers_in(links.question) for reading in number.readings} - {"0"}
    for test in [each for each in tree.find_all(exp.NEQ, exp.Not) if _is_a_filter(each)]:
        values = _values(test)
        if test.find(exp.Select):
            is_wrong = isinstance(test, exp.Not) and links.is_understood and not re.search(r"\b0\b", links.question)
        else:
            is_wrong = bool(values & (named | numbers))
        if not is_wrong:
            continue
        if links.is_understood and values and values <= named and not test.find(exp.Select):
            test.replace(test.this if isinstance(test, exp.Not) else exp.EQ(**test.args))
        else:
            yield Doubt("The query leaves out the rows that the question asks about.", "Use no NOT and no <>.")


def _alternatives(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    text = links.wording
    has_choice = tree.find(exp.Or, exp.In, exp.Union, exp.Case, exp.Group, exp.Subquery, exp.Filter, exp.Order)
    if _OR.search(text) and not has_choice and any(map(_is_a_filter, tree.find_all(exp.And))):
        yield Doubt("The question asks for either condition, and the query for both.", "Use OR.")
    # "Web orders and orders above 5" are two sets of rows.
    tables = [each.table for each in links.mentions if each.column is None]
    if _MAY_UNITE.search(text) or (" and " in text and len(set(tables)) < len(tables)):
        return
    for either in [each for each in tree.find_all(exp.Or) if _is_a_filter(each)][::-1]:
        sides = either.left, either.right
        left, right = ({each.name for each in side.find_all(exp.Column)} for side in sides)
        is_a_range = "between" in text and all(isinstance(side, _EARLIER + _LATER) for side in sides)
        is_about_two = not left & right and all(map(_values, sides)) and not _values(sides[0]) & _values(sides[1])
        if is_about_two and links.is_understood and " and " not in text:
            either.replace(exp.and_(*sides, copy=False))
        elif is_about_two or is_a_range:
            yield Doubt("The question asks for both conditions, and the query for either.", "Use AND.")


def _limit(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    limit, text = tree.args.get("limit"), links.wording
    numbers = {str(reading) for number in numbers_in(links.question) for reading in number.readings}
    if not limit or _MAY_RANK.search(text) or _values(limit) & numbers:
        return
    # With no order, the rows that a limit keeps are arbitrary.
    if links.is_understood or not tree.args.get("order"):
        limit.pop()
    elif re.search(r"\b(each|every)\b", text) and tree.args.get("group"):
        yield Doubt("The query cuts off rows that the question asks for.", "Use no LIMIT.")


def _dates(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    question, moment = links.question.lower(), rf"{_DAY}|(?:19|20)\d\d\b|(?:\d\d?\w* )?(?:{'|'.join(MONTHS)})"
    if tree.find(exp.Not, exp.Except, exp.Between) or re.search(r"before (and|or) after|after (and|or) bef", question):
        return
    tests = [each for each in tree.find_all(*_EARLIER, *_LATER, exp.EQ) if _is_a_filter(each) and _is_on_a_date(each)]
    for cue, kinds in _SIDES.items():
        for found in re.finditer(rf"\b(?:{cue}) '?({moment})", question):
            exact = [each for each in tests if re.fullmatch(_DAY, found[1]) and _compared(each) == found[1]]
            side = _EARLIER if kinds[0] in _EARLIER else _LATER
            if exact:
                is_wrong = not any(isinstance(each, kinds) for each in exact)
            else:
                is_wrong = any(not isinstance(each, exp.EQ) for each in tests)
                is_wrong &= not any(isinstance(each, side) for each in tests)
            if is_wrong and len(exact) == 1 == question.count(found[1]) and links.is_understood:
                exact[0].replace(kinds[0](**exact[0].args))
            elif is_wrong:
                advice = f"Use {SIGNS[kinds[0]]}."
                yield Doubt(f"The question asks for dates {found[0]}, and the query for others.", advice)


def _is_a_filter(test: exp.Expr) -> bool:
    return isinstance(test.find_ancestor(exp.Where, exp.Having, exp.Case, exp.Select), exp.Where | exp.Having)


def _is_on_a_date(test: exp.Expr) -> bool:
    origins = [origin_of(each) for each in test.this.find_all(exp.Column)]
    is_a_date = any(found and found[1].is_date for found in origins) or re.fullmatch(_DAY, _compared(test))
    return bool(origins and is_a_date and not test.this.find(exp.Sub, exp.DateDiff))


def _compared(test: exp.Expr) -> str:
    value = test.expression.this if isinstance(test.expression, exp.Cast) else test.expression
    return value.name if isinstance(value, exp.Literal) else ""


def _values(node: exp.Expr) -> set[str]:
    return {each.name for each in node.find_all(exp.Literal)}
