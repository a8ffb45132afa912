"""Find the remembered tables whose columns are most like a table's. SQL is the record, and the store follows it."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update

from datamind.analysis.recall.past import profile_of
from datamind.analysis.recall.schema import SCHEMA_VERSION, schema_vector
from datamind.datasets.profile import Column
from datamind.db import Database
from datamind.db.base import now
from datamind.db.tables import RememberedTable
from datamind.vectors import Embedder, Embedding, Store, Vectors
from datamind.vectors.mirror import Mirror

FOLDER = "recall"


class _State(NamedTuple):
    """It changes whenever any process remembers, embeds or deletes a table."""

    remembered: int
    embedded: int
    last_embedded: datetime | None


_IS_EMBEDDED = RememberedTable.embedder == bindparam("key")
_STATE = select(
    select(func.count()).select_from(RememberedTable).scalar_subquery(),
    select(func.count()).where(_IS_EMBEDDED).scalar_subquery(),
    select(func.max(RememberedTable.embedded_at)).where(_IS_EMBEDDED).scalar_subquery(),
)


class RecallIndex:
    """It loads nothing until it is used."""

    def __init__(self, db: Database, embedding: Embedding) -> None:
        self.db, self.embedding = db, embedding
        # Vectors can be compared only if the same model made them from the same kind of text.
        self.key = f"{embedding.name} {SCHEMA_VERSION}"
        # The warnings that were given, so that none is given twice.
        self.warned: set[str] = set()
        self._types: dict[str, Vectors] = {}
        self._mirror = Mirror(db, RememberedTable, FOLDER, self.key)
        self._turn = asyncio.Lock()

    async def embedder(self) -> Embedder:
        return await self.embedding.embedder()

    async def nearest(self, columns: Sequence[Column], count: int) -> dict[str, float]:
        """The similarity of each of the nearest remembered tables, by id, highest first."""
        async with self._turn:
            if not (store := await self._catch_up()):
                return {}
            embed = await self.embedder()
            return await asyncio.to_thread(lambda: store.nearest(schema_vector(columns, embed, self._types), count))

    async def update(self) -> None:
        """Index the tables that any process has remembered since the last time."""
        async with self._turn:
            await self._catch_up()

    async def drop_deleted(self) -> None:
        """Take deleted tables out of the store, which needs no embedding model."""
        async with self._turn:
            if self._mirror.store or self.db.location.chroma_url or (self.db.folder / FOLDER).exists():
                await self._mirror.follow(await self._state())

    async def rebuild(self) -> None:
        """Make every vector and the store again."""
        async with self._turn:
            # First, so that a model that cannot be loaded costs nothing.
            await self.embedder()
            await self._mirror.discard()
            await self._catch_up()

    def close(self) -> None:
        self._mirror.close()

    async def _catch_up(self) -> Store | None:
        """None while no table is remembered."""
        state = await self._state()
        if not (state.remembered or self._mirror.store):
            return None
        embed = await self.embedder()
        await self._mirror.open()
        if state.embedded < state.remembered:
            await self._embed_new_tables(embed)
            state = await self._state()
        return await self._mirror.follow(state)

    async def _state(self) -> _State:
        async with self.db.read() as session:
            return _State(*(await session.execute(_STATE, {"key": self.key})).one())

    async def _embed_new_tables(self, embed: Embedder) -> None:
        async with self.db.read() as session:
            new = list(await session.scalars(select(RememberedTable.id).where(RememberedTable.embedder != self.key)))
        for table_id in new:
            if profile := await profile_of(self.db, table_id):
                vector = await asyncio.to_thread(schema_vector, profile.columns, embed, self._types)
                async with self.db.write() as session:
                    values = {"embedder": self.key, "vector": vector.tobytes(), "embedded_at": now()}
                    await session.execute(update(RememberedTable).filter_by(id=table_id).values(values))
