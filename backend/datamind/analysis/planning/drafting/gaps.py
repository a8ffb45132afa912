"""The ways in which a question can stop short of a plan."""

from dataclasses import dataclass
from typing import Literal


class Gap(Exception):
    pass


@dataclass
class Uncovered(Gap):
    """The question asks for something that no plan does. Free-form code may."""

    what: str


@dataclass
class Lacking(Gap):
    """The table does not hold what is asked for."""

    reason: str


@dataclass
class Unlinked(Gap):
    """A word that matters names nothing in the table, or names all of `candidates` equally well."""

    word: str
    role: Literal["number", "group", "condition", "other"]
    candidates: tuple[str, ...] = ()


class NoOperation(Gap):
    """The question names columns, but nothing to do with them."""
