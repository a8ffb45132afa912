"""Find the remembered tables whose columns are most like a table's. SQL is the record, and the store follows it."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from sqlalchemy import func, select, update

from datamind.analysis.recall.past import stored_table
from datamind.analysis.recall.schema import SCHEMA_VERSION, schema_vector
from datamind.datasets.profile import Column
from datamind.db import Database
from datamind.db.base import now
from datamind.db.tables import RememberedTable
from datamind.errors import RecallUnavailable
from datamind.vectors import Embedder, Store, load_embedder, open_store

FOLDER = "recall"
_BATCH = 5000


@dataclass
class RecallIndex:
    """It loads nothing until it is used."""

    db: Database
    model: str
    announce: Callable[[str], None] = lambda activity: None
    # The warnings that were given, so that none is given twice.
    warned: set[str] = field(default_factory=set)
    _embedder: Embedder | RecallUnavailable | None = None
    _store: Store | None = None
    _version: tuple[int, datetime | None] | None = None
    _opened: ExitStack = field(default_factory=ExitStack)
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def key(self) -> str:
        """Vectors can be compared only if the same model made them from the same kind of text."""
        return f"{self.model} {SCHEMA_VERSION}"

    @property
    def is_open(self) -> bool:
        return self._store is not None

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
            async with self.db.read() as session:
                if not await session.scalar(select(RememberedTable.id).limit(1)):
                    return {}
            store, embed = await self._caught_up(), await self.embedder()
            return await asyncio.to_thread(lambda: store.nearest(schema_vector(columns, embed), count))

    async def update(self) -> None:
        """Index the tables that any process has remembered since the last time."""
        async with self._turn:
            await self._caught_up()

    async def rebuild(self) -> None:
        """Make every vector and the store again."""
        async with self._turn:
            # First, so that a model that cannot be loaded costs nothing.
            await self.embedder()
            self.close()
            await self._open(afresh=True)
            async with self.db.write() as session:
                await session.execute(update(RememberedTable).values(embedder=""))
            await self._caught_up()

    def close(self) -> None:
        self._store = self._version = None
        self._opened.close()

    async def _caught_up(self) -> Store:
        embed = await self.embedder()
        store = self._store or await self._open()
        await self._embed_new_tables(embed)
        # Counted first, so that a table which arrives in between is noticed the next time.
        version = await self._current_version()
        if version != self._version:
            await self._copy_vectors(store)
            self._version = version
        return store

    async def _open(self, *, afresh: bool = False) -> Store:
        opening = open_store(self.db.folder / FOLDER, self.key, afresh=afresh)
        self._store = await asyncio.to_thread(self._opened.enter_context, opening)
        return self._store

    async def _current_version(self) -> tuple[int, datetime | None]:
        ours = RememberedTable.embedder == self.key
        async with self.db.read() as session:
            count = await session.scalar(select(func.count()).where(ours))
            return count or 0, await session.scalar(select(func.max(RememberedTable.embedded_at)).where(ours))

    async def _embed_new_tables(self, embed: Embedder) -> None:
        # SQLite uses an index for two ranges, but not for "!=".
        is_new = (RememberedTable.embedder < self.key) | (RememberedTable.embedder > self.key)
        async with self.db.read() as session:
            new = list(await session.scalars(select(RememberedTable).where(is_new)))
        for row in new:
            if table := await stored_table(self.db, row.dataset_id, row.revision):
                vector = await asyncio.to_thread(schema_vector, table.profile.columns, embed)
                async with self.db.write() as session:
                    values = {"embedder": self.key, "vector": vector.tobytes(), "embedded_at": now()}
                    await session.execute(update(RememberedTable).filter_by(id=row.id).values(values))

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
