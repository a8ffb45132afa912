"""Put what the workspace knows into a question, since a small model follows a question better than a note."""

import re
from collections.abc import Sequence

from datamind.knowledge.background import Note
from datamind.knowledge.background.definitions import is_arithmetic
from datamind.knowledge.background.dictionary import codes_in, phrases_for
from datamind.knowledge.background.terms import key_of, places_of
from datamind.knowledge.sql.model import Table

_SIGNS = {"minus": "-", "plus": "+", "times": "*", "multiplied by": "*", "divided by": "/"}


def spelled_out(question: str, notes: Sequence[Note], tables: Sequence[Table]) -> str:
    """Each defined term gives way to its meaning, a column's description to its name, and a label to its code."""
    # "A customer means anyone who has bought" must not hide the table of customers.
    taken = {key_of(each.name) for table in tables for each in table.columns} | {key_of(each.name) for each in tables}
    definitions = (note for note in notes if note.kind == "definition")
    usable = [note for note in definitions if is_arithmetic(note.meaning) or key_of(note.term) not in taken]
    question = _defined(question, usable)
    lines = [note for note in notes if note.kind == "passage"]
    codes = {label: f"{note.term} '{code}'" for note in lines for label, code in codes_in(note.meaning).items()}
    names = {phrase: fits[0].term for phrase, fits in phrases_for(lines, question).items() if len(fits) == 1}
    # "The product" may be what product_id is described as, but it is also the table that has the products' names.
    tabled = {key_of(table.name) for table in tables}
    names = {phrase: name for phrase, name in names.items() if key_of(phrase) not in tabled}
    return _replaced(question, names | codes)


def with_signs(text: str) -> str:
    return re.sub(rf"\b({'|'.join(_SIGNS)})\b", lambda word: _SIGNS[word[0]], text)


def _defined(text: str, definitions: Sequence[Note]) -> str:
    used = set(places_of([note.term for note in definitions], text).values())
    meanings = {}
    for note in (each for each in definitions if each.term in used):
        meaning = _defined(note.meaning, [other for other in definitions if other is not note])
        if is_arithmetic(meaning):
            meaning = f"({with_signs(meaning)})"
        meanings[note.term] = re.sub(r"^(an?|any|the) ", "", meaning)
    return _replaced(text, meanings)


def _replaced(text: str, replacements: dict[str, str]) -> str:
    for (start, end), term in reversed(places_of(replacements, text).items()):
        text = text[:start] + replacements[term] + text[end:]
    return text
