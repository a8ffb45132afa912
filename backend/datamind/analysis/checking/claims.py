"""Find what a wording claims, besides its numbers, that the result does not."""

import re
from collections.abc import Iterator, Mapping

from datamind.analysis.checking.numbers import numbers_in
from datamind.analysis.linking import lexicon
from datamind.methods.outcome import Fact

_CAUSAL = (
    r"caus\w+|because|due to|leads? to|led to|results? (?:in|from)|driv(?:es?|en)|impact\w*|influenc\w+|affect\w*"
    r"|thanks to|therefore|explain\w*\b(?! \S+% of (?:the|its) varia)"
)
_NEGATION = r"no|not|none|never|neither|without|n['’]t"
_OPPOSITES = [
    (r"positive\w*", r"negative\w*|inverse\w*"),
    (r"increas\w+|ris(?:es?|en|ing)|rose|gr[oe]w\w*|upward", r"decreas\w+|f[ae]ll\w*|declin\w+|drop\w*|downward"),
    (r"strong\w*", r"weak\w*|slight\w*"),
    (r"right", r"left"),
]
_DEGREES = {
    "most": "highest",
    "more": "highest",
    "top": "highest",
    "least": "lowest",
    "fewest": "lowest",
    "less": "lowest",
}


def false_claims(draft: str, plain: str, question: str, facts: Mapping[str, Fact]) -> Iterator[str]:
    if (cause := _find(_CAUSAL, draft)) and not _find(re.escape(cause), plain):
        yield f'"{cause}" claims a cause, which the result cannot show.'
    adds_a_no = _find(_NEGATION, draft) and not _find(rf"{_NEGATION}|0(?!\.)|False", plain)
    drops_a_no = _find(_NEGATION, plain.partition(". ")[0]) and not _find(_NEGATION, draft)
    if adds_a_no or drops_a_no:
        yield "It affirms what the result denies, or the reverse."
    for pair in _OPPOSITES:
        for said, other in (pair, pair[::-1]):
            if (word := _find(said, draft)) and not _find(said, plain) and _find(other, plain):
                yield f'"{word}" is the opposite of what the result says.'

    known = f"{plain} {question}".casefold()
    for name in re.findall(r"(?<![.!?] )(?<!^)\b[A-Z][a-z]{2,}\b", draft):
        if lexicon.singular(name.casefold()) not in known:
            yield f'"{name}" is not in the result.'
    labels = _labels(facts, plain)
    # In "A has 1 against 2 for B" each number stands between both names, so each side is read alone as well.
    for part in dict.fromkeys([draft, *re.split(r"; |\b(?:against|versus|vs|while|whereas|but|compared)\b", draft)]):
        yield from _misplaced_numbers(part, facts, labels)
    ranks = _ranks(plain, labels)
    for label, rank in _ranks(draft, labels).items():
        if ranks.get(label, rank) != rank:
            yield f"{label} is the {ranks[label]}, not the {rank}."


def _find(pattern: str, text: str) -> str | None:
    match = re.search(rf"(?:\b|(?=n['’]t))(?:{pattern})\b", text, re.IGNORECASE)
    return match[0] if match else None


def _labels(facts: Mapping[str, Fact], plain: str) -> list[str]:
    """The groups that the facts are about and the result names."""
    qualifiers = {label for name in facts for label in re.findall(r"\[(.*?)\]", name)}
    return [label for label in qualifiers if re.search(r"[^\W\d]{2}", label) and _find(re.escape(label), plain)]


def _positions(text: str, labels: list[str]) -> list[tuple[int, str]]:
    found = (
        (match.start(), label) for label in labels for match in re.finditer(rf"\b{re.escape(label)}s?\b", text, re.I)
    )
    return sorted(found)


def _misplaced_numbers(draft: str, facts: Mapping[str, Fact], labels: list[str]) -> Iterator[str]:
    """A group's figure must stand next to that group's name, before or after it."""
    positions, searched = _positions(draft, labels), 0
    for number in numbers_in(draft):
        at = draft.index(number.text, searched)
        searched = at + len(number.text)
        sources = [name for name, fact in facts.items() if isinstance(fact, int | float) and number.matches(fact)]
        owners = {label for name in sources for label in labels if f"[{label}]" in name}
        beside = [label for start, label in positions if start < at][-1:] + [
            label for start, label in positions if start > at
        ][:1]
        if owners and beside and owners.isdisjoint(beside) and all("[" in name or "est_" in name for name in sources):
            yield f"{number.text} belongs to {min(owners)}."


def _ranks(text: str, labels: list[str]) -> dict[str, str]:
    """For each group that has a clause to itself, whether that clause calls it the highest or the lowest."""
    ranks: dict[str, str] = {}
    for clause in re.split(r"[.;] |,? \b(?:and|while|whereas|but|followed by)\b", text):
        named = {label for _, label in _positions(clause, labels)}
        words = re.findall(r"[a-z]+", clause.lower())
        degrees = {adjective.degree if (adjective := lexicon.adjective(word)) else word for word in words}
        degrees = {_DEGREES.get(degree, degree) for degree in degrees} & {"highest", "lowest"}
        if len(named) == 1 and len(degrees) == 1:
            ranks.setdefault(named.pop(), degrees.pop())
    return ranks
