"""The stored triples in SQL. A row is one source's statement, and is replaced rather than edited."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import delete, func, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.datasets.read.remarks import quoted
from datamind.db import Database
from datamind.db.knowledge_tables import TripleRecord
from datamind.errors import NotFound
from datamind.knowledge.graph.names import key
from datamind.knowledge.graph.triple import Statement, Triple

Written = Counter[Literal["added", "updated", "known"]]


def identity(triple: TripleRecord | Statement | Triple) -> tuple[str, str, str]:
    return key(triple.subject), triple.relation, key(triple.object)


async def stamp(db: Database) -> int:
    """Differs after any process has changed the triples, since every change adds or removes an id."""
    async with db.read() as session:
        return hash(await session.scalar(select(func.aggregate_strings(TripleRecord.id, ""))))


async def records(db: Database) -> Sequence[TripleRecord]:
    async with db.read() as session:
        return (await session.scalars(select(TripleRecord).order_by(TripleRecord.created_at))).all()


async def has_version(db: Database, source: str, version: str) -> bool:
    async with db.read() as session:
        sources = await session.scalars(select(TripleRecord.source).filter_by(version=version).distinct())
        return key(source) in map(key, sources)


async def upsert(db: Database, statements: Sequence[Statement], source: str, version: str = "") -> Written:
    """`source` is for the statements that name none. Stating a triple again can only change its types."""
    written: Written = Counter()
    async with db.write() as session:
        spellings = await _sources(session)
        sources = [spellings.setdefault(key(name), name) for name in (each.source or source for each in statements)]
        theirs = select(TripleRecord).filter_by(version=version).where(TripleRecord.source.in_(set(sources)))
        stored = {(row.source, identity(row)): row for row in await session.scalars(theirs)}
        for name, statement in zip(sources, statements, strict=True):
            old = stored.get((name, identity(statement)))
            row = TripleRecord(
                source=name,
                version=version,
                subject=(old or statement).subject,
                subject_type=statement.subject_type or (old.subject_type if old else ""),
                relation=statement.relation,
                object=(old or statement).object,
                object_type=statement.object_type or (old.object_type if old else ""),
            )
            if old and (old.subject_type, old.object_type) == (row.subject_type, row.object_type):
                written["known"] += 1
                continue
            if old:
                await session.flush()
                await session.execute(delete(TripleRecord).filter_by(id=old.id))
            session.add(row)
            stored[name, identity(statement)] = row
            written["updated" if old else "added"] += 1
    return written


async def replace_source(session: AsyncSession, source: str, version: str, statements: Sequence[Statement]) -> bool:
    """Make these all that was read from a file, and say whether that changed anything."""
    fields = ("subject", "subject_type", "relation", "object", "object_type", "version")
    wanted = [
        {name: getattr(each, name) or "" for name in fields[:-1]} | {"version": version}
        for each in {identity(each): each for each in statements}.values()
    ]
    theirs = (TripleRecord.source == source) & (TripleRecord.version != "")
    held = await session.execute(select(*(getattr(TripleRecord, name) for name in fields)).where(theirs))
    if set(map(tuple, held)) == {tuple(each.values()) for each in wanted}:
        return False
    await session.execute(delete(TripleRecord).where(theirs))
    session.add_all(TripleRecord(source=source, **each) for each in wanted)
    return True


async def remove(db: Database, triple_id: str) -> None:
    """Remove a triple, whichever sources state it."""
    async with db.write() as session:
        if (row := await session.get(TripleRecord, triple_id)) is None:
            raise NotFound(f"No triple is stored under the id {triple_id[:80]}. It may have been removed.")
        alike = await session.scalars(select(TripleRecord).filter_by(relation=row.relation))
        ids = [each.id for each in alike if identity(each) == identity(row)]
        await session.execute(delete(TripleRecord).where(TripleRecord.id.in_(ids)))


async def forget(db: Database, source: str) -> int:
    """Retract all that a source states, and count it. What another source states too stays."""
    async with db.write() as session:
        spellings = await _sources(session)
        if key(source) not in spellings:
            others = f"The sources are {quoted(spellings.values(), 10)}. " if spellings else ""
            raise NotFound(
                f"No stored triple has the source {source!r}. {others}A dataset's triples go when the dataset does."
            )
        # The uris of two files may differ only in case.
        exact = await session.scalar(select(TripleRecord.source).filter_by(source=source).limit(1))
        removed = delete(TripleRecord).filter_by(source=exact or spellings[key(source)]).returning(TripleRecord)
        return len({identity(row) for row in await session.scalars(removed)})


async def _sources(session: AsyncSession) -> dict[str, str]:
    return {key(name): name for name in await session.scalars(select(TripleRecord.source).distinct())}
