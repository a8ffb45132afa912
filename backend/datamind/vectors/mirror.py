"""A store that follows a table of vectors in SQL, whichever process wrote them."""

import asyncio
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import select, update

from datamind.db import Database
from datamind.db.knowledge_tables import Chunk
from datamind.db.tables import RememberedTable
from datamind.vectors.chroma_server import open_server_store
from datamind.vectors.embedder import Vectors
from datamind.vectors.store import Store, open_store

_BATCH = 5000


def unpacked(stored: Iterable[bytes]) -> Vectors:
    return np.stack([np.frombuffer(vector, np.float32) for vector in stored])


@dataclass
class Mirror:
    """It holds the vectors of the rows whose `embedder` is `key`. Its owner makes one call at a time."""

    db: Database
    table: type[Chunk] | type[RememberedTable]
    folder: str
    key: str
    store: Store | None = None
    _copied: object = None
    _opened: ExitStack = field(default_factory=ExitStack)

    async def open(self, *, afresh: bool = False) -> Store:
        if self.store is None or self.store.is_lost:
            self.close()
            self.store = await asyncio.to_thread(self._opened.enter_context, self._opening(afresh))
        return self.store

    async def follow(self, state: object) -> Store:
        """The store, up to date. `state` is anything that changes whenever the table's vectors do."""
        store = await self.open()
        if state != self._copied:
            await self._copy_to(store)
            self._copied = state
        return store

    async def discard(self) -> None:
        """Empty the store, and mark every row as in need of a new vector."""
        self.close()
        await self.open(afresh=True)
        async with self.db.write() as session:
            await session.execute(update(self.table).values(embedder=""))

    def close(self) -> None:
        self.store = self._copied = None
        self._opened.close()

    def _opening(self, afresh: bool) -> AbstractContextManager[Store]:
        location = self.db.location
        if location.chroma_url:
            return open_server_store(
                location.chroma_url, f"{location.identity} {self.folder} {self.key}", afresh=afresh
            )
        return open_store(location.folder / self.folder, self.key, afresh=afresh)

    async def _copy_to(self, store: Store) -> None:
        table, held = self.table, await asyncio.to_thread(store.ids)
        async with self.db.read() as session:
            wanted = set(await session.scalars(select(table.id).filter_by(embedder=self.key)))
            if gone := held - wanted:
                await asyncio.to_thread(store.remove, gone)
            missing = sorted(wanted - held)
            for at in range(0, len(missing), _BATCH):
                batch = select(table.id, table.vector).where(table.id.in_(missing[at : at + _BATCH]))
                if rows := (await session.execute(batch.filter_by(embedder=self.key))).all():
                    await asyncio.to_thread(store.add, [row.id for row in rows], unpacked(row.vector for row in rows))
