"""What a question's words can stand for."""

from dataclasses import dataclass
from datetime import date
from enum import IntEnum, auto
from typing import NamedTuple

from datamind.datasets.profile import Column


@dataclass(frozen=True)
class ColumnMention:
    """`columns` are the equally good readings. One that is not `firm` may be an ordinary word, such as "value"."""

    text: str
    columns: tuple[Column, ...]
    firm: bool


@dataclass(frozen=True)
class ValueMention:
    """`readings` pairs each column that holds the label with its spelling there."""

    text: str
    readings: tuple[tuple[str, str], ...]
    firm: bool
    # The readings whose label also stands in lists, as Snow does in "Fog, Snow".
    listed: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True)
class NumberMention:
    """A number in words is not `firm`: "two-tailed" and "which one" count nothing."""

    text: str
    value: int | float
    firm: bool
    is_money: bool = False


@dataclass(frozen=True)
class DateMention:
    text: str
    value: date
    firm: bool = True


@dataclass(frozen=True)
class Quotation:
    """Quoted text that names nothing in the table."""

    text: str
    firm: bool = False


Mention = ColumnMention | ValueMention | NumberMention | DateMention | Quotation
SYMBOLS = {ColumnMention: "C", ValueMention: "V", NumberMention: "N", DateMention: "D", Quotation: "Q"}


class Tier(IntEnum):
    SURE = auto()
    LIKELY = auto()
    DOUBTFUL = auto()
    LAST_RESORT = auto()


class Reading(IntEnum):
    """How words were read, from the most literal way to the least."""

    NAME = auto()
    LABEL = auto()
    DATE = auto()
    NAME_IN_OTHER_WORDS = auto()
    LIKE_A_LABEL = auto()
    NUMBER = auto()
    PART_OF_A_NAME = auto()
    QUOTATION = auto()


class Standing(NamedTuple):
    """In a tier, the longer reading wins, and then the more literal."""

    tier: Tier
    words: int
    reading: Reading
    likeness: float = 0

    @property
    def order(self) -> tuple[float, ...]:
        return self.tier, -self.words, self.reading, -self.likeness


@dataclass(frozen=True)
class Span:
    """Tokens `start` to `end` read as a mention. Where spans overlap, `rank` decides."""

    start: int
    end: int
    mention: Mention
    rank: Standing
