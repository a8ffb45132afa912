import asyncio
import json

import pytest
from sqlalchemy import delete

from datamind.app.events import RECENT, open_feed
from datamind.db import open_database, tables
from datamind.db.events import announce

pytestmark = pytest.mark.on_both_databases


async def store(db, count, dataset_id="one"):
    async with db.write() as session:
        for _ in range(count):
            announce(session, dataset_id, "run_update")


async def take(listener, count):
    async with asyncio.timeout(30):
        return [json.loads(await anext(listener))["seq"] for _ in range(count)]


async def test_a_stalled_listener_holds_up_no_other_and_loses_nothing(db):
    total = 2 * RECENT + 5
    async with open_feed(db) as feed:
        stalled, quick = feed.after(0), feed.after(0)
        await store(db, 1)
        assert await take(stalled, 1) == [1]
        await store(db, total - 1)

        assert await take(quick, total) == list(range(1, total + 1))
        assert await take(stalled, total - 1) == list(range(2, total + 1))


async def test_it_passes_over_deleted_events_and_sees_those_of_another_connection(db):
    await store(db, 2)
    await store(db, 3, "deleted")
    async with open_feed(db) as feed, open_database(db.location) as other:
        async with db.write() as session:
            await session.execute(delete(tables.Event).filter_by(dataset_id="deleted"))
        await store(other, 1)

        assert await take(feed.after(1), 2) == [2, 6]
