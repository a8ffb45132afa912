"""A new column of labels, each for a range of a number: "child" up to 12, "teenager" from 13 to 19."""

import re
from collections.abc import Sequence
from typing import cast

from datamind.analysis.planning.drafting.draft import C, Draft, N, Q, V, either, is_amount, new_column
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.expressions import Apply, Cases, Col, Comparison, Condition, Const, Expression

_LABEL = rf"{Q}|{V}"
_FIGURE = rf"{N}|mean|median|average"
_BOUND = either(
    rf"[<>]=? (?:{_FIGURE})",  # under 13
    rf"(?:between |from )?{N}(?: [a-z]+)?(?: and| to| -)? {N}",  # from 13 to 19
    rf"{N} [<>]=?",  # 13 <= age
    rf"{N} \+",  # 65+
    rf"{N}(?: \S+){{0,2}} (?:and|or) [a-z]+",  # 65 years or older
)
_REST = r"otherwise|rest|else|remaining|others"
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def take_categories(draft: Draft, names: Sequence[str]) -> None:
    """`names` are the new columns that have no formula yet."""
    tellings = [
        line for line in draft.text.split("\n") if re.search(_LABEL, line) and re.search(rf"{_BOUND}|{_REST}", line)
    ]
    asks = r"categori[sz]\w+|classif\w+|bins?|binn\w+|bucket\w*|label\w*|bands?|groups|categories|divid\w+"
    if not tellings or not (names or draft.find(asks)):
        return
    by_line = [dict(_ranges(line)) for line in tellings]
    # Either one sentence has all the labels, perhaps more than once, or each label has a sentence.
    fullest = max(reversed(by_line), key=len)
    ranges = fullest if len(fullest) > 1 else {label: text for found in by_line for label, text in found.items()}
    if len(ranges) < 2:
        return
    offered = {draft.mention(each).text for line in tellings for each in re.findall(_LABEL, line)}
    if offered != {draft.mention(label).text for label in ranges}:
        raise Uncovered("a label without a clear range")
    sources = draft.columns_in("\n".join(tellings), lambda each: is_amount(each) and each.name not in names)
    sources = sources or draft.subjects(asks, lambda each: is_amount(each) and each.name not in names)
    if len(sources) != 1:
        raise Uncovered("labels that depend on several columns")

    source = Col(column=sources[0].name)
    cases = {draft.mention(label).text: _conditions(draft, text, source) for label, text in ranges.items()}
    present = (Condition(subject=source, comparison="present"),)
    ordered = tuple((label, tests or present) for label, tests in sorted(cases.items(), key=lambda case: not case[1]))
    made = draft.derive(names[0] if names else f"{sources[0].name} group", Cases(cases=ordered), "category")
    labels = {label.casefold() for label in cases}

    def is_told(line: str) -> bool:
        return line in tellings and any(
            draft.mention(each).text.casefold() in labels for each in re.findall(_LABEL, line)
        )

    draft.rewrite(r"^.+", lambda match: re.split(r"\bthen\b|$", match[0], maxsplit=1)[1] if is_told(match[0]) else None)
    draft.take(rf"(?:each|every|per|by) (?:[a-z]+ )?(?:{C} )?(?:group|category|band|bin|class)|{asks}")
    draft.rewrite(
        rf"(?:each|every|per|by) ({C})",
        lambda m: "" if draft.candidates(m[1])[0].name in (made.name, source.column) else None,
    )
    draft.rewrite(_LABEL, lambda match: "" if draft.mention(match[0]).text.casefold() in labels else None)
    draft.excused.add(made.name)
    draft.text += f"\nfor each {draft.symbol_for(new_column(made.name, 'category'))}"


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
    def figure(word: str) -> Expression:
        if word[0] == "N":
            return Const(value=abs(draft.number(word)) if is_range else draft.number(word))
        return Apply(function=word.replace("average", "mean"), operand=source)

    text = re.sub(rf"({N})(?: \+|(?: \S+){{0,2}} (?:and|or) (?:above|over|more|older|higher))", r">= \1", text)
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
