"""Follow the stored events, whichever process wrote them, for any number of listeners."""

import asyncio
import json
import logging
from bisect import bisect_right
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import func, select

from datamind.db import Database
from datamind.db.tables import Event
from datamind.errors import DatabaseUnavailable

log = logging.getLogger(__name__)

RECENT = 1000


class Message(NamedTuple):
    seq: int
    text: str


@dataclass
class Feed:
    """Each listener keeps its own place. One that falls behind reads from SQL, so nothing waits or piles up for it."""

    db: Database
    # `_recent` holds every event after this one.
    _before_recent: int
    _recent: list[Message] = field(default_factory=list)
    _grown: asyncio.Event = field(default_factory=asyncio.Event)

    async def after(self, seq: int) -> AsyncIterator[str]:
        """Every later event, in order, without end."""
        while True:
            grown, floor = self._grown, self._before_recent
            if seq < floor:
                messages = await _stored_after(self.db, seq)
                # There is none if their dataset has been deleted.
                seq = seq if messages else floor
            elif not (messages := self._recent[bisect_right(self._recent, seq, key=lambda each: each.seq) :]):
                await grown.wait()
            for message in messages:
                yield message.text
                seq = message.seq

    async def keep_up(self) -> None:
        async for _ in self.db.changes():
            try:
                while new := await _stored_after(
                    self.db, self._recent[-1].seq if self._recent else self._before_recent
                ):
                    self._add(new)
            except DatabaseUnavailable as error:
                log.debug("Live status is behind. %s", error)

    def _add(self, messages: list[Message]) -> None:
        self._recent += messages
        if len(self._recent) > RECENT:
            self._before_recent, self._recent = self._recent[-RECENT - 1].seq, self._recent[-RECENT:]
        self._grown.set()
        self._grown = asyncio.Event()


@asynccontextmanager
async def open_feed(db: Database) -> AsyncIterator[Feed]:
    feed = Feed(db, await last_seq(db))
    following = asyncio.create_task(feed.keep_up())
    try:
        yield feed
    finally:
        following.cancel()
        await asyncio.gather(following, return_exceptions=True)


async def last_seq(db: Database) -> int:
    async with db.read() as session:
        return await session.scalar(select(func.max(Event.seq))) or 0


async def _stored_after(db: Database, seq: int) -> list[Message]:
    async with db.read() as session:
        events = await session.scalars(select(Event).where(Event.seq > seq).order_by(Event.seq).limit(RECENT))
        return [Message(event.seq, _text(event)) for event in events]


def _text(event: Event) -> str:
    known = {"seq": event.seq, "type": event.type, "dataset_id": event.dataset_id, "at": event.created_at.isoformat()}
    return json.dumps(known | event.payload)
