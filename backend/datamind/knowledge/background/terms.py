"""Find where a text uses a term: in any case, singular or plural."""

import re
from collections.abc import Iterable, Iterator

_WORD = re.compile(r"[^\W_]+")
_PLURAL = re.compile(r"(?:(?<=ss)|(?<=sh)|(?<=ch)|(?<=x))es$|(?<=\w\w[^sui])s$")


def singular(word: str) -> str:
    return _PLURAL.sub("", re.sub(r"(?<=\w\w)ies$", "y", word))


def key_of(term: str) -> tuple[str, ...]:
    """What "Large orders" and `large_order` have in common."""
    return tuple(singular(word.casefold()) for word in _WORD.findall(term))


def uses_of(term: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the term stands. In "orders that are large" and "large web orders", that is the place of "large"."""
    words = [rf"(?:{re.escape(word)}(?:e?[sd])?{_ies(word)})" for word in key_of(term)]
    if not words:
        return
    patterns = [rf"({'[ _-]'.join(words)})"]
    if len(words) > 1:
        verb = r"(?:are|is|were|was|counts? as)(?: not| still)?"
        ending = r"(?= *(?:[?.,;]|$)| (?:in|by|for|per|and|or|on|at|among)\b)"
        kind, noun = "[ -]".join(words[:-1]), words[-1]
        patterns.append(rf"{noun}(?: \w+){{0,4}}? {verb} ({kind}){ending}")
        patterns.append(rf"({kind})(?: (?:and|or))? (?!(?:of|in|by|for|per|on|the)\b)\w+ {noun}(?<=s)")
    for pattern in patterns:
        yield from (match.span(1) for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE))


def places_of(terms: Iterable[str], text: str) -> dict[tuple[int, int], str]:
    """The term at each place, in the text's order. In "net revenue", the longer term hides "revenue"."""
    places: dict[tuple[int, int], str] = {}
    # A term's patterns are slow to compile, so first see whether its words are there at all.
    folded = text.casefold()
    likely = (term for term in terms if all(word.removesuffix("y") in folded for word in key_of(term)))
    for term in sorted(likely, key=lambda term: -len(key_of(term))):
        for start, end in uses_of(term, text):
            if all(end <= first or last <= start for first, last in places):
                places[start, end] = term
    return dict(sorted(places.items()))


def _ies(word: str) -> str:
    return f"|{re.escape(word[:-1])}ies" if word.endswith("y") else ""
