"""Labels turned into numbers: by the codes that a question gives, or else in sorted order."""

import re
from collections import defaultdict

from datamind.analysis.linking.mentions import ValueMention
from datamind.analysis.linking.tokens import squash
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_number, is_text, yes_of
from datamind.analysis.planning.drafting.patterns import C, Match, N, Q, V, before, sentence_of
from datamind.analysis.planning.steps import Encode
from datamind.datasets.profile import Column

_CODES = r"(?:label )?(?:en|re)?cod(?:e|ed|ing)|map(?:s|ped|ping)?|convert\w*|binary|indicator|dummy|represent\w*"
_LABEL = rf"(?P<label>{V}|{Q}|yes|no)"
_PAIRS = (rf"{_LABEL}(?: is| being)? (?:=|to|as|:|is|becomes) (?P<code>{N})", rf"(?P<code>{N}) (?:for|=|if|:) {_LABEL}")
_REST = rf"(?:otherwise|else|(?:all )?others? (?:=|to|as)) (?:as )?({N})|({N}) otherwise"

Codes = dict[str, int | float]


def take_encodings(draft: Draft) -> None:
    given: defaultdict[str, Codes] = defaultdict(dict)

    def pair(match: Match) -> str | None:
        is_a_coding = draft.said(_CODES) or before(match).endswith("( ")
        if not is_a_coding or not (found := _holder(draft, match)):
            return None
        given[found[0]][found[1]] = draft.number(match["code"])
        return ""

    for pattern in _PAIRS:
        draft.rewrite(pattern, pair)
    for match in re.finditer(rf"(?:encod|convert)\w+ ({C}) (?:as|into|to) (?:binary|numeric|{N} / {N})", draft.text):
        if (column := draft.column(match[1], is_text)) and column.distinct == 2 and (yes := yes_of(column)):
            given.setdefault(column.name, {str(yes): 1})
    if given:
        rest = [draft.number(each[1] or each[2]) for each in draft.take(_REST)]
        for name, codes in given.items():
            column = draft.profile.column(name)
            _encode(draft, column, _completed(column, codes, rest))
        draft.take(rf"(?<!hot )(?:{_CODES})(?! column)|{draft.figure(0, 1)} / {draft.figure(0, 1)}")
    elif draft.find(r"label encod\w+"):
        draft.take(rf"(?<=\n)(?=.*\b(?:alphabetical|sorted) order)[^V\n]*?{draft.figure(0)}[^V\n]*")
        for column in draft.subjects(r"label encod\w+", lambda column: not is_number(column)):
            _encode(draft, column, {})
    else:
        return
    draft.take(r"(?<!hot )(?:label )?encod\w+")


def _holder(draft: Draft, match: Match) -> tuple[str, str] | None:
    """The column and the label that a code is for. Several columns may hold a yes, so the nearest named one counts."""
    mention = draft.mention(match["label"]) if match["label"][0] == "V" else None
    word = squash(draft.spelling(match["label"]))
    readings = dict(mention.readings) if isinstance(mention, ValueMention) else {}
    readings |= {
        each.name: label for each in draft.columns(is_text) for label in _labels(each) if squash(label) == word
    }
    if len(readings) > 1:
        symbols = [*re.findall(C, before(match))[::-1], *re.findall(C, f"{sentence_of(match)} {draft.text}")]
        named = (name for symbol in symbols for name in draft.names_in(symbol) if name in readings)
        return next(((name, readings[name]) for name in named), None)
    return next(iter(readings.items()), None)


def _completed(column: Column, codes: Codes, rest: list[int | float]) -> Codes:
    """Of two labels, the one that is not 1 is 0."""
    others = [label for label in _labels(column) if label not in codes]
    if column.distinct == 2 and list(codes.values()) in ([0], [1]):
        rest = rest or [1 - sum(codes.values())]
    if not others and len(codes) == column.distinct:
        return codes
    if len(codes) + len(others) < column.distinct or len(set(rest)) != 1:
        raise Uncovered(f"codes for only some labels of {column.name}")
    return codes | dict.fromkeys(others, rest[0])


def _labels(column: Column) -> list[str]:
    return [top.value for top in column.top_values if isinstance(top.value, str)]


def _encode(draft: Draft, column: Column, codes: Codes) -> None:
    draft.steps.append(Encode(column=column.name, codes=tuple(codes.items())))
    draft.replaced[column.name] = column.model_copy(update={"type": "integer"})
