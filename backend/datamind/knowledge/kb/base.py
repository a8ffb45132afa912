"""The knowledge base: add, list, search and remove documents."""

import asyncio
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from sqlalchemy import delete, func, select

from datamind.db import Database
from datamind.db.knowledge_tables import Chunk, Document
from datamind.errors import InvalidSetting, NotFound
from datamind.knowledge.kb.adding import add_document
from datamind.knowledge.kb.index import Index
from datamind.knowledge.kb.naming import places_naming
from datamind.knowledge.kb.shapes import Added, DocumentInfo, Excerpt, Passage
from datamind.methods.words import first_few
from datamind.vectors import Embedding
from datamind.vectors.store import MemoryStore

_PASSAGES = select(Chunk.id, Document.name.label("document"), Document.uri, Chunk.heading, Chunk.page, Chunk.text).join(
    Document
)
_DOCUMENTS = select(
    *(Document.id, Document.name, Document.uri, Document.size_bytes, Document.updated_at),
    select(func.count()).where(Chunk.document_id == Document.id).scalar_subquery().label("chunks"),
).order_by(Document.name, Document.uri)


class KnowledgeBase:
    def __init__(self, db: Database, embedding: Embedding, stack: AsyncExitStack, *, in_memory: bool = False) -> None:
        """With `in_memory`, no index is kept on disk."""
        self._db = db
        self._index = Index(db, embedding, MemoryStore() if in_memory else None)
        stack.callback(self._index.close)

    async def add(self, path: Path, name: str) -> Added:
        """`path` is a real path that may be read. After the last of several files, call `embed`."""
        return await add_document(self._db, path, name)

    async def embed(self) -> None:
        await self._index.update()

    async def reindex(self) -> None:
        """Make every vector and both indexes again, from the stored chunks."""
        await self._index.rebuild()

    async def search(self, query: str, limit: int = 5) -> list[Passage]:
        """The best first. A passage has a word of the query, or is near it in meaning."""
        if not (hits := await self._index.search(query)):
            return []
        async with self._db.read() as session:
            rows = {row.id: row for row in await session.execute(_PASSAGES.where(Chunk.id.in_(hits)))}
        found = (Passage(**rows[each]._asdict(), **asdict(hit)) for each, hit in hits.items() if each in rows)
        return list(islice(found, limit))

    async def passages_naming(self, names: Iterable[str], limit: int = 10) -> dict[str, list[Passage]]:
        """For each name that a passage has as a whole word, those passages. One that seems to define it comes first."""
        async with self._db.read() as session:
            rows = (await session.execute(_PASSAGES.order_by(Document.updated_at.desc(), Chunk.position))).all()
        found = await asyncio.to_thread(places_naming, names, [f"{row.heading}\n{row.text}" for row in rows])
        return {name: [Passage.model_validate(rows[at]) for at in places[:limit]] for name, places in found.items()}

    async def documents(self) -> list[DocumentInfo]:
        async with self._db.read() as session:
            return [DocumentInfo.model_validate(row) for row in await session.execute(_DOCUMENTS)]

    async def chunks(self, document_id: str) -> list[Excerpt]:
        in_order = _PASSAGES.where(Document.id == (await self._find(document_id)).id).order_by(Chunk.position)
        async with self._db.read() as session:
            return [Excerpt.model_validate(row) for row in await session.execute(in_order)]

    async def remove(self, document: str) -> DocumentInfo:
        """By id or by name. The file itself is left alone."""
        found = await self._find(document)
        async with self._db.write() as session:
            await session.execute(delete(Document).filter_by(id=found.id))
        return found

    async def _find(self, document: str) -> DocumentInfo:
        matching = _DOCUMENTS.where((Document.id == document) | (Document.name == document))
        async with self._db.read() as session:
            rows = (await session.execute(matching)).all()
        if not rows:
            raise NotFound(f"There is no document called {document[:200]!r}. kb_list_documents names them all.")
        if len(rows) > 1:
            choices = first_few(f"{row.id} ({row.uri})" for row in rows)
            raise InvalidSetting(f"{len(rows)} documents are called {document}. Give one's id: {choices}.")
        return DocumentInfo.model_validate(rows[0])
