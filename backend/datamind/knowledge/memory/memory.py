"""Save, list, recall and forget memories. They are few, so recall compares with each and needs no index."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict
from sqlalchemy import ColumnElement, delete, select

from datamind.config import DataSettings
from datamind.db import Database, Location, open_database
from datamind.db.base import now
from datamind.db.knowledge_tables import MemoryRecord
from datamind.db.location import profile_names
from datamind.errors import InvalidSetting, NotFound
from datamind.knowledge.meaning import Fallback, store_vectors
from datamind.knowledge.memory.topics import plain, topic
from datamind.vectors import Embedding
from datamind.vectors.mirror import unpacked

Scope = Literal["global", "profile", "session"]

MAX_CHARACTERS = 1000


class Remembered(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)

    id: str
    text: str
    scope: Scope
    session: str | None
    created_at: datetime
    similarity: float | None = None


class Saved(Remembered):
    changed: bool


@dataclass(frozen=True)
class _Stored:
    db: Database
    row: MemoryRecord


class Memory:
    def __init__(self, db: Database, data: DataSettings, embedding: Embedding, stack: AsyncExitStack) -> None:
        self._db, self._data, self._embedding, self._stack = db, data, embedding, stack
        self._shared: Database | None = None
        self._opening = asyncio.Lock()
        self._fallback = Fallback("Memories")

    async def save(self, text: str, scope: Scope = "profile", session: str | None = None) -> Saved:
        """The same text again changes nothing, unless it brings back a definition that a newer one replaced."""
        text = text.strip()
        if not 0 < len(text) <= MAX_CHARACTERS:
            raise InvalidSetting(f"A memory has 1 to {MAX_CHARACTERS:,} characters. Add a longer text as a document.")
        if scope == "session" and not session:
            raise InvalidSetting("A memory of scope session needs a session. Name one, or use the scope profile.")
        rivals = [each for each in await self.visible(session) if topic(each.text) == topic(text)]
        is_replaced = bool(rivals) and plain(rivals[0].text) != plain(text)
        place = {"scope": scope, "session": session if scope == "session" else None}
        async with (await self._global() if scope == "global" else self._db).write() as writing:
            held = await writing.scalars(select(MemoryRecord).filter_by(**place))
            same = next((row for row in held if plain(row.text) == plain(text)), None)
            row = same or MemoryRecord(text=text, **place)
            if changed := same is None or is_replaced:
                row.created_at = now()
                writing.add(row)
        return Saved(**dict(Remembered.model_validate(row)), changed=changed)

    async def recall(self, query: str, session: str | None = None, limit: int = 5) -> list[Remembered]:
        """The nearest first. Of several definitions of a term, only the newest is recalled."""
        current = list({topic(each.row.text): each for each in reversed(await self._stored(_in(session)))}.values())
        cosines: dict[str, float] = {}
        if self._embedding.reads(query):
            with self._fallback():
                cosines = await self._cosines(query, [each for each in current if self._embedding.reads(each.row.text)])
        floor = self._embedding.settings.min_similarity
        ranked = sorted((each for each in cosines if cosines[each] >= floor), key=lambda each: -cosines[each])
        if unread := {each.row.id: each.row.text for each in current if each.row.id not in cosines}:
            ranked += await asyncio.to_thread(_by_words, query, unread)
        found = {each.row.id: Remembered.model_validate(each.row) for each in current}
        return [found[each].model_copy(update={"similarity": cosines.get(each)}) for each in ranked[:limit]]

    async def visible(self, session: str | None = None) -> list[Remembered]:
        """The global memories, this profile's and this session's, the newest first."""
        return [Remembered.model_validate(each.row) for each in await self._stored(_in(session))]

    async def everything(self) -> list[Remembered]:
        """Those of every session too."""
        return [Remembered.model_validate(each.row) for each in await self._stored()]

    async def forget(self, memory_id: str) -> Remembered:
        if not (found := await self._stored(MemoryRecord.id == memory_id)):
            raise NotFound(f"There is no memory with the id {memory_id[:80]!r}. memory_recall gives each one's id.")
        async with found[0].db.write() as writing:
            await writing.execute(delete(MemoryRecord).filter_by(id=memory_id))
        return Remembered.model_validate(found[0].row)

    async def forget_session(self, session: str) -> None:
        async with self._db.write() as writing:
            await writing.execute(delete(MemoryRecord).filter_by(scope="session", session=session))

    def profiles(self) -> list[str]:
        return profile_names(self._data)

    async def _global(self) -> Database:
        async with self._opening:
            if self._shared is None:
                self._shared = await self._stack.enter_async_context(
                    open_database(Location.of_all_profiles(self._data))
                )
        return self._shared

    async def _stored(self, *conditions: ColumnElement[bool]) -> list[_Stored]:
        has_global = Location.of_all_profiles(self._data).exists
        found: list[_Stored] = []
        for db in [self._db, await self._global()] if has_global else [self._db]:
            async with db.read() as reading:
                found += [_Stored(db, row) for row in await reading.scalars(select(MemoryRecord).where(*conditions))]
        return sorted(found, key=lambda each: each.row.created_at, reverse=True)

    async def _cosines(self, query: str, memories: Sequence[_Stored]) -> dict[str, float]:
        if not memories:
            return {}
        (asked,) = await self._embedding.embed([query], is_query=True)
        vectors = {
            each.row.id: each.row.vector
            for each in memories
            if each.row.embedder == self._embedding.key and len(each.row.vector) == asked.nbytes
        }
        for db in {each.db for each in memories}:
            new = {each.row.id: each.row.text for each in memories if each.db is db and each.row.id not in vectors}
            vectors |= await store_vectors(db, MemoryRecord, new, self._embedding)
        return dict(zip(vectors, (unpacked(vectors.values()) @ asked).tolist(), strict=True))


def _in(session: str | None) -> ColumnElement[bool]:
    return MemoryRecord.session.is_(None) | (MemoryRecord.session == session)


def _by_words(query: str, texts: dict[str, str]) -> list[str]:
    from datamind.knowledge.words import WordIndex

    return list(WordIndex(texts).scores(query))
