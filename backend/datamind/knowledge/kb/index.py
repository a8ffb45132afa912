"""Rank chunks by BM25 and by cosine, and fuse the ranks. SQL is the record, and both indexes follow it."""

import asyncio
import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import ColumnElement, func, select

from datamind.db import Database
from datamind.db.knowledge_tables import Chunk, Document
from datamind.errors import DataMindError, IndexDamaged, RecallUnavailable
from datamind.knowledge.meaning import Fallback, store_vectors
from datamind.vectors import Embedding, Store
from datamind.vectors.mirror import Mirror, unpacked

if TYPE_CHECKING:
    from datamind.knowledge.words import WordIndex

log = logging.getLogger(__name__)

FOLDER = "passages"
# How many chunks each index puts forward.
CANDIDATES = 50
# The usual constant of reciprocal rank fusion.
_DAMPING = 60


@dataclass(frozen=True)
class Hit:
    score: float
    similarity: float | None
    keyword_score: float


class _State(NamedTuple):
    """It changes whenever any process adds, changes or removes a document."""

    chunks: int
    last_change: datetime | None


class Index:
    """It loads nothing while there are no documents."""

    def __init__(self, db: Database, embedding: Embedding, store: Store | None = None) -> None:
        self._db, self._embedding = db, embedding
        self._mirror = Mirror(db, Chunk, FOLDER, embedding.key, store)
        self._words: tuple[_State, WordIndex] | None = None
        self._fallback = Fallback("Documents")
        self._turn = asyncio.Lock()

    async def search(self, query: str) -> dict[str, Hit]:
        """By the chunk's id, the best first."""
        async with self._turn:
            if not (state := await self._state()).chunks:
                return {}
            scores = await asyncio.to_thread((await self._word_index(state)).scores, query)
            by_words, cosines = list(islice(scores, CANDIDATES)), {}
            if self._embedding.reads(query):
                with self._forgiving():
                    cosines = await self._cosines(query, by_words)
        floor = self._embedding.settings.min_similarity
        by_meaning = [each for each, cosine in cosines.items() if cosine >= floor or each in scores]
        fused = _fuse(by_words, sorted(by_meaning, key=lambda each: -cosines[each]))
        return {each: Hit(score, cosines.get(each), scores.get(each, 0)) for each, score in fused}

    async def update(self) -> None:
        """Embed and index new chunks now, so that the next search need not wait for it."""
        async with self._turn:
            with self._forgiving():
                await self._catch_up()

    async def rebuild(self) -> None:
        async with self._turn:
            if (await self._state()).chunks:
                # First, so that an embedder that does not work costs nothing.
                await self._embedding.embed(["ready"])
                self._words = None
                await self._mirror.discard()
                await self._catch_up()

    def close(self) -> None:
        self._mirror.close()

    async def _word_index(self, state: _State) -> "WordIndex":
        if self._words is None or self._words[0] != state:
            self._words = state, await asyncio.to_thread(_index_words, await self._texts())
        return self._words[1]

    async def _cosines(self, query: str, also: Collection[str]) -> dict[str, float]:
        """Those of the nearest chunks, and of some others."""
        (vector,) = await self._embedding.embed([query], is_query=True)
        store = await self._catch_up()
        nearest = await asyncio.to_thread(store.nearest, vector, CANDIDATES)
        others = select(Chunk.id, Chunk.vector).where(Chunk.id.in_(set(also) - set(nearest)), self._is_embedded)
        async with self._db.read() as session:
            rows = (await session.execute(others)).all()
        return nearest | {row.id: float(unpacked([row.vector])[0] @ vector) for row in rows}

    async def _catch_up(self) -> Store:
        await self._embed_new()
        try:
            await self._mirror.open()
        except IndexDamaged as error:
            log.warning("%s It is rebuilt from the database.", error)
        async with self._db.read() as session:
            embedded = await session.scalar(select(func.count()).where(self._is_embedded))
        return await self._mirror.follow((await self._state(), embedded))

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        with self._fallback():
            try:
                yield
            except DataMindError:
                raise
            # Chroma and NumPy share no narrower class. One cause is a server that put another model behind a name.
            except Exception as error:
                log.debug("The index failed.", exc_info=True)
                raise RecallUnavailable(f"The index failed ({type(error).__name__}). Call kb_reindex.") from error

    async def _embed_new(self) -> None:
        # Unlike "is not", two ranges can use the column's index.
        key = self._embedding.key
        new = await self._texts((Chunk.embedder < key) | (Chunk.embedder > key))
        await store_vectors(self._db, Chunk, new, self._embedding)

    @property
    def _is_embedded(self) -> ColumnElement[bool]:
        return Chunk.embedder == self._embedding.key

    async def _state(self) -> _State:
        chunks = select(func.count()).select_from(Chunk).scalar_subquery()
        async with self._db.read() as session:
            return _State(*(await session.execute(select(chunks, func.max(Document.updated_at)))).one())

    async def _texts(self, *conditions: ColumnElement[bool]) -> dict[str, str]:
        """Each chunk after what it is about, which its own text often does not say."""
        query = select(Chunk.id, Document.name, Document.title, Chunk.heading, Chunk.text).join(Document)
        async with self._db.read() as session:
            rows = (await session.execute(query.where(*conditions))).all()
        return {
            row.id: "\n".join(dict.fromkeys([row.title or PurePath(row.name).stem, row.heading, row.text]))
            for row in rows
        }


def _index_words(texts: dict[str, str]) -> "WordIndex":
    from datamind.knowledge.words import WordIndex

    return WordIndex(texts)


def _fuse(*rankings: Sequence[str]) -> list[tuple[str, float]]:
    """Of two with the same score, the one that is higher in the first ranking wins."""
    scores: dict[str, float] = {}
    for ranking in rankings:
        for rank, each in enumerate(ranking, 1):
            scores[each] = scores.get(each, 0) + 1 / (_DAMPING + rank)
    return sorted(scores.items(), key=lambda pair: -pair[1])
