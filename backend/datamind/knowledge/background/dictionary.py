"""Read a data dictionary's lines, and find the words by which a question means one of its columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from datamind.knowledge.background.definitions import plain
from datamind.knowledge.background.note import Note
from datamind.knowledge.background.terms import key_of, places_of, singular, uses_of

MAX_DESCRIPTION_CHARACTERS = 200

_ENTRY = re.compile(
    r"(?:(?:the )?(?:column|field) |the )?\"?(?P<name>[^\W\d][\w.]*(?: [\w.]+){0,3}?)\"?(?: column| field)?"
    r"(?: \([^()]{1,30}\))?(?::\s|\s[-–—=]\s|\s(?P<verb>is|holds|means|gives|contains|records|stands for)\s)"
    r"(?P<description>.+)",
    re.IGNORECASE,
)
# The knowledge base gives each cell of a long row a line, under its header.
_LONG_ROW = re.compile(r"^(?:column|field|name|term)(?: name)?: .*(?:\n[\w ]{1,30}: .*)+", re.IGNORECASE | re.MULTILINE)
_TYPE = re.compile(
    r"(?:(?:big|small)?int(?:eger)?|float|double|decimal|num(?:ber|eric)|real|text|string|(?:var)?char|date(?:time)?"
    r"|timestamp|bool(?:ean)?|category|yes|no|[-: ]*)\d*(?: ?\([\d, ]+\))?",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"(?<![\w.])[\"']?([A-Z\d]{1,4})[\"']?(?: ?= ?| (?:is|for|means) )([A-Za-z][a-z -]{2,30}?)(?=[,;.)]| and | or |$)"
)
_LINKING = frozenset(
    key_of("""a an the of in on at to for from by with per and or is are was were be it its this that which who what
    when where whether how many much each as if has have had not no we our their between until after before""")
)
_STATISTICS = frozenset(key_of("total sum average mean number count"))
# Too common in descriptions to point at one column by themselves.
_GENERAL = _STATISTICS | frozenset(
    key_of("""date day week month year hour minute time type kind code id
    identifier name value flag unique row record rate share percent percentage one true false yes""")
)


class Entry(NamedTuple):
    name: str
    description: str
    # What stood before the dot of `orders.amount`.
    table: str
    is_a_sentence: bool


def entries_in(text: str) -> Iterator[Entry]:
    """The lines that describe a name: the rows of a table, the items of a list, and plain sentences."""
    text = _LONG_ROW.sub(lambda row: "|".join(re.findall(r"^[^:]+: (.*)", row[0], re.MULTILINE)), text)
    for line in map(plain, text.splitlines()):
        if "|" in line:
            name, *cells = (cell.strip() for cell in line.strip("|").split("|"))
            description, is_a_sentence = "; ".join(cell for cell in cells if not _TYPE.fullmatch(cell)), False
        elif match := _ENTRY.fullmatch(line):
            name, description, is_a_sentence = match["name"], match["description"], bool(match["verb"])
        else:
            continue
        table, _, name = name.rpartition(".")
        if description and key_of(name) not in [(), ("column",), ("field",), ("term",)]:
            yield Entry(name, _shortened(description), table, is_a_sentence)


def codes_in(description: str) -> dict[str, str]:
    """The code for each label, as in "A = active, C = cancelled"."""
    return {label.lower(): code for code, label in _CODE.findall(description)}


def phrases_for(notes: Sequence[Note], text: str) -> dict[str, list[Note]]:
    """The stretches of a text that are a column's description, each with the lines that it fits equally well."""
    fits: dict[str, list[tuple[bool, Note]]] = {}
    for note in notes:
        for phrase, is_its_name in _phrases(note.meaning, text):
            fits.setdefault(phrase, []).append((is_its_name, note))
    return {
        phrase: list(dict.fromkeys(note for rank, note in fits[phrase] if rank == max(r for r, _ in fits[phrase])))
        for phrase in places_of(fits, text).values()
    }


def _phrases(description: str, text: str) -> Iterator[tuple[str, bool]]:
    """What a description opens with is the column's name in plain words. Of its other words, it takes two."""
    clause = re.split(r"[,;:(]|\. ", _CODE.sub("", description))[0]
    groups = [list(words) for links, words in groupby(key_of(clause), _LINKING.__contains__) if not links]
    name = groups[0] if groups else []
    if name in (["number"], ["count"], ["name"]) and groups[1:]:
        name = groups[1]
    for start in range(len(name)):
        if not _GENERAL.issuperset(name[start:]):
            yield from ((text[first:last], not start) for first, last in uses_of(" ".join(name[start:]), text))

    # What follows "before" or "without" is what the column is not.
    described = set(key_of(re.split(r"\b(?:before|after|without|excluding|not|net of)\b", clause)[0])) - _STATISTICS
    words = re.finditer(r"\w+|[^\w\s-]", text)
    for shared, run in groupby(words, lambda word: singular(word[0].casefold()) in described):
        telling = [word for word in run if singular(word[0].casefold()) not in _LINKING]
        if shared and len(telling) > 1:
            phrase = text[telling[0].start() : telling[-1].end()]
            # "Refund by customer" asks about two things, even if one description has all three words.
            is_one_thing = len(key_of(phrase)) == len(telling) or set(key_of(phrase)) >= described - _LINKING
            if is_one_thing and set(name) & set(key_of(phrase)) and not set(key_of(phrase)) <= (_GENERAL | _LINKING):
                yield phrase, False


def _shortened(description: str) -> str:
    if len(description) <= MAX_DESCRIPTION_CHARACTERS:
        return description
    return description[:MAX_DESCRIPTION_CHARACTERS].rpartition(" ")[0] + "…"
