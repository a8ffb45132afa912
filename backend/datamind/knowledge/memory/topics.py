"""Tell when a newer memory takes an older one's place."""

import re

_DEFINITIONS = (
    re.compile(r"(?:an? |the )?(.{1,60}?) (?:now )?(?:means|is defined as|stands for|refers to) "),
    re.compile(r"an? (.{1,60}?) is (?:now )?(?:an?|any|one) "),
    re.compile(r"(.{1,20}?)(?:是指|指的是|定义为)"),
)


def plain(text: str) -> str:
    """Texts that differ only in case, spacing or a final stop say the same."""
    return " ".join(text.casefold().split()).rstrip(".。")


def topic(text: str) -> str:
    """The term that a text defines, or else all that it says."""
    said = plain(text)
    terms = (match[1].strip("\"'`“”‘’ ") for pattern in _DEFINITIONS if (match := pattern.match(said)))
    return next((term for term in terms if term), said)
