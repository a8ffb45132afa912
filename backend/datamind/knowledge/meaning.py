"""Keep the vectors of stored texts current, and carry on by words alone when there is no embedder."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import bindparam, update

from datamind.db import Database
from datamind.db.knowledge_tables import Chunk, MemoryRecord
from datamind.errors import RecallUnavailable
from datamind.vectors import Embedding

log = logging.getLogger(__name__)

# Each batch is stored as it is made, so work that is interrupted goes on where it stopped.
_BATCH = 256


async def store_vectors(
    db: Database, table: type[Chunk] | type[MemoryRecord], texts: Mapping[str, str], embedding: Embedding
) -> dict[str, bytes]:
    """Embed the texts of these rows, by id. A row that was deleted meanwhile is passed over."""
    ids = list(texts)
    made: dict[str, bytes] = {}
    change = update(table).where(table.id == bindparam("row")).values(embedder=embedding.key, vector=bindparam("made"))
    for at in range(0, len(ids), _BATCH):
        if len(ids) > _BATCH:
            embedding.announce(f"Embedding passages, {at:,} of {len(ids):,}")
        batch = ids[at : at + _BATCH]
        vectors = await embedding.embed([texts[each] for each in batch])
        made |= {each: vector.tobytes() for each, vector in zip(batch, vectors, strict=True)}
        async with db.write() as session:
            connection = await session.connection()
            await connection.execute(change, [{"row": each, "made": made[each]} for each in batch])
    return made


@dataclass
class Fallback:
    """`with fallback():` turns an embedder's failure into a warning, which is given once."""

    what: str
    _warned: set[str] = field(default_factory=set)

    @contextmanager
    def __call__(self) -> Iterator[None]:
        try:
            yield
        except RecallUnavailable as error:
            if str(error) not in self._warned:
                self._warned.add(str(error))
                log.warning("%s are searched by their words alone. %s", self.what, error)
