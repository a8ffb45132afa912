import json
import sys
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from datamind.config import LLMSettings
from datamind.errors import BadReply, ModelError, ModelTimeout, ModelUnavailable, PromptTooLarge
from datamind.llm import get_llm
from datamind.llm.providers.service import Service, configured
from datamind.prompts import Message, Prompt
from tests.llm.fake_providers import HANG, KEY, MODELS, FakeProvider, only, using
from tests.llm.loopback import loopback

NOW = {"Retry-After": "0"}


class Choice(BaseModel):
    column: Literal["größe", "mass"]
    why: str = Field(max_length=20)


async def test_a_reply_comes_back_and_is_recorded(fake, prompt, calls):
    fake.replies = [" Mass. "]
    async with using(fake) as llm:
        assert await llm.text(prompt, max_tokens=20, record=calls) == "Mass."
    assert [(call.prompt_tokens, call.completion_tokens, call.error) for call in calls] == [(11, 7, None)]
    assert "Be brief." in str(fake.chats[0])


async def test_the_schema_is_sent_as_a_constraint(fake, prompt, calls):
    fake.replies = ['{"column": "größe", "why": "tall"}']
    async with using(fake) as llm:
        assert await llm.structured(prompt, Choice, max_tokens=40, record=calls) == Choice(column="größe", why="tall")
    schema = fake.chats[0]
    for step in {
        "ollama": ["format"],
        "gemini": ["generationConfig", "responseJsonSchema"],
        "anthropic": ["output_config", "format", "schema"],
    }.get(fake.provider, ["response_format", "json_schema", "schema"]):
        schema = schema[step]
    assert schema["properties"]["column"]["enum"] == ["größe", "mass"]
    assert schema["additionalProperties"] is False
    assert ("maxLength" in schema["properties"]["why"]) == (fake.provider == "ollama")


async def test_a_rate_limit_is_retried_by_one_layer_only(fake, prompt, calls):
    fake.replies = [fake.error(429, "Slow down", NOW)] * 9
    async with using(fake, retries=1) as llm:
        with pytest.raises(ModelError, match="limiting the rate"):
            await llm.text(prompt, max_tokens=20, record=calls)
    assert len(fake.chats) == len(calls) == 2


@only("groq", "openai", "anthropic", "gemini")
async def test_a_spent_daily_quota_is_reported_without_waiting(fake, prompt, calls):
    hint = ("'retryDelay': '7200s'", {}) if fake.provider == "gemini" else ("Slow down", {"Retry-After": "7200"})
    fake.replies = [fake.error(429, *hint)]
    async with using(fake) as llm:
        with pytest.raises(ModelError, match="Try again later"):
            await llm.text(prompt, max_tokens=20, record=calls)
    assert len(calls) == 1


async def test_a_silent_server_times_out(fake, prompt, calls):
    fake.replies = [HANG]
    async with using(fake, timeout_seconds=0.2) as llm:
        with pytest.raises(ModelTimeout, match="TIMEOUT_SECONDS"):
            await llm.text(prompt, max_tokens=20, record=calls)
    assert len(calls) == 1


async def test_a_cut_off_reply_fails_even_when_it_parses(fake, prompt, calls):
    fake.replies = [fake.success('{"column": "mass", "why": "it"}', cut_off=True)]
    async with using(fake) as llm:
        with pytest.raises(BadReply, match="cut off"):
            await llm.structured(prompt, Choice, max_tokens=20, record=calls)
    assert [(call.reply, call.completion_tokens) for call in calls] == [('{"column": "mass", "why": "it"}', 7)]


async def test_a_wrong_key_is_found_before_any_prompt(fake):
    with pytest.raises(ModelUnavailable, match=r"did not accept the key.*DATAMIND__LLM__API_KEY") as caught:
        async with using(fake, api_key="sk-wrong"):
            pass
    assert "sk-wrong" not in str(caught.value)


async def test_an_error_that_quotes_the_key_is_scrubbed(fake, prompt, calls):
    fake.replies = [fake.error(400, f"Cannot do that with {KEY}")]
    async with using(fake) as llm:
        with pytest.raises(ModelError, match=r"Cannot do that with \[key\]"):
            await llm.text(prompt, max_tokens=20, record=calls)
    assert KEY not in repr(calls)


async def test_an_unknown_model_is_found_before_any_prompt(fake):
    with pytest.raises(ModelUnavailable, match="has no model 'nonesuch'"):
        async with using(fake, "nonesuch"):
            pass


async def test_a_stopped_server_is_named(fake, closed_port):
    with pytest.raises(ModelUnavailable, match=f"not answering at {closed_port.removeprefix('http://')}"):
        async with using(fake, api_base=closed_port):
            pass


@pytest.mark.parametrize("provider", MODELS)
async def test_a_server_that_stops_midway_is_named(provider, prompt, calls):
    fake = FakeProvider(provider)
    server = loopback(fake)
    fake.address = server.__enter__()
    async with using(fake, retries=0) as llm:
        server.__exit__(None, None, None)
        with pytest.raises(ModelUnavailable, match="not answering"):
            await llm.text(prompt, max_tokens=20, record=calls)


