"""Tell when a newer memory takes an older one's place."""

from datamind.knowledge.background.definitions import definition_in, sentences_in
from datamind.knowledge.background.terms import key_of


def plain(text: str) -> str:
    """Texts that differ only in case, spacing or a final stop say the same."""
    return " ".join(text.casefold().split()).rstrip(".。")


def topic(text: str) -> tuple[str, ...] | str:
    """The words of the term that a text opens by defining, or else all that it says."""
    defined = definition_in(next(sentences_in(text), ""))
    return key_of(defined[0]) if defined else plain(text)
