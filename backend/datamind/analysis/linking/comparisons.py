"""Write every way of comparing with a figure as its sign: "no more than 5" becomes "<= 5"."""

import re

_NUMBER = r"[ND]\d|-?\.?\d|minus N|(?:overall )?(?:mean|average|median)"
_FIGURE = rf"{_NUMBER}|C\d"
_MORE, _LESS = "more|greater|higher|larger|bigger", "less|fewer|lower|smaller"

# Each sign, its words, and what must follow them: "over time" and "under the sea" compare nothing.
_SIGNS = [
    (re.compile(rf"(?<!\w)(?:{words}) (?={before})"), f"{sign} ")
    for sign, words, before in (
        (">=", rf"(?:{_MORE}) than or equal to|equal to or (?:{_MORE}) than|at or above|at least|≥", _FIGURE),
        (">=", rf"not? (?:{_LESS}) than|not below|on or after", _FIGURE),
        ("<=", rf"(?:{_LESS}) than or equal to|equal to or (?:{_LESS}) than|at or below|at most|≤", _FIGURE),
        ("<=", rf"not? (?:{_MORE}) than|not above|not exceed(?:ing)?|on or before", _FIGURE),
        ("<", "up to(?: ,)? but not including|to (?:under|below)", _NUMBER),
        ("<=", "up to|within", r"N\d"),
        ("!=", "not equal to|other than", _NUMBER),
        (">", rf"(?:strictly )?(?:{_MORE}) than|exceed(?:s|ed|ing)?|above", _FIGURE),
        (">", "over|in excess of|topped|surpass(?:es|ed|ing)?", _NUMBER),
        ("<", rf"(?:strictly )?(?:{_LESS}) than|below", _FIGURE),
        ("<", "under", _NUMBER),
        ("=", "(?:exactly )?equals?(?: to)?|exactly|==", rf"{_FIGURE}|V\d"),
    )
]
# "5 years or more"
_TRAILING = [
    (re.compile(rf"(N\d+)((?: C\d+| [a-z%]+)?) (?:(?:or|and) (?:{words}))(?! than| [<>N])((?: C\d+)?)"), sign)
    for sign, words in ((">=", "more|above|over|up"), ("<=", "less|fewer|below|under"))
]
# "More rain than 5 mm"
_AROUND = [
    (re.compile(rf"\b(?:{words}) (C\d+|[a-z]+) than (?={_FIGURE})"), rf"\1 {sign} ")
    for sign, words in ((">", "more"), ("<", "less"))
]


def with_signs(text: str) -> str:
    """`text` is in lower case, but for the symbols of its mentions."""
    text = re.sub(r"\b(more|less) (?:in|at|on) (C\d+) than (?:in|at|on) (?=C)", r"\1 \2 than ", text)
    for pattern, sign in _TRAILING:
        text = pattern.sub(rf"{sign} \1\2\3", text)
    for pattern, replacement in [*_SIGNS, *_AROUND]:
        text = pattern.sub(replacement, text)
    return text
