"""A database that fails for some of the work."""

import pytest
from sqlalchemy import text


async def break_table(db, name):
    """SQLite reports a missing table as the same kind of error as a full disk or a stuck lock."""
    if db.location.database_url:
        pytest.skip("PostgreSQL tells a missing table from an outage.")
    async with db.write() as session:
        await session.execute(text(f"ALTER TABLE {name} RENAME TO broken"))
