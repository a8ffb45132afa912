"""Apply "not", "without" and "leave out" to the conditions that they govern."""

import re

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import is_band, values_of
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import REMOVE, C, F, Match, before, either
from datamind.analysis.planning.expressions import Comparison

_NOT = either(
    r"not (?:counting|including)",
    r"not|non|no|never|neither|without|except(?: for)?|other than|outside(?: of)?|apart from|aside from|besides",
    r"(?:all|every\w*|any\w*)(?: [a-z]+| C\d+)? but",  # every island but Dream
    rf"(?:{REMOVE})(?! from)(?: (?:any |all )?(?:values|{C}(?= (?:with|in|from|who|that|where|whose) )))?",
)
_FILLER = (
    r"(?: (?:in|from|on|at|for|by|with|ha[sd]|have|be|been|any|all|of|use|using|pay|paid|rows|those|where|whose))*"
)
_NOUN = r"(?: [a-z]+(?= (?:with|in|from|who|that|where|whose) ))?"  # Exclude *passengers* with
_LISTED = rf"(?: ,)?(?: (?P<joint>or|nor|and))?{_FILLER} (?P<symbol>{F})"
_LEFT_OUT = either(
    rf"(?:are|is|should be|must be|to be|being) (?:{REMOVE})",
    r"(?:are|is|should|must) not (?:be )?(?:counted|included|considered|used)",
)
_OPPOSITES: dict[Comparison, Comparison] = {"==": "!=", "in": "not in", ">": "<=", "<": ">=", "missing": "present"}
_OPPOSITES |= {opposite: comparison for comparison, opposite in _OPPOSITES.items()}


def take_negations(draft: Draft) -> None:
    draft.apply(rf"(?:{_NOT}){_FILLER}{_NOUN}{_FILLER} (?P<first>{F})(?P<rest>(?:{_LISTED})*)", _negate_list)
    draft.apply(rf"({F})(?: [a-z]+)? (?:{_LEFT_OUT})", _negate_one)
    # Its condition would otherwise keep the very rows that are to go.
    word = rf"(?: [a-z]+| {C})"
    if draft.find(rf"(?:{REMOVE}){word}{{0,2}} (?:whose|who|where|that|with){word}{{0,4}} {F}"):
        raise Uncovered("leaving out the rows that are described so")


def _negate_list(draft: Draft, match: Match) -> str:
    """In "not A or B" both are denied. In "not A and B" the second is too, if it is a value of the same column."""
    first, denied, rest = draft.condition(match["first"]), [match["first"]], match["rest"]
    while listed := re.match(_LISTED, rest):
        condition = draft.condition(listed["symbol"])
        is_alike = condition.subject == first.subject
        if is_alike and is_band(first, condition):
            raise Uncovered("the rows outside a range")
        # "Exclude X and rows with Y" leaves out two sets of rows.
        is_another = bool(re.match(REMOVE, match[0]) and re.search(r"\b(?:rows|those)\b", listed[0]))
        if not (
            listed["joint"] in ("or", "nor") or is_another or (is_alike and values_of(first) and values_of(condition))
        ):
            break
        denied.append(listed["symbol"])
        rest = rest[listed.end() :]
    # "Except male Gentoos" keeps the female Gentoos and the other males.
    if re.match(rf" {F}", rest) and not _governs_one(match):
        raise Uncovered("leaving out the rows that meet two conditions")
    for symbol in denied:
        _negate(draft, symbol)
    return " and ".join(denied) + rest


def _governs_one(match: Match) -> bool:
    """As in "non-smoking males" and "those who did not churn paid", and unlike "are not male Gentoos"."""
    return bool(
        re.match(r"(?:non|no|without)\b", match[0]) or re.search(r"\b(?:who|that|did|do) (?:\w+ )?$", before(match))
    )


def _negate_one(draft: Draft, match: Match) -> str:
    if re.search(rf"{F} (?:(?:and|or|,) )?$", before(match)):
        raise Uncovered("leaving out the rows that meet two conditions")
    _negate(draft, match[1])
    return match[1]


def _negate(draft: Draft, symbol: str) -> None:
    condition = draft.condition(symbol)
    if condition.comparison not in _OPPOSITES:
        raise Uncovered(f"the opposite of {condition.words()}")
    draft.conditions[int(symbol[1:])] = condition.model_copy(update={"comparison": _OPPOSITES[condition.comparison]})
