"""Pick the few notes that bear on a question. Terms and names are matched by their words, so no model is loaded."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from datamind.knowledge.background.definitions import definition_in, is_arithmetic, plain, sentences_in
from datamind.knowledge.background.dictionary import Entry, codes_in, entries_in, phrases_for
from datamind.knowledge.background.note import MEMORY, Note
from datamind.knowledge.background.terms import key_of, places_of, singular

if TYPE_CHECKING:
    from datamind.knowledge.kb import Passage
    from datamind.knowledge.workspace import Workspace

MAX_DEFINITIONS = 6
MAX_LINES = 6
# How far definitions may build on each other.
MAX_DEPTH = 3
MAX_WORDS = 60
MAX_PASSAGES_A_WORD = 30
# Of a section's entries, how many must be this table's columns if it does not name the table.
MIN_SHARE = 0.5
_FILLER = frozenset(
    key_of("the table file data dataset dictionary columns fields in of csv tsv xlsx parquet md txt pdf")
)
_GLOSSARY = re.compile(r"glossary|definitions|\bterms\b(?! and| of)|terminology|metrics|kpis", re.IGNORECASE)


async def background_for(
    workspace: "Workspace", text: str, columns: Sequence[str], session: str | None = None, table: str | None = None
) -> list[Note]:
    """The definitions of the terms that `text` uses, then the dictionary's lines for the `columns` that it means."""
    memories = [each.text for each in await workspace.memory.visible(session)]
    # A question that defines a term itself needs no other definition of it.
    settled = {key_of(found[0]) for sentence in sentences_in(text) if (found := definition_in(sentence))}
    definitions: list[Note] = []
    texts = [text]
    for _ in range(MAX_DEPTH):
        known = await asyncio.to_thread(_definitions, memories, await _naming(workspace, _words(texts)), columns)
        if not known:
            break
        # A longer column name, such as `revenue growth`, hides a term as a longer term does.
        used = (term for each in texts for term in places_of([*known, *columns], each).values() if term in known)
        fresh = [known[term] for term in dict.fromkeys(used) if key_of(term) not in settled]
        if not (fresh := fresh[: MAX_DEFINITIONS - len(definitions)]):
            break
        definitions += fresh
        settled |= {key_of(note.term) for note in fresh}
        texts = [note.meaning for note in fresh]

    lines = await asyncio.to_thread(_lines, memories, await _naming(workspace, columns), columns, table)
    lines = [line for line in lines if not _is_replaced(line, definitions)]
    meant = _meant(lines, "\n".join([text, *(note.meaning for note in definitions)]))
    return [*definitions, *meant[:MAX_LINES]]


async def background_of_table(
    workspace: "Workspace", columns: Sequence[str], session: str | None = None, table: str | None = None
) -> list[Note]:
    """Every definition that could be about these columns, and the dictionary's line for each of them."""
    memories = [each.text for each in await workspace.memory.visible(session)]
    passages = await _naming(workspace, columns)
    definitions = list((await asyncio.to_thread(_definitions, memories, passages, columns)).values())
    lines = await asyncio.to_thread(_lines, memories, passages, columns, table)
    return [*definitions, *(line for line in lines if not _is_replaced(line, definitions))]


async def _naming(workspace: "Workspace", names: Sequence[str]) -> list["Passage"]:
    found = await workspace.kb.passages_naming(names, MAX_PASSAGES_A_WORD)
    return list({(each.citation, each.text): each for passages in found.values() for each in passages}.values())


def _words(texts: Iterable[str]) -> list[str]:
    words = list(dict.fromkeys(word.casefold() for text in texts for word in re.findall(r"\w{3,}", text)))[:MAX_WORDS]
    return list(dict.fromkeys(form for word in words for form in (word, singular(word), f"{singular(word)}s")))


def _definitions(memories: Sequence[str], passages: Sequence["Passage"], columns: Sequence[str]) -> dict[str, Note]:
    """By term. The newest memory wins, and any memory wins over a document."""
    remembered = (_defined(sentence, MEMORY) for memory in memories for sentence in sentences_in(memory))
    written = (note for passage in passages for note in _defined_in(passage, set(map(key_of, columns))))
    first: dict[tuple[str, ...], Note] = {}
    for note in filter(None, [*remembered, *written]):
        first.setdefault(key_of(note.term), note)
    return {note.term: note for note in first.values()}


