"""Find the remembered tables whose columns are most like a table's. SQL is the record, and the store follows it."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import bindparam, func, select, update

from datamind.analysis.recall.past import profile_of
from datamind.analysis.recall.schema import SCHEMA_VERSION, schema_vector
from datamind.datasets.profile import Column
from datamind.db import Database
from datamind.db.base import now
from datamind.db.tables import RememberedTable
from datamind.errors import RecallUnavailable
from datamind.vectors import Embedder, Store, Vectors, load_embedder, open_store

FOLDER = "recall"
_BATCH = 5000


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


@dataclass
class RecallIndex:
    """It loads nothing until it is used."""

    db: Database
    model: str
    announce: Callable[[str], None] = lambda activity: None
    # The warnings that were given, so that none is given twice.
    warned: set[str] = field(default_factory=set)
    _embedder: Embedder | RecallUnavailable | None = None
    _types: dict[str, Vectors] = field(default_factory=dict)
    _store: Store | None = None
    _copied: _State | None = None
    _opened: ExitStack = field(default_factory=ExitStack)
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def key(self) -> str:
        """Vectors can be compared only if the same model made them from the same kind of text."""
        return f"{self.model} {SCHEMA_VERSION}"

    async def embedder(self) -> Embedder:
        """A download that failed is not tried again by this process."""
        if self._embedder is None:
            try:
                self._embedder = await load_embedder(self.model, self.announce)
            except RecallUnavailable as error:
                self._embedder = error
        if isinstance(self._embedder, RecallUnavailable):
            raise self._embedder
        return self._embedder

    async def share_embedder(self, other: "RecallIndex") -> None:
        """Use another index's model, which is then loaded only once."""
        self._embedder = await other.embedder()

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
            if self._store or (self.db.folder / FOLDER).exists():
                await self._copy_vectors(self._store or await self._open())

    async def rebuild(self) -> None:
        """Make every vector and the store again."""
        async with self._turn:
            # First, so that a model that cannot be loaded costs nothing.
            await self.embedder()
            self.close()
            await self._open(afresh=True)
            async with self.db.write() as session:
                await session.execute(update(RememberedTable).values(embedder=""))
            await self._catch_up()

    def close(self) -> None:
        self._store = self._copied = None
        self._opened.close()

    async def _catch_up(self) -> Store | None:
        """None while no table is remembered."""
        state = await self._state()
        if not (state.remembered or self._store):
            return None
        embed = await self.embedder()
        store = self._store or await self._open()
        if state.embedded < state.remembered:
            await self._embed_new_tables(embed)
            state = await self._state()
        if state != self._copied:
            await self._copy_vectors(store)
            self._copied = state
        return store

    async def _open(self, *, afresh: bool = False) -> Store:
        opening = open_store(self.db.folder / FOLDER, self.key, afresh=afresh)
        self._store = await asyncio.to_thread(self._opened.enter_context, opening)
        return self._store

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

    async def _copy_vectors(self, store: Store) -> None:
        held = await asyncio.to_thread(store.ids)
        async with self.db.read() as session:
            wanted = set(await session.scalars(select(RememberedTable.id).filter_by(embedder=self.key)))
            if gone := held - wanted:
                await asyncio.to_thread(store.remove, gone)
            missing = sorted(wanted - held)
            for at in range(0, len(missing), _BATCH):
                batch = RememberedTable.id.in_(missing[at : at + _BATCH])
                rows = (await session.execute(select(RememberedTable.id, RememberedTable.vector).where(batch))).all()
                vectors = np.stack([np.frombuffer(row.vector, np.float32) for row in rows])
                await asyncio.to_thread(store.add, [row.id for row in rows], vectors)
