"""Split a question, a column's name or a label into words, numbers and signs, all in the same way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast

Kind = Literal["date", "number", "word", "sign"]

_TOKEN = re.compile(
    r"""
      (?P<date> \d{4}-\d\d-\d\d (?!\d) )
    | (?P<number> (?: (?<![\w)%]) - )? (?: \d{1,3} (?:,\d{3})+ (?!\d) | \d+ ) (?:\.\d+)? (?:e-?\d{1,2}\b)?
                | (?<![\w.]) \.\d+ )
    | (?P<word> [A-Z]{2,}s(?![a-z]) | [A-Z]+(?![^\W\d_A-Z]) | [^\W\d_][^\W\d_A-Z]* )
    | (?P<sign> [<>!=]= | [<>=≤≥+*/×%(),:;|] | (?<=\s)-(?=\s) | (?<=[\d%])[-–](?=\d) )
    """,
    re.VERBOSE,
)
QUOTED = re.compile(r""""([^"\n]{1,120})"|“([^”\n]{1,120})”|`([^`\n]{1,120})`|(?<!\w)['‘]([^'’\n]{1,120})['’](?!\w)""")
_POSSESSIVE = r"(?<=\w)['’]s\b"
_SHORTHAND = {
    _POSSESSIVE: "",
    r"(?<=\d)\+(?![\w(])": " or more",
    r"n['’]t\b|\bno longer\b(?! than)": " not",
    r"\b(over|than|under|least|most|within) an?(?= (?:minute|hour|day|week|month|year|mile|kilo\w*)\b)": r"\1 1",
}
_SENTENCE_END = re.compile(r"""\n|(?<=[.?!])(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)\s+(?=[A-Z"'“(])""")
_LIST_MARK = re.compile(r"^\W*?(?:\d{1,2}[.)]|[-*•])(?:\s+|$)")


@dataclass(frozen=True)
class Token:
    text: str
    kind: Kind
    # The whole quotation that it stands in, if any.
    quote: str | None = None
    # Whether it continues the word before, as the Size of FamilySize does.
    glued: bool = False
    # Whether a currency's sign stands before it.
    is_money: bool = False

    @property
    def word(self) -> str:
        return self.text.casefold()


def sentences(text: str) -> list[str]:
    lines = (_LIST_MARK.sub("", line) for line in text.splitlines())
    parts = (part.strip() for line in lines for part in _SENTENCE_END.split(line))
    return [part for part in parts if re.search(r"\w", part)]


def tokenise(text: str) -> list[Token]:
    for pattern, replacement in _SHORTHAND.items():
        text = re.sub(pattern, replacement, text)
    quotes = [(match.span(), match[0][1:-1]) for match in QUOTED.finditer(text)]
    tokens = []
    for match in _TOKEN.finditer(text):
        start = match.start()
        quote = next((inner for (first, last), inner in quotes if first < start < last), None)
        glued = match.lastgroup != "sign" and start > 0 and (text[start - 1].isalnum() or text[start - 1] == "_")
        tokens.append(
            Token(match[0], cast(Kind, match.lastgroup), quote, glued, text[:start].endswith(("$", "€", "£")))
        )
    return tokens


def words_of(text: str) -> list[str]:
    return [token.word for token in tokenise(text) if token.kind != "sign"]


def without_names(text: str, names: Iterable[str], replacement: str = "") -> str:
    """The text's words, less each name of several words. The "median" of `mean_median_income` is the column's."""
    words = " ".join(words_of(text))
    for parts in sorted(map(words_of, names), key=len, reverse=True):
        if len(parts) > 1:
            words = re.sub(rf"\b{' ?'.join(map(re.escape, parts))}\b", replacement, words)
    return words


def initials_of(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words).upper()


def squash(text: str) -> str:
    """Only the letters and digits, so that `life_exp`, `LifeExp` and "life exp" are one name."""
    return re.sub(rf"{_POSSESSIVE}|[\W_]", "", text.casefold())
