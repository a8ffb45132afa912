"""The words and numbers of a question, and of a name."""

import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from datamind.knowledge.cjk import CJK
from datamind.methods.stemming import stem
from datamind.methods.words import MONTHS

# No space marks where their words end, so each of these characters counts as one.
_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(
    r"(?<![A-Za-z_\d.])(\d+(?:,\d{3})*(?:\.\d+)?)(?:\s?(%|percent\b|k\b|thousand\b|million\b)|(?![A-Za-z_\d]))", re.I
)
_SCALES = {"%": "0.01", "percent": "0.01", "k": "1000", "thousand": "1000", "million": "1000000"}
_SPELLED = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


class Word(NamedTuple):
    text: str
    stem: str
    start: int
    end: int


class Number(NamedTuple):
    text: str
    # 10% may be written as 10 or as 0.1.
    readings: frozenset[Decimal]


def words_of(text: str) -> list[Word]:
    found = []
    for match in _WORD.finditer(text):
        start = match.start()
        for part in _HUMP.split(match[0]):
            found.append(Word(part, stem(part.casefold()), start, start + len(part)))
            start += len(part)
    return found


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(word.stem for word in words_of(text))


def numbers_in(text: str) -> list[Number]:
    found = []
    for match in _NUMBER.finditer(text):
        value, scale = Decimal(match[1].replace(",", "")), Decimal(_SCALES.get((match[2] or "").lower(), 1))
        found.append(Number(match[0], frozenset({value, value * scale})))
    spelled = (word.text for word in words_of(text) if word.text.lower() in _SPELLED)
    return found + [Number(word, frozenset({Decimal(_SPELLED.index(word.lower()) + 2)})) for word in spelled]


def numbers_within(literal: str) -> set[Decimal]:
    """Such as the year, the month and the day of a date."""
    with suppress(InvalidOperation):
        if (whole := Decimal(literal)).is_finite():
            return {abs(whole)}
    return {Decimal(part) for part in re.findall(r"\d+(?:\.\d+)?", literal)}


def months_in(text: str) -> dict[str, int]:
    named = (word for word in words_of(text) if word.text.lower() in MONTHS)
    sure = (word.text for word in named if word.text.lower() != "may" or (word.start and word.text == "May"))
    return {name: MONTHS.index(name.lower()) + 1 for name in sure}


# Words that shape a question and name nothing in it.
PLAIN = frozenset(
    stems_of("""a an the of in on at to for from by with per and or is are was were be been it its this that these
    those which who whom whose what when where how many much each every all any as if has have had do does did not no
    we our us i me my you their there they than then more most less least over under above below between before after
    list show give tell find get please total sum average mean median count number highest lowest largest smallest top
    bottom best worst first last other only both different distinct row record table id but yes out up new""")
)
