"""The stretches of a sentence that could be a name, and the stock terms of statistics that never are."""

import re
from collections.abc import Iterator, Sequence

from datamind.analysis.linking.tokens import Token, squash

MAX_NAME_TOKENS = 24

_TERMS = re.compile(
    r"""\b(?:
      [pztfr]\ (?:values?|scores?|tests?|statistic|squared)
    | (?:missing|null|nan|absolute|unique|distinct|extreme|numeric|numerical)\ values?
    | standard\ (?:deviations?|error) | (?:population|sample)\ (?:standard|variance|std|skewness|kurtosis|formula)
    | normal(?:ly)?\ distribut\w+ | significance\ level | level\ of\ significance | correlation\ coefficients?
    | (?:train|training|test|testing)\ (?:set|size|data|split)s? | random\ (?:state|seed) | accuracy\ score
    | (?:regression|learning|linear|train|training)\ model | (?:interquartile|inter\ quartile)\ range
    | (?:first|third|lower|upper)\ quartiles? | data\ (?:points?|set) | over\ time | new\ (?:feature|column|variable)
    | (?:mean|average)\ (?:squared?|absolute)\ error | q\ [1-4] | one\ hot | line\ items?
    | (?:heavy|long|light)\ tail\w* | nearest\ (?:hundredth|tenth|thousandth|integer|whole)
    | (?:one|two)\ (?:tailed|sided|sample|way)
    | (?:linear|non\ ?linear)\ relationship | strength\ (?:and\ direction|of\ the) | (?:in|on)\ (?:all|average)
    )\b""",
    re.VERBOSE,
)


def stock_terms(tokens: Sequence[Token]) -> set[int]:
    """The positions of words such as the "value" of "p-value"."""
    text = " ".join(token.word for token in tokens)
    spans = ((text.count(" ", 0, match.start()), match[0].count(" ") + 1) for match in _TERMS.finditer(text))
    return {at for start, size in spans for at in range(start, start + size) if not tokens[at].quote}


def is_whole(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether the stretch leaves no word cut in two."""
    return not tokens[start].glued and not (end < len(tokens) and tokens[end].glued)


def runs(tokens: Sequence[Token]) -> Iterator[tuple[int, int, str]]:
    """Each stretch of whole words, with its squashed text."""
    stock, squashed = stock_terms(tokens), [squash(token.text) for token in tokens]
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + MAX_NAME_TOKENS, len(tokens)) + 1):
            has_ends = squashed[start] and squashed[end - 1]
            if has_ends and is_whole(tokens, start, end) and not stock.issuperset(range(start, end)):
                yield start, end, "".join(squashed[start:end])
                if "the" in squashed[start + 1 : end - 1]:
                    yield start, end, "".join(word for word in squashed[start:end] if word != "the")


def text_of(tokens: Sequence[Token]) -> str:
    return "".join(
        token.text if token.glued and not token.text[0].islower() else f" {token.text}" for token in tokens
    ).strip()
