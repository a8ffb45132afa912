"""Store a file's chunks, unless they are there already."""

import asyncio
from pathlib import Path

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.db import Database
from datamind.db.base import now
from datamind.db.knowledge_tables import Chunk, Document
from datamind.knowledge.kb.reading import fingerprint, read_document
from datamind.knowledge.kb.shapes import Added


async def add_document(db: Database, path: Path, name: str) -> Added:
    """Raises UnreadableData, and then whatever was stored from this path stays."""
    uri = path.as_uri()
    sha256, size = await asyncio.to_thread(fingerprint, path, name)
    async with db.write() as session:
        if known := await _as_copy(session, uri, name, sha256):
            return known
    contents = await asyncio.to_thread(read_document, path, name)
    async with db.write() as session:
        # Another process may have added it while this one read it.
        if known := await _as_copy(session, uri, name, sha256):
            return known
        old = await session.scalar(select(Document).filter_by(uri=uri))
        document = old or Document(uri=uri)
        document.name, document.title, document.updated_at = name, contents.title, now()
        document.sha256, document.size_bytes, document.is_only_published = sha256, size, False
        session.add(document)
        await session.flush()
        await session.execute(delete(Chunk).filter_by(document_id=document.id))
        rows = [dict(chunk, document_id=document.id, position=at) for at, chunk in enumerate(contents.chunks)]
        await session.execute(insert(Chunk), rows)
    return Added(name=name, status="updated" if old else "added", chunks=len(rows), reason=contents.note)


async def _as_copy(session: AsyncSession, uri: str, name: str, sha256: str) -> Added | None:
    alike = select(Document).filter_by(sha256=sha256)
    if same := await session.scalar(alike.filter_by(uri=uri)):
        same.is_only_published = False
        return Added(name=name, status="unchanged")
    # A published file cannot stand in for this one, since it changes or leaves with its folder.
    if not (twin := await session.scalar(alike.filter_by(is_only_published=False))):
        return None
    # What this file used to say must not outlive its change.
    outdated = await session.scalar(delete(Document).filter_by(uri=uri).returning(Document.id))
    reason = f"{name} has the same content as {twin.name}, which is stored."
    return Added(name=name, status="updated" if outdated else "unchanged", reason=reason)
