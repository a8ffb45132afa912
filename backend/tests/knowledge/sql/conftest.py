from pathlib import Path

import pytest


@pytest.fixture
def add_csv(tools):
    async def add(name, text, **arguments):
        Path(name).write_text(text, encoding="utf-8")
        return await tools("db_import_csv", path=name, **arguments)

    return add


@pytest.fixture
def rows_of(tools):
    async def rows(sql, database=None):
        return (await tools("db_query_sql", sql=sql, database=database))["rows"]

    return rows
