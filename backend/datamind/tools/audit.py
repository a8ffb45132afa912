"""A profile's log of tool calls, in which each entry's digest covers the entry before it.

A chain cannot show that its own end was cut off, so the last digest is kept in a file beside the database too.
"""

import asyncio
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import select

from datamind.db import Database
from datamind.db.base import now
from datamind.db.chat_tables import AuditEntry

HEAD_FILE = "audit.head"


@dataclass(frozen=True)
class Verification:
    """`entries` and `digest` describe the part of the log that holds."""

    entries: int
    digest: str
    problem: str | None = None


async def append(db: Database, fields: Mapping[str, Any]) -> AuditEntry:
    body = json.dumps({"at": now().isoformat(timespec="milliseconds"), **fields})
    async with db.write() as session:
        last = await session.scalar(select(AuditEntry).order_by(AuditEntry.seq.desc()).limit(1))
        # Going on from the file keeps a cut visible, as a gap, however much is logged after it.
        ends = [_head(db.folder) or (0, ""), (last.seq, last.digest) if last else (0, "")]
        seq, previous = max(ends, key=lambda end: end[0])
        entry = AuditEntry(seq=seq + 1, body=body, digest=_digest(previous, seq + 1, body))
        session.add(entry)
    await asyncio.to_thread(_advance_head, db.folder, entry)
    return entry


async def latest(db: Database, count: int) -> list[dict[str, Any]]:
    """The oldest first."""
    async with db.read() as session:
        entries = list(await session.scalars(select(AuditEntry).order_by(AuditEntry.seq.desc()).limit(count)))
    return [{"seq": entry.seq, **_fields(entry), "digest": entry.digest} for entry in reversed(entries)]


async def verify(db: Database) -> Verification:
    # First, so that a call which another process logs meanwhile is no fault.
    head = _head(db.folder)
    seq, digest = 0, ""
    async with db.read() as session:
        async for entry in await session.stream_scalars(select(AuditEntry).order_by(AuditEntry.seq)):
            if entry.seq != seq + 1:
                return Verification(seq, digest, f"Entry {seq + 1} was removed.")
            is_rewritten = head is not None and head[0] == entry.seq and head[1] != entry.digest
            if is_rewritten or entry.digest != _digest(digest, entry.seq, str(entry.body)):
                return Verification(seq, digest, f"Entry {entry.seq} was edited or moved.")
            seq, digest = entry.seq, entry.digest
    if head and head[0] > seq:
        return Verification(seq, digest, f"The log ends at entry {seq}, but it had {head[0]}. Its end was removed.")
    if seq and not head:
        return Verification(seq, digest, f"{HEAD_FILE} is missing or damaged, so the log's end may have been removed.")
    return Verification(seq, digest)


def _fields(entry: AuditEntry) -> dict[str, Any]:
    """Someone who reads the log because it was tampered with still gets to see the other entries."""
    try:
        return dict(json.loads(entry.body))
    except (ValueError, TypeError):
        return {"body": str(entry.body)}


def _digest(previous: str, seq: int, body: str) -> str:
    return hashlib.sha256(f"{previous}\n{seq}\n{body}".encode()).hexdigest()


def _head(folder: Path) -> tuple[int, str] | None:
    try:
        seq, digest = (folder / HEAD_FILE).read_text().split()
        return int(seq), digest
    except (FileNotFoundError, ValueError):
        return None


def _advance_head(folder: Path, entry: AuditEntry) -> None:
    with FileLock(folder / "audit.lock"):
        if entry.seq > (_head(folder) or (0, ""))[0]:
            unfinished = folder / f"{HEAD_FILE}.partial"
            unfinished.write_text(f"{entry.seq} {entry.digest}\n")
            unfinished.replace(folder / HEAD_FILE)