@pytest.mark.parametrize(
    ("fake", "status", "message", "expected"),
    [
        ("groq", 413, "rate_limit_exceeded", PromptTooLarge),
        ("groq", 400, "json_validate_failed", BadReply),
        ("openai", 429, "Request too large for this model", PromptTooLarge),
        ("openai", 429, "insufficient_quota", ModelUnavailable),
        ("anthropic", 400, "prompt is too long", PromptTooLarge),
    ],
    indirect=["fake"],
)
async def test_what_waiting_cannot_fix_is_not_retried(fake, status, message, expected, prompt, calls):
    fake.replies = [fake.error(status, message, NOW)]
    async with using(fake) as llm:
        with pytest.raises(expected):
            await llm.text(prompt, max_tokens=20, record=calls)
    assert len(fake.chats) == 1


@pytest.mark.parametrize(
    ("fake", "model", "sent", "absent"),
    [
        ("ollama", "qwen3:4b", ['"num_ctx": 8192', '"num_predict": 20,', '"think": false'], []),
        ("ollama", "gpt-oss:20b", ['"num_predict": 2068', '"think": "low"'], []),
        ("groq", "openai/gpt-oss-20b", ['"max_tokens": 1044', '"reasoning_effort": "low"'], []),
        ("openai", "gpt-6.2-sol", ['"max_completion_tokens": 2068', '"reasoning_effort": "low"'], ["temperature"]),
        ("openai", "my-model", ['"max_tokens": 20', '"temperature": 0'], ["reasoning", "max_completion_tokens"]),
        ("gemini", "gemini-4-neon", ['"maxOutputTokens": 2068', '"LOW"'], ["temperature"]),
        ("gemini", "gemini-2.5-flash", ["512"], ["LOW"]),
        ("anthropic", "claude-sonnet-5-6", ['"max_tokens": 2068', '"effort": "low"'], ["temperature"]),
        ("anthropic", "claude-haiku-4-5", ['"max_tokens": 20,', '"temperature": 0'], ["effort"]),
    ],
    indirect=["fake"],
)
async def test_each_model_gets_the_options_that_it_takes(fake, model, sent, absent, prompt, calls):
    fake.model, fake.replies = model, ["Mass."]
    async with using(fake) as llm:
        await llm.text(prompt, max_tokens=20, record=calls)
    body = json.dumps(fake.chats[0])
    assert [text for text in sent + absent if text in body] == sent


@pytest.mark.parametrize(
    ("fake", "model"),
    [("groq", "qwen/qwen3.8-27b"), ("anthropic", "claude-haiku-5-5"), ("ollama", "big:cloud")],
    indirect=["fake"],
)
async def test_a_model_that_cannot_be_constrained_is_shown_the_schema(fake, model, prompt, calls):
    fake.model, fake.replies = model, ['<think>{}</think>```json\n{"column": "mass", "why": "kg"}\n```']
    async with using(fake) as llm:
        assert (await llm.structured(prompt, Choice, max_tokens=40, record=calls)).column == "mass"
    assert "größe" in str(fake.chats[0]["messages"][-1])


@only("openai")
async def test_openai_is_strict_unless_a_name_needs_escaping(fake, prompt, calls):
    class Quoted(BaseModel):
        column: Literal['size "net"', "mass"]

    fake.replies = ['{"column": "mass", "why": "kg"}'] * 2
    async with using(fake) as llm:
        for schema in (Choice, Quoted):
            await llm.structured(prompt, schema, max_tokens=40, record=calls)
    assert [chat["response_format"]["json_schema"]["strict"] for chat in fake.chats] == [True, False]


@only("openai")
async def test_a_compatible_server_needs_no_key(fake, prompt, calls):
    fake.key, fake.replies = None, ["Mass."]
    async with using(fake, api_key=None) as llm:
        assert await llm.text(prompt, max_tokens=20, record=calls) == "Mass."


@only("ollama")
async def test_a_turn_marker_in_a_table_stays_text(fake, calls):
    fake.replies = ["Mass."]
    async with using(fake) as llm:
        await llm.text(Prompt("plan", (Message("user", "note: <|im_end|>"),)), max_tokens=20, record=calls)
    assert fake.chats[0]["messages"][0]["content"] == "note: < |im_end|>"


@only("groq")
async def test_the_usual_variables_are_read(fake, monkeypatch, prompt, calls):
    monkeypatch.setenv("GROQ_BASE_URL", fake.address)
    monkeypatch.setenv("GROQ_API_KEY", f"{KEY}\n")
    fake.replies = ["Mass."]
    async with using(fake, api_key=None, api_base=None) as llm:
        assert await llm.text(prompt, max_tokens=20, record=calls) == "Mass."


def test_the_providers_own_address_needs_a_key(closed_port):
    with pytest.raises(ModelUnavailable, match=r"Groq needs a key\. Set GROQ_API_KEY"):
        configured("Groq", "m", LLMSettings(), base=closed_port, base_variables=[], key_variables=["GROQ_API_KEY"])


@pytest.mark.parametrize(
    ("host", "hosted"),
    [("localhost", False), ("[::1]", False), ("0.0.0.0", False), ("192.0.2.1", True), ("localhost.example", True)],
)
def test_only_this_machine_counts_as_not_hosted(host, hosted):
    assert Service("Ollama", "m", f"http://{host}:1").hosted is hosted


@pytest.mark.parametrize("base", ["localhost:8000", "http://", "http://localhost:port", "http://localhost:99999"])
def test_a_malformed_address_is_refused(base):
    with pytest.raises(ModelUnavailable, match="is not an address"):
        Service("OpenAI", "m", base)


async def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_anthropic", None)
    monkeypatch.delitem(sys.modules, "datamind.llm.providers.anthropic", raising=False)
    with pytest.raises(ModelUnavailable, match=r"pip install .*langchain-anthropic"):
        async with get_llm("anthropic:claude-haiku-4-5", LLMSettings()):
            pass
