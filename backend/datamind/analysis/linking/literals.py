"""Find the numbers, dates and quotations in a sentence."""

import calendar
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby

from datamind.analysis.linking.mentions import DateMention, NumberMention, Quotation, Reading, Span, Standing, Tier
from datamind.analysis.linking.runs import stock_terms, text_of
from datamind.analysis.linking.tokens import Token

MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
MONTHS |= {name[:3]: number for name, number in MONTHS.items()} | {"sept": 9}

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: value for value, word in enumerate(_CARDINALS.split())}
_SCALES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_DAY, _MONTH = r"(?P<day>\d{1,2})(?: (?:st|nd|rd|th))?", rf"(?P<month>{'|'.join(MONTHS)})"
_UNTIL = (
    rf"(?:to|through|until|and)(?: (?:the|\d\d?|st|nd|rd|th|of|{'|'.join(MONTHS)})){{2,5}}(?: ,)? (?P<year>\d{{4}})\b"
)
_WRITTEN_DATES = [
    re.compile(rf"{_DAY}(?: of)? {_MONTH}(?: ,)? (?P<year>\d{{4}})\b"),
    re.compile(rf"{_MONTH} {_DAY}(?: ,)? (?P<year>\d{{4}})\b"),
    # The first day of "March 1 to May 15, 2017" has the year of the second.
    re.compile(rf"{_MONTH} {_DAY}(?= {_UNTIL})"),
    re.compile(rf"{_DAY}(?: of)? {_MONTH}(?= {_UNTIL})"),
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"),
]


def literal_spans(tokens: Sequence[Token]) -> Iterator[Span]:
    stock = stock_terms(tokens)
    for at in range(len(tokens)):
        yield from _dates(tokens, at)
        if at not in stock:
            yield from _numbers(tokens, at)
    yield from _quotations(tokens)


def _numbers(tokens: Sequence[Token], at: int) -> Iterator[Span]:
    token = tokens[at]
    if token.kind == "number" or token.word in _SPELLED:
        scale = _SCALES.get(tokens[at + 1].word, 1) if at + 1 < len(tokens) else 1
        value = scale * (_value(token.text) if token.kind == "number" else _SPELLED[token.word])
        mention = NumberMention(
            token.text, int(value) if value % 1 == 0 else value, token.kind == "number", token.is_money
        )
        yield Span(at, at + 1 + (scale > 1), mention, Standing(Tier.LIKELY, 1, Reading.NUMBER))


def _quotations(tokens: Sequence[Token]) -> Iterator[Span]:
    """A quotation ranks after every reading that covers the whole of it, and before any that covers only a part."""
    start = 0
    for quote, group in groupby(tokens, lambda token: token.quote):
        inside = list(group)
        if quote and (len(inside) > 1 or inside[0].kind == "word"):
            rank = Standing(Tier.SURE if len(inside) > 1 else Tier.LAST_RESORT, _extent(inside), Reading.QUOTATION)
            yield Span(start, start + len(inside), Quotation(quote), rank)
        start += len(inside)


def _extent(tokens: Sequence[Token]) -> int:
    """A name's span has no sign at either end, so neither counts here."""
    positions = [at for at, token in enumerate(tokens) if token.kind != "sign"]
    return positions[-1] - positions[0] + 1 if positions else 0


def _value(text: str) -> float:
    return int(text) if text.isdigit() and len(text) < 19 else float(text.replace(",", "")[:30])


def _dates(tokens: Sequence[Token], start: int) -> Iterator[Span]:
    text = " ".join(token.word for token in tokens[start : start + 12])
    for pattern in _WRITTEN_DATES:
        if match := pattern.match(text):
            end = start + match[0].count(" ") + 1
            with suppress(ValueError):
                month = MONTHS.get(match["month"]) or int(match["month"])
                later = [MONTHS[word] for word in text[match.end() : match.end("year")].split() if word in MONTHS]
                # In "December 15 to January 15, 2017" the first day is of the year before.
                day = date(int(match["year"]) - any(month > each for each in later), month, int(match["day"]))
                mention = DateMention(text_of(tokens[start:end]), day)
                yield Span(start, end, mention, Standing(Tier.SURE, end - start, Reading.DATE))
