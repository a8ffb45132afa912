"""Find the cells that a question names, such as a country or a customer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from rapidfuzz.distance import Prefix
from sqlglot import exp

from datamind.errors import QueryFailed
from datamind.knowledge.sql.asking.words import PLAIN, Word, stems_of, words_of
from datamind.knowledge.sql.model import Column, Table
from datamind.knowledge.sql.surface import Sql

MAX_PHRASE_WORDS = 6
MAX_PHRASES = 300
MAX_COLUMNS = 20
# In another database, only so many of a table's rows are searched, to spare its server.
MAX_EXTERNAL_ROWS = 100_000


@dataclass(frozen=True)
class Cell:
    """`places` are the positions of the question's words that name it."""

    table: str
    column: Column
    value: str
    places: range


async def cells_named(sql: Sql, question: str, tables: Sequence[Table]) -> list[Cell]:
    words = words_of(question)
    phrases = dict(list(_phrases(question, words))[:MAX_PHRASES])
    found = []
    for table in tables:
        stored = {(column.name, label) for column in table.columns for label in column.labels}
        # The question can still be asked without this help.
        with suppress(QueryFailed):
            stored |= await _look_up(sql, table, list(phrases.values()))
        for name, value in sorted(stored):
            column = next(each for each in table.columns if each.name == name)
            named = (places for places, phrase in phrases.items() if _names(phrase, value, is_first=not places.start))
            found += [Cell(table.name, column, value, places) for places in named]
    # "New York" hides "York".
    return [cell for cell in found if not any(set(cell.places) < set(other.places) for other in found)]


def _phrases(question: str, words: list[Word]) -> Iterator[tuple[range, str]]:
    for length in range(1, MAX_PHRASE_WORDS + 1):
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            phrase = question[run[0].start : run[-1].end]
            is_marked = (start and not phrase.islower() and phrase != "I") or question[: run[0].start].endswith("'")
            if is_marked or any(word.stem not in PLAIN for word in run):
                yield range(start, start + length), phrase


def _names(phrase: str, value: str, *, is_first: bool) -> bool:
    if len(value) <= 2 and value.isascii():
        return phrase == value and not value.isdigit()
    if stems_of(phrase) == stems_of(value):
        return True
    # "German" for Germany, and "Italian" for Italy.
    is_proper = not is_first and phrase.isalpha() and value.isalpha() and phrase.istitle() and value.istitle()
    return is_proper and Prefix.similarity(phrase, value) >= max(4, len(value) - 1, len(phrase) - 3)


async def _look_up(sql: Sql, table: Table, phrases: list[str]) -> set[tuple[str, str]]:
    # A category with few labels has them all in its profile.
    columns = [each for each in table.columns if each.is_text and not each.has_all_labels][:MAX_COLUMNS]
    if not (columns and phrases):
        return set()
    forms = {form for phrase in phrases for form in (phrase, phrase.lower(), phrase.lower().removesuffix("s"))}
    wanted = [exp.Literal.string(form) for form in sorted(forms)]
    dialect, selects = await sql.dialect(table.database), []
    for at, column in enumerate(columns):
        text = exp.cast(exp.column(column.name, quoted=True), "text").as_("cell")
        rows = exp.select(text).from_(table_node(table))
        source = (rows.limit(MAX_EXTERNAL_ROWS) if table.database else rows).subquery("cells")
        matches = exp.select(exp.Literal.number(at), "cell").distinct().from_(source)
        selects.append(matches.where(exp.Lower(this=exp.column("cell")).isin(*wanted)).sql(dialect, identify=True))
    result = await sql.query(" UNION ALL ".join(selects), table.database, max_rows=MAX_PHRASES)
    return {(columns[int(str(at))].name, str(value)) for at, value in result.rows}


def table_node(table: Table) -> exp.Table:
    schema, _, name = table.name.rpartition(".")
    return exp.table_(name, db=schema or None)
