"""How tables join: by their foreign keys, or else by a column that identifies the rows of one of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from datamind.knowledge.sql.asking.words import stems_of
from datamind.knowledge.sql.model import Column, Table

MAX_STEPS = 3
_KEY_WORDS = frozenset(stems_of("id key code no number sku ref"))


@dataclass(frozen=True)
class Key:
    """Several rows of `many` can point at one row of `one`."""

    many: str
    many_column: str
    one: str
    one_column: str
    is_one_to_one: bool = False

    def other(self, table: str) -> str:
        return self.one if table == self.many else self.many


def keys_between(tables: Sequence[Table]) -> list[Key]:
    names = {table.name for table in tables}
    declared = [
        Key(table.name, column.name, *column.references, column.unique)
        for table in tables
        for column in table.columns
        if column.references and column.references[0] in names - {table.name}
    ]
    pairs = {frozenset({key.many, key.one}) for key in declared}
    free = ((many, one) for many, one in permutations(tables, 2) if {many.name, one.name} not in pairs)
    return declared + [key for many, one in free for key in _likely(many, one)]


def connect(wanted: Sequence[str], keys: Sequence[Key]) -> list[tuple[str, Key]] | None:
    """Each table to add to the first, with the key that joins it. None if they cannot all be joined."""
    steps: list[tuple[str, Key]] = []
    for table in wanted[1:]:
        joined = [wanted[0], *(name for name, _ in steps)]
        if (path := _path(joined, table, keys)) is None:
            return None
        steps += path
    return steps


def is_repeated(table: str, keys: Collection[Key]) -> bool:
    """Whether these joins give a row of the table more than once."""
    for key in keys:
        if table in (key.many, key.one):
            rest = [other for other in keys if other != key]
            if (table == key.one and not key.is_one_to_one) or is_repeated(key.other(table), rest):
                return True
    return False


def _likely(many: Table, one: Table) -> Iterator[Key]:
    if [column.name for column in many.columns] == [column.name for column in one.columns]:
        return
    thing = stems_of(one.name)[-1:]
    for target in (column for column in one.columns if column.unique):
        own = stems_of(target.name)
        is_bare = len(own) == 1 and own[0] in _KEY_WORDS | {"name"}
        is_a_key = bool(_KEY_WORDS & set(own[-1:])) or own[:1] == thing or target is one.columns[0]
        names = [(*thing, *own), thing] if is_bare else [own, thing] if is_a_key else []
        for column in many.columns:
            if stems_of(column.name) in names and column.is_text == target.is_text and _points(column, many, thing):
                yield Key(many.name, column.name, one.name, target.name, column.unique)


def _points(column: Column, table: Table, thing: tuple[str, ...]) -> bool:
    """`customer_id` in `customers` is what others point at, even if it happens to be unique in them too."""
    first = stems_of(column.name)[:1]
    return first == thing or not column.unique or first != stems_of(table.name)[-1:]


def _path(joined: list[str], goal: str, keys: Sequence[Key]) -> list[tuple[str, Key]] | None:
    paths: dict[str, list[tuple[str, Key]]] = {name: [] for name in joined}
    for _ in range(MAX_STEPS):
        for name, path in list(paths.items()):
            for key in keys:
                if name in (key.many, key.one):
                    paths.setdefault(key.other(name), [*path, (key.other(name), key)])
    return paths.get(goal)
