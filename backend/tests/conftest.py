import os
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from datamind.config import DEFAULT_EMBEDDER, SandboxSettings, load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import Location, open_database
from datamind.knowledge.workspace import Workspace
from datamind.sandbox import Sandbox
from datamind.vectors import Embedding
from tests import database_servers

ROOT = Path(__file__).parents[2]
PENGUINS = ROOT / "examples" / "penguins.csv"


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run every test that has a database on PostgreSQL alone.")


def pytest_generate_tests(metafunc):
    if "storage" in metafunc.fixturenames:
        if metafunc.config.getoption("postgres"):
            metafunc.parametrize("storage", ["postgres"])
        elif metafunc.definition.get_closest_marker("on_both_databases"):
            metafunc.parametrize("storage", ["sqlite", "postgres"])


def pytest_collection_modifyitems(items):
    """The tests that start processes come first, so that no worker is left alone with a slow file at the end."""
    slow = {"app", "cli", "codex", "experiments", "test_installing.py"}
    items.sort(key=lambda item: item.path.relative_to(Path(__file__).parent).parts[0] not in slow)


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test sees the developer's settings, `.env` file or data folder."""
    for name in list(os.environ):
        if name.startswith("DATAMIND__"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DATAMIND__DATA__HOME", str(tmp_path / "home"))
    # Loading the embedder and the index takes seconds, so only the tests of recall switch it on.
    monkeypatch.setenv("DATAMIND__RECALL__ENABLED", "false")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def postgres_server():
    with database_servers.postgres() as server:
        yield server


@pytest.fixture
def storage():
    return "sqlite"


@pytest.fixture
def database_url(storage, request):
    """Of an empty database, or None for SQLite."""
    return request.getfixturevalue("postgres_server").new_database() if storage == "postgres" else None


@pytest.fixture(scope="session")
async def empty_folder(tmp_path_factory):
    """With a SQLite database. Copying that takes a tenth of the time of migrating one."""
    async with open_database(Location(tmp_path_factory.mktemp("empty"))) as database:
        return database.folder


@pytest.fixture
async def db(_own_settings, database_url, empty_folder, monkeypatch):
    monkeypatch.setenv("DATAMIND__DATA__DATABASE_URL", database_url or "")
    location = Location.of_profile(load_settings().data)
    if not database_url and not location.exists:
        shutil.copytree(empty_folder, location.folder, dirs_exist_ok=True)
    async with open_database(location) as database:
        yield database


@pytest.fixture
async def penguins(db):
    return await add_dataset(db, PENGUINS, ReadOptions())


@pytest.fixture
def add_table(db, tmp_path):
    """Store a pandas frame as a dataset."""

    async def add(frame):
        frame.to_csv(tmp_path / "table.csv", index=False)
        return await add_dataset(db, tmp_path / "table.csv", ReadOptions())

    return add


@pytest.fixture(scope="session")
async def warm_sandbox():
    async with Sandbox(SandboxSettings()) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def embedding():
    return Embedding(DEFAULT_EMBEDDER)


@pytest.fixture
async def workspace(db, embedding):
    async with AsyncExitStack() as stack:
        yield Workspace(db, load_settings(), embedding, stack)


@pytest.fixture
def tools(workspace):
    # Late, so that a run of other tests imports no tool.
    from tests.workspace import Tools

    return Tools(workspace)
