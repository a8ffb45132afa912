import os
import socket

import pytest

from datamind.config import LLMSettings
from datamind.prompts import Message, Prompt
from tests.llm.fake_hub import FakeHub
from tests.llm.fake_providers import MODELS, FakeProvider
from tests.llm.loopback import loopback


class Calls(list):
    async def __call__(self, call):
        self.append(call)


@pytest.fixture
def calls():
    """A Recorder that is also the list of what it recorded."""
    return Calls()


@pytest.fixture
def prompt():
    return Prompt("wording", (Message("system", "Be brief."), Message("user", "Which column is heaviest?")))


@pytest.fixture
def closed_port():
    """An address that refuses connections, and that nothing else can take while the test runs."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch, closed_port):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "GROQ_", "GOOGLE_", "GEMINI_", "ANTHROPIC_", "OLLAMA_")):
            monkeypatch.delenv(name)
    for name in ("OLLAMA_HOST", "OPENAI_BASE_URL", "GROQ_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, closed_port)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    fake = FakeHub()
    with loopback(fake) as address:
        for name in ("HF_TOKEN", "HF_HUB_OFFLINE"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub" / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield fake


@pytest.fixture
def settings(tmp_path):
    return LLMSettings(cache_dir=tmp_path / "cache", context_tokens=2048, threads=1)


@pytest.fixture(params=MODELS)
def fake(request, monkeypatch, closed_port):
    # A request that obeyed these would fail.
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "OPENAI_PROXY"):
        monkeypatch.setenv(name, closed_port)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    fake = FakeProvider(request.param)
    with loopback(fake) as fake.address:
        yield fake
        fake.released.set()
