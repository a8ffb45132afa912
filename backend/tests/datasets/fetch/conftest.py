import os
import socket
from types import SimpleNamespace

import pytest

from datamind.config import FetchSettings
from datamind.datasets.fetch import fetch
from datamind.errors import UnreadableData
from tests.datasets.fetch.server import serving


@pytest.fixture(autouse=True)
def _alone(monkeypatch, tmp_path):
    """No test sees the developer's Kaggle account or proxy, or gets past loopback even if the code is wrong."""
    for name in list(os.environ):
        if name.startswith(("KAGGLE_", "XDG_CONFIG")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    connect = socket.socket.connect

    def connect_to_loopback(self, address):
        assert address[0] == "127.0.0.1"
        return connect(self, address)

    def no_names(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket.socket, "connect", connect_to_loopback)
    monkeypatch.setattr(socket, "getaddrinfo", no_names)


@pytest.fixture
def server():
    with serving() as started:
        yield started


@pytest.fixture
def other_server():
    with serving() as started:
        yield started


@pytest.fixture
def downloads(tmp_path):
    """Every test also checks that nothing is left behind."""
    folder = tmp_path / "downloads"
    yield folder
    assert not list(folder.glob("*"))


async def loopback(host):
    return ["127.0.0.1"]


@pytest.fixture
def fetching(server, downloads):
    def start(source, progress=lambda *_: None, *, trusted=True, member=None, resolver=loopback, **settings):
        settings = FetchSettings(kaggle_url=server.url("/"), github_url=server.url("/"), **settings)
        return fetch(source, settings, downloads, progress, trusted=trusted, member=member, resolver=resolver)

    return start


@pytest.fixture
def get(fetching):
    async def run(*arguments, **options):
        async with fetching(*arguments, **options) as fetched:
            return SimpleNamespace(content=fetched.path.read_bytes(), **vars(fetched))

    return run


@pytest.fixture
def refusal(get):
    async def run(*arguments, **options):
        with pytest.raises(UnreadableData) as raised:
            await get(*arguments, **options)
        return str(raised.value)

    return run
