"""A new column of labels, each for a range of a number: "child" up to 12, "teenager" from 13 to 19."""

import re
from collections.abc import Sequence
from typing import cast

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_amount
from datamind.analysis.planning.drafting.patterns import C, N, Q, V, either
from datamind.analysis.planning.expressions import Apply, Cases, Col, Comparison, Condition, Const, Expression
from datamind.datasets.profile import Column

_LABEL = rf"{Q}|{V}"
_FIGURE = rf"{N}|mean|median|average"
_BOUND = either(
    rf"[<>]=? (?:{_FIGURE})",  # under 13
    rf"(?:between |from )?{N}(?: [a-z]+)?(?: and| to| -)? {N}",  # from 13 to 19
    rf"{N} [<>]=?",  # 13 <= age
    rf"{N}(?: \S+){{0,2}} (?:and|or) [a-z]+",  # 65 years or older
)
_ASKS = r"categori[sz]\w+|classif\w+|bins?|binn\w+|bucket\w*|label\w*|bands?|groups|categories|divid\w+"
_REST = r"otherwise|rest|else|remaining|others"
_THEN = r" then |(?<=\)) , and (?=compar|comput|calculat|find|report|give|count)"
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def take_categories(draft: Draft, names: Sequence[str]) -> None:
    """`names` are the new columns that have no formula yet."""
    lines = draft.text.split("\n")
    tellings = [line for line in lines if re.search(_LABEL, line) and re.search(rf"{_BOUND}|{_REST}", line)]
    if not tellings or not (names or draft.find(_ASKS)):
        return
    ranges = _fullest_telling(tellings)
    if len(ranges) < 2:
        return
    offered = {draft.spelling(each) for line in tellings for each in re.findall(_LABEL, line)}
    if offered != set(map(draft.spelling, ranges)):
        raise Uncovered("a label without a clear range")

    source = _source(draft, tellings, names)
    cases = {draft.spelling(label): _conditions(draft, text, source) for label, text in ranges.items()}
    # The label for all the rest has no conditions, and must come last.
    present = (Condition(subject=source, comparison="present"),)
    ordered = tuple((label, tests or present) for label, tests in sorted(cases.items(), key=lambda case: not case[1]))
    made = draft.derive(names[0] if names else f"{source.column} group", Cases(cases=ordered), "category")
    _take_tellings(draft, tellings, {label.casefold() for label in cases}, {made.name, source.column})
    draft.excused.add(made.name)
    draft.text += f"\nfor each {draft.symbol_for(made)}"


def _fullest_telling(tellings: list[str]) -> dict[str, str]:
    """Either one sentence has all the labels, perhaps more than once, or each label has a sentence."""
    by_line = [dict(_ranges(line)) for line in tellings]
    fullest = max(reversed(by_line), key=len)
    return fullest if len(fullest) > 1 else {label: text for found in by_line for label, text in found.items()}


def _source(draft: Draft, tellings: list[str], names: Sequence[str]) -> Col:
    def fits(column: Column) -> bool:
        return is_amount(column) and column.name not in names

    sources = draft.columns_in("\n".join(re.split(_THEN, line)[0] for line in tellings), fits) or draft.subjects(
        _ASKS, fits
    )
    if len(sources) != 1:
        raise Uncovered("labels that depend on several columns")
    return Col(column=sources[0].name)


def _take_tellings(draft: Draft, tellings: list[str], labels: set[str], columns: set[str]) -> None:
    """Take out all that describes the new column, and keep what is "then" to be done with it."""
    draft.rewrite(
        r"^.+", lambda line: "".join(re.split(_THEN, line[0], maxsplit=1)[1:]) if line[0] in tellings else None
    )
    draft.take(rf"(?:each|every|per|by) (?:[a-z]+ )?(?:{C} )?(?:group|category|band|bin|class)|{_ASKS}")
    draft.rewrite(rf"(?:each|every|per|by) ({C})", lambda match: "" if draft.names_in(match[1]) <= columns else None)
    draft.rewrite(_LABEL, lambda match: "" if draft.spelling(match[0]).casefold() in labels else None)


def _ranges(line: str) -> list[tuple[str, str]]:
    """Each label with the words that give its range, which stand either all after their labels or all before."""
    parts = re.split(rf"({_LABEL})", line)
    labels, before, after = parts[1::2], parts[0:-1:2], parts[2::2]
    texts = before if re.search(_BOUND, before[0]) else after
    rest = [
        label for label, one, other in zip(labels, before, after, strict=True) if re.search(_REST, f"{one} {other}")
    ]
    return [
        (label, text) for label, text in zip(labels, texts, strict=True) if re.search(_BOUND, text) or label in rest
    ]


def _conditions(draft: Draft, text: str, source: Col) -> tuple[Condition, ...]:
    """From "13 to 19", "over 65" or "13 <= age < 20". An end without a sign is inside the range."""

    def figure(word: str) -> Expression:
        if word[0] == "N":
            return Const(value=abs(draft.number(word)) if is_range else draft.number(word))
        return Apply(function=word.replace("average", "mean"), operand=source)

    text = re.sub(rf"({N})(?: \S+){{0,2}} (?:and|or) (?:above|over|more|older|higher)", r">= \1", text)
    text = re.sub(rf"({N})(?: \S+){{0,2}} (?:and|or) (?:below|under|less|younger|lower)", r"<= \1", text)
    bounds = [(_FLIPPED[sign], word) for word, sign in re.findall(rf"({N}) ([<>]=?) (?!N)", text)]
    bounds += re.findall(rf"([<>]=?) ({_FIGURE})", text)
    loose = [each for each in re.findall(N, text) if each not in {word for _, word in bounds}]
    is_range = len(loose) == 2 and not bounds
    if is_range:
        bounds = [(">=", loose[0]), ("<" if re.search(r"exclu|not includ", text) else "<=", loose[1])]
    elif len(loose) == 1 and len(bounds) == 1:
        bounds.append((">=" if bounds[0][0][0] == "<" else "<=", loose[0]))
    elif loose:
        raise Uncovered("the ranges of these labels")
    return tuple(
        Condition(subject=source, comparison=cast(Comparison, sign), target=figure(word)) for sign, word in bounds
    )
