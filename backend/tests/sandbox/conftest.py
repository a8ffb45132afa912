import asyncio
import dataclasses
import textwrap

import polars as pl
import psutil
import pytest

from datamind.config import SandboxSettings
from datamind.sandbox import Sandbox

TIGHT = SandboxSettings(
    timeout_seconds=60, memory_mb=256, file_size_mb=2, disk_mb=6, output_kb=8, allow_unconfined=True
)


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "sales.parquet"
    pl.DataFrame({"region": ["north", "south", "north", None], "price": [1.5, 2.5, 4.0, 8.0]}).write_parquet(path)
    return path


@pytest.fixture(scope="session")
async def sandbox():
    async with Sandbox(TIGHT) as sandbox:
        yield sandbox


@pytest.fixture
def run(sandbox, table, tmp_path):
    async def run(code, table=table, **options):
        return await sandbox.run(textwrap.dedent(code), table, tmp_path / "kept", **options)

    return run


@pytest.fixture
def adjust(sandbox, monkeypatch):
    """Change the shared sandbox's limits or mechanisms for one test, which saves starting another server."""

    def adjust(part, **changes):
        monkeypatch.setattr(sandbox, f"_{part}", dataclasses.replace(getattr(sandbox, f"_{part}"), **changes))

    return adjust


async def until(condition):
    async with asyncio.timeout(90):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


def ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
