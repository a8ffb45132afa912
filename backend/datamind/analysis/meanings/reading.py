"""Work out what the workspace's notes say about one question and one table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from datamind.analysis.linking import link
from datamind.analysis.linking.values import Labels, load_labels
from datamind.analysis.meanings.compiling import compile_definition
from datamind.analysis.meanings.meanings import Defined, Meanings
from datamind.analysis.planning.drafting.draft import row_words_of
from datamind.analysis.planning.drafting.formulas import new_columns
from datamind.analysis.planning.expressions import equals
from datamind.datasets.store import Dataset
from datamind.knowledge.background import Note
from datamind.knowledge.background.definitions import is_arithmetic
from datamind.knowledge.background.dictionary import codes_in, phrases_for
from datamind.knowledge.background.gathering import MAX_DEPTH
from datamind.knowledge.background.note import MEMORY
from datamind.knowledge.background.terms import key_of, places_of


def read_meanings(text: str, notes: Sequence[Note], dataset: Dataset) -> Meanings:
    own_terms = {key_of(column.name) for column in new_columns(text, dataset.profile)}
    definitions = {
        note.term: note for note in notes if note.kind == "definition" and key_of(note.term) not in own_terms
    }
    lines = [note for note in notes if note.kind == "passage"]
    labels = load_labels(dataset.table, dataset.profile, " ".join([text, *(note.meaning for note in notes)]))
    columns = [column.name for column in dataset.profile.columns]

    def read(text: str, known: Meanings, unfinished: list[str]) -> Meanings:
        """Add what one text uses. In a circle of definitions, a term that is met again is the table's own."""
        for term in places_of([*definitions, *columns], text).values():
            is_new = term in definitions and term not in [*unfinished, *(each.term for each in known.defined)]
            if is_new and len(unfinished) < MAX_DEPTH:
                inner = read(definitions[term].meaning, known, [*unfinished, term])
                defined = compile_definition(definitions[term], inner, dataset, labels)
                if defined and not _is_a_gloss(defined, lines, dataset, labels):
                    known = replace(inner, defined=[*inner.defined, defined])
        rest = known.without_terms(text, dataset.profile)
        described = {phrase: fits[0] for phrase, fits in phrases_for(lines, rest).items() if len(fits) == 1}
        aliases = {
            phrase: line.term
            for phrase, line in described.items()
            # A "customer refund" is the `refund` column, whichever description has both words.
            if key_of(phrase)[-1:] not in map(key_of, columns) and not _is_clear(phrase, dataset, labels)
        }
        coded = [each for each in _coded(lines, rest, dataset, labels) if each not in known.defined]
        named = [line for line in lines if line.term in aliases.values() or places_of([line.term], rest)]
        return Meanings(
            [*known.defined, *coded], list(dict.fromkeys([*known.lines, *named])), {**known.aliases, **aliases}
        )

    return read(text, Meanings(), [])


def _is_a_gloss(defined: Defined, lines: Sequence[Note], dataset: Dataset, labels: Labels) -> bool:
    """A document's prose about a word that the table has anyway: "A customer is a person who placed an order"."""
    picks_a_kind = defined.is_plannable and len(key_of(defined.term)) > 1
    if defined.note.source == MEMORY or picks_a_kind or is_arithmetic(defined.note.meaning):
        return False
    coded = [label for line in lines for label in codes_in(line.meaning)]
    return bool(places_of(coded, defined.term)) or _is_clear(defined.term, dataset, labels)


def _is_clear(phrase: str, dataset: Dataset, labels: Labels) -> bool:
    """Whether every word of it names something in the table without a dictionary."""
    if " ".join(key_of(phrase)) in row_words_of(dataset):
        return True
    return not re.search(r"\b[a-z]", " ".join(link(phrase, dataset.profile, labels).sentences))


def _coded(lines: Sequence[Note], text: str, dataset: Dataset, labels: Labels) -> Iterator[Defined]:
    """Where the dictionary says "C = cancelled", the word "cancelled" picks the rows that hold a C."""
    for line in lines:
        codes = codes_in(line.meaning)
        values = {str(top.value): top.value for top in dataset.profile.column(line.term).top_values}
        for label in dict.fromkeys(places_of(codes, text).values()):
            value = values.get(codes[label])
            if isinstance(value, str | int) and not _is_clear(label, dataset, labels):
                yield Defined(label, line, [line.term], conditions=[equals(line.term, value)])
