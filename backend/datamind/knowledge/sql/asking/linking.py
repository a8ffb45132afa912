"""Tie a question's words to tables, columns and cells, and pick the few tables that cover them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from datamind.errors import QueryFailed
from datamind.knowledge.sql.asking.cells import Cell
from datamind.knowledge.sql.asking.joins import Key, connect, keys_between
from datamind.knowledge.sql.asking.words import PLAIN, Word, months_in, stems_of, words_of
from datamind.knowledge.sql.model import Column, Table

MAX_TABLES = 4
MAX_CANDIDATES = 40
_YEAR = re.compile(r"\b(in|during|since|before|after) (19|20)\d\d\b", re.IGNORECASE)
_COUNTING = {"mani", "number", "count", "most", "fewest"}


@dataclass(frozen=True)
class Mention:
    """Of a table itself if there is no column. `is_whole` says that the question has the name's every word."""

    table: str
    column: str | None
    places: range
    is_whole: bool

    @property
    def weight(self) -> float:
        if self.column is None:
            return 3 if self.is_whole else 1.5
        return 2 + len(self.places) - 1 if self.is_whole else 1


@dataclass(frozen=True)
class Links:
    question: str
    tables: list[Table]
    keys: list[Key]
    mentions: list[Mention]
    cells: list[Cell]

    @property
    def words(self) -> list[Word]:
        return words_of(self.question)

    @property
    def places(self) -> set[int]:
        """Of the words that name a table, a column or a cell."""
        return {
            at for places in [each.places for each in self.mentions] + [c.places for c in self.cells] for at in places
        }

    @property
    def possible_values(self) -> list[Word]:
        titles = _titles(self.question, self.tables)
        return [word for at, word in enumerate(self.words) if at not in titles]

    @property
    def wording(self) -> str:
        """In lower case, with names crossed out: a column called `total` or `average_rating` asks for no figure."""
        named, text = self.places, self.question
        for at, word in enumerate(self.words):
            if at in named:
                text = text[: word.start] + "x" * len(word.text) + text[word.end :]
        return text.lower()

    @property
    def is_understood(self) -> bool:
        """Whether each word is a name, a number, a month or plain English."""
        known, named = PLAIN | set(stems_of(" ".join(months_in(self.question)))), self.places
        return all(at in named or word.text.isdigit() or word.stem in known for at, word in enumerate(self.words))

    @property
    def named_tables(self) -> list[str]:
        return list(dict.fromkeys(each.table for each in self.mentions if each.column is None and each.is_whole))

    @property
    def counted(self) -> str | None:
        """The table in "how many late orders" or "the most orders"."""
        words = self.words
        for each in self.mentions:
            if each.column is None and each.is_whole:
                before = [word.stem for word in words[: each.places.start]]
                for _ in range(2):
                    if before and before[-1] not in PLAIN and not self._is_table_at(len(before) - 1):
                        before.pop()
                if before[-1:] == ["of"]:
                    before.pop()
                if before and before[-1] in _COUNTING:
                    return each.table
        return None

    def mentions_column(self, name: str) -> bool:
        return any(each.column == name for each in self.mentions)

    def speaks_of(self, table: str, column: str) -> bool:
        """By a word of its own: "guests" names a table, and not its `guest_id`."""
        mentions = (each for each in self.mentions if (each.table, each.column) == (table, column))
        return any(not self._is_table_at(each.places.start) for each in mentions)

    def _is_table_at(self, place: int) -> bool:
        return any(each.column is None and place in each.places for each in self.mentions)


def mentions_in(question: str, tables: Sequence[Table]) -> list[Mention]:
    stems = stems_of(question)
    found = [
        Mention(table.name, column, places, is_whole)
        for table in tables
        for column in (None, *(each.name for each in table.columns))
        for places, is_whole in _places(stems_of(column or table.name.rpartition(".")[2]), stems)
    ]
    # "Order date" is a column, and no mention of the table `orders`.
    wholes = [set(each.places) for each in found if each.is_whole]
    return [each for each in found if not any(set(each.places) < whole for whole in wholes)]


def likeliest(tables: Sequence[Table], mentions: Sequence[Mention]) -> list[Table]:
    """Those that the question mentions most, and then those that join them."""
    weights = _weights(mentions, [])
    ranked = sorted(tables, key=lambda table: -sum(weights[table.name].values()))[:MAX_CANDIDATES]
    keys = [key for key in keys_between(ranked) if weights[key.many] or weights[key.one]]
    near = {name for key in keys for name in (key.many, key.one)}
    return sorted(ranked, key=lambda table: (not weights[table.name], table.name not in near))


