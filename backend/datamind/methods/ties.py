"""Name the categories that share first or last place."""

from datamind.methods import words
from datamind.methods.columns import Groups, Ints
from datamind.methods.outcome import Fact

_MAX_NAMED = 3


def phrase(groups: Groups, codes: Ints) -> str:
    """The categories for a sentence: by name when they are few, else by their number."""
    if len(codes) > _MAX_NAMED:
        return f"{len(codes):,} values of {words.noun(groups.column)}"
    return words.listing([groups.phrase(code) for code in codes])


def fact(groups: Groups, codes: Ints) -> Fact:
    """The category itself, or the first few of a tie in one text."""
    if len(codes) == 1:
        return groups.value(codes[0])
    return ", ".join([*(groups.text(code) for code in codes[:10]), *["…"] * (len(codes) > 10)])
