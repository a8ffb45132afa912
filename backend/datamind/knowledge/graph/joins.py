"""Likely join keys, by the real overlap of values. Each pair of tables is compared once, for all processes."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

import polars as pl
from sqlalchemy import delete, select

from datamind.datasets.store import Dataset
from datamind.db import Database
from datamind.db.knowledge_tables import JoinCheck
from datamind.errors import NotFound
from datamind.knowledge.graph.keys import can_join, is_key, names_agree

# Raise it when the rules change, so that stored results are not used.
_RULES_VERSION = 1
_SAMPLE = 2000
_OVERLAP_WITH_NAMES = 0.5
_OVERLAP_ALONE = 0.9
_FEWEST_VALUES_ALONE = 5


@dataclass(frozen=True)
class Table:
    name: str
    dataset: Dataset


@dataclass(frozen=True)
class Join:
    """`overlap` is the share of the column's distinct values that the key has."""

    table: str
    column: str
    key_table: str
    key: str
    overlap: float


@dataclass(frozen=True)
class _Side:
    table: str
    path: Path
    column: str


@dataclass(frozen=True)
class _Candidate:
    side: _Side
    key: _Side
    is_named: bool


async def likely_joins(db: Database, tables: Sequence[Table]) -> list[Join]:
    pairs = {_basis(*pair): pair for pair in combinations(sorted(tables, key=lambda table: table.name), 2)}
    async with db.read() as session:
        known = dict((await session.execute(select(JoinCheck.basis, JoinCheck.joins))).all())
    if new := [basis for basis in pairs if basis not in known]:
        found = await asyncio.to_thread(_compare, [pairs[basis] for basis in new])
        known |= {basis: [asdict(join) for join in joins] for basis, joins in zip(new, found, strict=True)}
        with suppress(NotFound):
            async with db.write() as session:
                for basis in new:
                    one, other = (table.dataset.id for table in pairs[basis])
                    await session.execute(delete(JoinCheck).filter_by(dataset_id=one, other_id=other))
                    session.add(JoinCheck(dataset_id=one, other_id=other, basis=basis, joins=known[basis]))
    return [Join(**join) for basis in pairs for join in known[basis]]


def _basis(*tables: Table) -> str:
    return repr([_RULES_VERSION, *((table.name, table.dataset.id, table.dataset.revision) for table in tables)])


def _compare(pairs: Sequence[tuple[Table, Table]]) -> list[list[Join]]:
    """Reads each column once, however many others it is compared with."""
    sample = cache(_sample)
    candidates = [
        [
            each
            for each in (*_candidates(one, other), *_candidates(other, one))
            # Any two numberings overlap, even where they are stored as text.
            if each.is_named or not all(map(str.isdigit, sample(each.side)))
        ]
        for one, other in pairs
    ]
    wanted = defaultdict[_Side, set[str]](set)
    for each in (each for group in candidates for each in group):
        wanted[each.key] |= sample(each.side)
    present = {key: _present(key, values) for key, values in wanted.items()}

    def joins(group: list[_Candidate]) -> list[Join]:
        best: dict[frozenset[_Side], Join] = {}
        for each in group:
            overlap = len(sample(each.side) & present[each.key]) / max(len(sample(each.side)), 1)
            # Two unique columns are candidates both ways round.
            ends = frozenset((each.side, each.key))
            is_best = ends not in best or overlap > best[ends].overlap
            if is_best and overlap >= (_OVERLAP_WITH_NAMES if each.is_named else _OVERLAP_ALONE):
                best[ends] = Join(each.side.table, each.side.column, each.key.table, each.key.column, overlap)
        return list(best.values())

    return [joins(group) for group in candidates]


def _candidates(table: Table, other: Table) -> Iterator[_Candidate]:
    theirs = other.dataset.profile
    keys = [column for column in theirs.columns if is_key(column, theirs.row_count)]
    for column in filter(can_join, table.dataset.profile.columns):
        for key in keys:
            is_named = names_agree(column, key, other.name)
            if is_named or (column.type == key.type == "text" and column.distinct >= _FEWEST_VALUES_ALONE):
                side = _Side(table.name, table.dataset.table, column.name)
                yield _Candidate(side, _Side(other.name, other.dataset.table, key.name), is_named)


def _sample(side: _Side) -> set[str]:
    """By hash, so that a sorted table gives values from its whole range."""
    return set(_values(side).unique().bottom_k(_SAMPLE, by=pl.col("value").hash()).collect().to_series())


def _present(key: _Side, values: set[str]) -> set[str]:
    return set(_values(key).filter(pl.col("value").is_in(list(values))).collect().to_series())


def _values(side: _Side) -> pl.LazyFrame:
    table = pl.scan_parquet(side.path, glob=False)
    # By position, since Polars takes a name such as * or ^a$ for a pattern.
    column = pl.nth(table.collect_schema().names().index(side.column))
    return table.select(value=column.cast(pl.String)).drop_nulls()
