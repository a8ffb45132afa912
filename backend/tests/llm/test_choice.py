import subprocess
import sys

import pytest

from datamind.errors import ModelUnavailable
from datamind.llm import get_llm
from datamind.llm.auto import HUB_MODELS
from tests.llm.fake_hub import tiny_llama
from tests.llm.loopback import Answer, loopback


def ollama_with(gigabytes):
    def respond(seen):
        if seen.path == "/api/tags":
            return Answer({"models": [{"name": name, "size": size * 1e9} for name, size in gigabytes.items()]})
        name = seen.body["model"]
        return Answer(
            {"capabilities": ["embedding" if "embed" in name else "completion"]}
            | {"model_info": {"general.architecture": "llama", "llama.context_length": 1024}}
            | ({"remote_host": "https://ollama.example"} if "alias" in name else {})
        )

    return loopback(respond)


@pytest.mark.parametrize(
    ("gigabytes", "expected"),
    [
        ({"llama3.1:8b": 5, "gemma3:4b": 3, "qwen3:32b": 20, "qwen3:4b": 2.5}, "qwen3:4b"),
        ({"qwen3:0.6b": 0.5, "gemma3:4b": 3}, "gemma3:4b"),
        ({"qwen3:0.6b": 0.5, "qwen3:1.7b": 1.4}, "qwen3:1.7b"),
        ({"qwen3-embedding:4b": 2.5, "qwen3:480b-cloud": 0, "qwen3-alias": 0, "mistral:7b": 4}, "mistral:7b"),
    ],
)
async def test_auto_prefers_a_local_chat_model_in_ollama(gigabytes, expected, hub, settings, monkeypatch):
    with ollama_with(gigabytes) as address:
        monkeypatch.setenv("OLLAMA_HOST", address.removeprefix("http://"))
        async with get_llm("auto", settings) as choice:
            assert (choice.spec, choice.hosted, choice.llm.context_tokens) == (f"ollama:{expected}", False, 1024)
    assert hub.requests == []


async def test_a_cloud_model_chosen_by_name_is_marked_as_hosted(settings, monkeypatch):
    with ollama_with({}) as address:
        monkeypatch.setenv("OLLAMA_HOST", address)
        async with get_llm("ollama:qwen3-alias", settings) as choice:
            assert choice.hosted


async def test_auto_takes_the_first_model_that_the_hub_serves_and_then_needs_no_hub(hub, settings):
    hub.repos[HUB_MODELS[1]] = tiny_llama()
    async with get_llm("auto", settings) as choice:
        assert choice.spec == f"local:{HUB_MODELS[1]}"
        assert "Ollama is not answering" in choice.reason
    assert f"/api/models/{HUB_MODELS[0]}" in hub.requests

    hub.requests.clear()
    async with get_llm("auto", settings) as choice:
        assert choice.spec == f"local:{HUB_MODELS[1]}"
        assert "already downloaded" in choice.reason
    assert hub.requests == []


async def test_auto_says_why_it_has_no_model(hub, settings, monkeypatch, closed_port):
    monkeypatch.setenv("HF_ENDPOINT", closed_port)
    async with get_llm("auto", settings) as choice:
        assert (choice.spec, choice.llm) == ("none", None)
        assert "hub is out of reach" in choice.reason


@pytest.mark.parametrize("spec", ["", "gpt-5", "qwen3:4b", "ollama:", "local"])
async def test_an_unknown_spec_lists_the_forms(spec, settings):
    with pytest.raises(ModelUnavailable, match=r"does not name a model.*ollama:NAME"):
        async with get_llm(spec, settings):
            pass


def test_no_model_imports_no_model_library():
    script = """
import asyncio, sys
from datamind.config import LLMSettings
from datamind.llm import get_llm
async def main():
    async with get_llm("none", LLMSettings()) as choice:
        print(choice.llm, {"langchain_core", "gguf", "huggingface_hub", "httpx", "xllamacpp"} & set(sys.modules))
asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "None set()\n"