def _defined(sentence: str, source: str, *, in_glossary: bool = False) -> Note | None:
    if not (found := definition_in(sentence, in_glossary=in_glossary)):
        return None
    return Note(kind="definition", source=source, text=plain(sentence), term=found[0], meaning=found[1])


def _defined_in(passage: "Passage", columns: set[tuple[str, ...]]) -> Iterator[Note]:
    in_glossary = bool(_GLOSSARY.search(passage.heading or passage.citation))
    entries = [entry for entry in entries_in(passage.text) if not entry.is_a_sentence]
    rows = [f"{entry.name}: {entry.description}" for entry in entries if in_glossary]
    listed = set() if in_glossary else {key_of(entry.name) for entry in entries}
    for sentence in [*sentences_in(passage.text), *rows]:
        if note := _defined(sentence, passage.citation, in_glossary=in_glossary):
            # What a document says of a column tells what it holds already, unless it lays down a formula.
            key = key_of(note.term)
            if key not in columns or (is_arithmetic(note.meaning) and key not in listed):
                yield note


def _lines(
    memories: Sequence[str], passages: Sequence["Passage"], columns: Sequence[str], table: str | None
) -> list[Note]:
    """One line for each column that has any: a remembered one, or else that of the section about this table."""
    by_key = {key_of(column): column for column in columns}
    remembered = ((MEMORY, entry) for memory in memories for entry in _described(memory, bool(definition_in(memory))))
    best: dict[str, Note] = {}
    for source, entry in [*remembered, *_entries_about(table or "", set(by_key), passages)]:
        if (column := by_key.get(key_of(entry.name))) and column not in best:
            text = f"{column}: {entry.description}"
            best[column] = Note(kind="passage", source=source, text=text, term=column, meaning=entry.description)
    return [best[column] for column in columns if column in best]


def _described(text: str, is_a_definition: bool = False) -> list[Entry]:
    """A sentence about `dlv_days` describes a column, but "Price is what customers complain about" does not."""
    return [
        entry
        for entry in entries_in(text)
        if not entry.is_a_sentence or is_a_definition or "_" in entry.name or f"`{entry.name}`" in text
    ]


def _entries_about(table: str, columns: set[tuple[str, ...]], passages: Sequence["Passage"]) -> list[tuple[str, Entry]]:
    """Each with its citation, the surest first. A section is about the table that it names, or whose columns it has."""
    sections: defaultdict[tuple[str, str, str], list[Entry]] = defaultdict(list)
    for passage in passages:
        for entry in _described(passage.text):
            sections[passage.document, passage.citation, entry.table or passage.heading].append(entry)
    documents = {document for document, _, heading in sections if _is_about(heading, table)}
    ranked = []
    for (document, citation, heading), entries in sections.items():
        share = sum(key_of(entry.name) in columns for entry in entries) / len(entries)
        is_named = _is_about(heading if document in documents else document, table)
        if is_named or (document not in documents and share >= MIN_SHARE):
            ranked += [(is_named + share, citation, entry) for entry in entries]
    return [(citation, entry) for _, citation, entry in sorted(ranked, key=lambda each: -each[0])]


def _is_about(title: str, table: str) -> bool:
    """The section "Orders" is about `orders_2024.csv`, but "Order items" is not about `orders.csv`."""
    name = set(key_of(table)) - _FILLER
    parts = (set(key_of(part)) - _FILLER for part in re.split(r"[>:(—–]| - ", title))
    return any(words and words <= name for words in parts)


def _is_replaced(line: Note, definitions: Sequence[Note]) -> bool:
    """Whether a definition replaces the column that the line describes."""
    return any(key_of(each.term) == key_of(line.term) and is_arithmetic(each.meaning) for each in definitions)


def _meant(lines: Sequence[Note], text: str) -> list[Note]:
    described = [note for notes in phrases_for(lines, text).values() for note in notes]
    named = [line for line in lines if places_of([line.term, *codes_in(line.meaning)], text)]
    return list(dict.fromkeys([*described, *named]))