def link(question: str, tables: Sequence[Table], mentions: Sequence[Mention], cells: Sequence[Cell]) -> Links:
    names = [set(each.places) for each in mentions if each.is_whole]
    cells = [cell for cell in cells if not any(set(cell.places) <= places for places in names)]
    titles = _titles(question, tables)
    cells = [cell for cell in cells if not titles.issuperset(cell.places)]
    mentions = [each for each in mentions if not any(set(each.places) < set(cell.places) for cell in cells)]
    keys = keys_between(tables)
    chosen = _cover(tables, _weights(mentions, cells), keys)
    dated = [table.name for table in tables if any(map(_tells_time, table.columns))]
    if chosen and not set(chosen) & set(dated) and (_YEAR.search(question) or months_in(question)):
        chosen += [name for name in dated if connect([chosen[0], name], keys)][:1]
    chosen += [name for name, _ in connect(chosen, keys) or [] if name not in chosen]
    by_name = {table.name: table for table in tables}
    return Links(
        question,
        [by_name[name] for name in chosen],
        [key for key in keys if key.many in chosen and key.one in chosen],
        [each for each in mentions if each.table in chosen],
        [cell for cell in cells if cell.table in chosen],
    )


def _titles(question: str, tables: Sequence[Table]) -> set[int]:
    """The places of phrases from a table's name. Of `police_use_of_force`, "use of force" says what the rows are."""
    stems, names = stems_of(question), [f" {' '.join(stems_of(table.name))} " for table in tables]
    telling = [at for at, stem in enumerate(stems) if stem not in PLAIN]
    return {
        at
        for first, last in pairwise(telling)
        if any(f" {' '.join(stems[first : last + 1])} " in name for name in names)
        for at in range(first, last + 1)
    }


def _tells_time(column: Column) -> bool:
    return column.is_date or bool({"year", "month", "date"} & set(stems_of(column.name)))


def _places(name: tuple[str, ...], stems: tuple[str, ...]) -> Iterator[tuple[range, bool]]:
    for at, stem in enumerate(stems):
        if name and stems[at : at + len(name)] == name:
            yield range(at, at + len(name)), not PLAIN.issuperset(name)
        elif stem in name and stem not in PLAIN and len(stem) > 1:
            yield range(at, at + 1), False


def _weights(mentions: Sequence[Mention], cells: Sequence[Cell]) -> dict[str, dict[int, float]]:
    """How well each table accounts for each word."""
    weights: dict[str, dict[int, float]] = defaultdict(dict)
    claims = [(each.table, each.places, each.weight) for each in mentions]
    for table, places, weight in claims + [(cell.table, cell.places, 2) for cell in cells]:
        for place in places:
            weights[table][place] = max(weight, weights[table].get(place, 0))
    return weights


def _cover(tables: Sequence[Table], weights: dict[str, dict[int, float]], keys: Sequence[Key]) -> list[str]:
    chosen: list[str] = []

    def gain(table: Table) -> float:
        mine = weights[table.name]
        more = sum(max(0, mine[at] - max((weights[name].get(at, 0) for name in chosen), default=0)) for at in mine)
        # A table that joins nothing is worth showing only if the question names it.
        return more if not chosen or connect([chosen[0], table.name], keys) or more >= 3 else 0

    while len(chosen) < MAX_TABLES:
        ranked = sorted(tables, key=lambda table: (-gain(table), len(table.name)))
        if not ranked or not gain(best := ranked[0]):
            break
        twins = [each.name for each in ranked if gain(each) == gain(best) and _is_a_rival(each, best)]
        if twins and not chosen:
            raise QueryFailed(f"The question fits {', '.join([best.name, *twins[:5]])} equally. Name the table.")
        chosen.append(best.name)
    return chosen


def _is_a_rival(table: Table, best: Table) -> bool:
    """Such as another month's file. An earlier version or a second name of the same table is none."""
    is_the_same = table.name.startswith(f"{best.name}_earlier") or table is best
    is_the_same = is_the_same or (best.dataset_id is not None and table.dataset_id == best.dataset_id)
    return not is_the_same and {each.name for each in table.columns} == {each.name for each in best.columns}
