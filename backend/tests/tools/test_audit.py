import asyncio

import pytest
from sqlalchemy import text

from datamind.db import open_database
from datamind.tools import audit


@pytest.fixture
async def log(db):
    for number in range(1, 6):
        await audit.append(db, {"tool": f"tool_{number}"})

    async def tamper(script):
        async with db.write() as session:
            for statement in script.split(";"):
                await session.execute(text(statement))

    return tamper


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("UPDATE audit_entry SET body = replace(body, 'tool_3', 'other')", "Entry 3 was edited or moved."),
        ("UPDATE audit_entry SET body = 'no JSON' WHERE seq = 5", "Entry 5 was edited or moved."),
        ("DELETE FROM audit_entry WHERE seq = 1", "Entry 1 was removed."),
        ("DELETE FROM audit_entry WHERE seq = 3", "Entry 3 was removed."),
        ("DELETE FROM audit_entry WHERE seq = 4; UPDATE audit_entry SET seq = 4 WHERE seq = 5", "Entry 4 was edited"),
        ("DELETE FROM audit_entry WHERE seq = 5", "Its end was removed."),
        ("DELETE FROM audit_entry", "Its end was removed."),
        (
            "UPDATE audit_entry SET seq = 0 WHERE seq = 2; UPDATE audit_entry SET seq = 2 WHERE seq = 3;"
            "UPDATE audit_entry SET seq = 3 WHERE seq = 0",
            "Entry 2 was edited or moved.",
        ),
    ],
)
async def test_an_edited_removed_or_reordered_entry_is_found_also_after_more_calls(db, log, script, problem):
    assert (await audit.verify(db)).problem is None

    await log(script)

    assert problem in (await audit.verify(db)).problem
    await audit.append(db, {"tool": "later"})
    assert (await audit.verify(db)).problem
    assert (await audit.latest(db, 10))[-1]["tool"] == "later"


async def test_a_missing_head_is_reported(db, log):
    (db.folder / audit.HEAD_FILE).unlink()

    assert "audit.head is missing" in (await audit.verify(db)).problem


@pytest.mark.on_both_databases
async def test_writers_on_several_connections_make_one_chain(db):
    async with open_database(db.location) as other:
        await asyncio.gather(*(audit.append(each, {"call": number}) for number in range(15) for each in (db, other)))

    found = await audit.verify(db)
    assert (found.entries, found.problem) == (30, None)
