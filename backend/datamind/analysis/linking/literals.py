"""Find the numbers, dates and quotations in a sentence."""

import calendar
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby

from datamind.analysis.linking.mentions import DateMention, NumberMention, Quotation, Span
from datamind.analysis.linking.runs import stock_terms, text_of
from datamind.analysis.linking.tokens import Token

MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
MONTHS |= {name[:3]: number for name, number in MONTHS.items()} | {"sept": 9}

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: value for value, word in enumerate(_CARDINALS.split())}
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DAY, _MONTH = r"(?P<day>\d{1,2})(?: (?:st|nd|rd|th))?", rf"(?P<month>{'|'.join(MONTHS)})"
_WRITTEN_DATES = [
    re.compile(rf"{_DAY}(?: of)? {_MONTH}(?: ,)? (?P<year>\d{{4}})\b"),
    re.compile(rf"{_MONTH} {_DAY}(?: ,)? (?P<year>\d{{4}})\b"),
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"),
]


def literal_spans(tokens: Sequence[Token]) -> Iterator[Span]:
    stock = stock_terms(tokens)
    for at, token in enumerate(tokens):
        yield from _dates(tokens, at)
        if at in stock:
            continue
        following = tokens[at + 1].word if at + 1 < len(tokens) else ""
        if token.kind == "number" or token.word in _SPELLED:
            scale = _SCALES.get(following, 1)
            value = scale * _SPELLED.get(token.word, 0) if token.kind == "word" else scale * _value(token.text)
            mention = NumberMention(token.text, int(value) if value % 1 == 0 else value, firm=token.kind == "number")
            yield Span(at, at + 1 + (scale > 1), mention, (1, -1, 2.7))
    position = 0
    for quote, group in groupby(tokens, lambda token: token.quote):
        inside = list(group)
        size = len(inside)
        # After every reading that covers the whole quotation, and before any that covers only a part.
        if quote and (size > 1 or tokens[position].kind == "word"):
            yield Span(position, position + size, Quotation(quote), (0, -_extent(inside), 9) if size > 1 else (3,))
        position += size


def _extent(tokens: Sequence[Token]) -> int:
    """A name's span has no sign at either end, so neither counts here."""
    positions = [at for at, token in enumerate(tokens) if token.kind != "sign"]
    return positions[-1] - positions[0] + 1 if positions else 0


def _value(text: str) -> float:
    return int(text) if text.isdigit() and len(text) < 19 else float(text.replace(",", "")[:30])


def _dates(tokens: Sequence[Token], start: int) -> Iterator[Span]:
    text = " ".join(token.word for token in tokens[start : start + 6])
    for pattern in _WRITTEN_DATES:
        if match := pattern.match(text):
            end = start + match[0].count(" ") + 1
            with suppress(ValueError):
                day = date(int(match["year"]), MONTHS.get(match["month"]) or int(match["month"]), int(match["day"]))
                yield Span(start, end, DateMention(text_of(tokens[start:end]), day), (0, start - end, 1.5))
