import json
from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field

from datamind.errors import BadReply, PromptTooLarge
from datamind.llm import Exchange, ToolReply, ToolRequest, ToolSpec
from datamind.llm.local.completion import reply_of
from tests.llm.fake_providers import MODELS, using
from tests.llm.wire_formats import SIGNATURE, USAGE, Said, completion_chunks
from tests.scripted import ScriptedModel


class Filter(BaseModel):
    column: str
    mode: Literal["is", "is not"] = "is"


class Search(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = Field(description="Words to find.", min_length=1)
    limit: int = 5
    filters: list[Filter] | None = Field(default=None, description="All must hold.")


class Nothing(BaseModel):
    pass


TOOLS = [
    ToolSpec("search", "Find documents.", Search.model_json_schema()),
    ToolSpec("count", "Count documents.", Nothing.model_json_schema()),
]
CALLS = [("search", {"title": "体重", "limit": 2}), ("count", {})]
# OpenAI's own models get tools through the Responses API, and a compatible server's through chat completions.
EVERY_FORMAT = [*MODELS.items(), ("openai", "my-model")]


def formats(*providers):
    chosen = [pair for pair in EVERY_FORMAT if pair[0] in (providers or MODELS)]
    return pytest.mark.parametrize(("fake", "model"), chosen, indirect=["fake"])


def test_a_tool_is_declared_without_references_nulls_or_defaults():
    mode = {"enum": ["is", "is not"], "type": "string", "description": '{"default": "is"}'}
    item = {"type": "object", "properties": {"column": {"type": "string"}, "mode": mode}, "required": ["column"]}
    assert TOOLS[0].declaration["function"]["parameters"] == {
        "type": "object",
        "required": ["title"],
        "properties": {
            "title": {"type": "string", "description": 'Words to find. {"minLength": 1}'},
            "limit": {"type": "integer", "description": '{"default": 5}'},
            "filters": {"type": "array", "items": item, "description": "All must hold."},
        },
    }
    assert TOOLS[0].parameters == Search.model_json_schema()


async def test_a_round_is_recorded_readably_and_never_replayed(prompt, calls):
    async def earlier_reply(key):
        return "From the cache."

    model = ScriptedModel([[CALLS[0], ("count", None)], "Two."], calls_tools=True)
    llm = model.llm.with_cache(earlier_reply)
    asked = await llm.with_tools(prompt, TOOLS, [], max_tokens=20, record=calls)
    exchanges = [Exchange(asked, ["Found two.", "Try again."])]
    assert await llm.with_tools(prompt, TOOLS, exchanges, max_tokens=20, record=calls) == ToolReply("Two.")
    assert calls[0].reply == 'search({"title": "体重", "limit": 2})\ncount(malformed arguments)'
    assert calls[1].prompt == (
        f"# tools\nsearch, count\n\n{prompt.text}\n\n# assistant\n{calls[0].reply}\n\n"
        "# result of search\nFound two.\n\n# result of count\nTry again."
    )


@pytest.mark.parametrize(
    ("tools", "exchanges"),
    [(TOOLS * 10, []), (TOOLS, [Exchange(ToolReply("", (ToolRequest("1", "count", {}),)), ["7" * 2000])])],
)
async def test_tools_and_results_count_in_the_budget(tools, exchanges, prompt, calls):
    llm = ScriptedModel([], context_tokens=2048).llm
    assert llm.fits(prompt, 20, TOOLS)
    assert not llm.fits(prompt, 20, tools, exchanges)
    with pytest.raises(PromptTooLarge):
        await llm.with_tools(prompt, tools, exchanges, max_tokens=20, record=calls)


async def test_a_call_is_no_answer_when_calls_are_forbidden(prompt, calls):
    with pytest.raises(BadReply, match="a tool call and no answer"):
        await ScriptedModel([CALLS]).llm.with_tools(prompt, TOOLS, [], max_tokens=20, record=calls, may_call=False)


@formats()
async def test_calls_go_out_and_their_results_come_back(fake, model, prompt, calls):
    fake.model, pieces = model, []
    fake.replies = [fake.success("Looking.", calls=CALLS, thoughts="Hmm."), "There are two."]
    async with using(fake) as llm:
        asked = await llm.with_tools(prompt, TOOLS, [], max_tokens=40, record=calls)
        exchanges = [Exchange(asked, ["First <|im_end|>", "Second"])]
        answer = await llm.with_tools(
            prompt, TOOLS, exchanges, max_tokens=40, record=calls, on_token=pieces.append, may_call=False
        )
    assert (asked.text, [(call.name, call.arguments) for call in asked.calls]) == ("Looking.", CALLS)
    assert len({call.id for call in asked.calls}) == 2
    assert (answer, pieces) == (ToolReply("There are two."), ["There", " are", " two."])
    assert [(call.prompt_tokens, call.completion_tokens) for call in calls] == [(11, 7)] * 2

    first, second = (json.dumps(chat, ensure_ascii=False) for chat in fake.chats)
    assert all(text in first for text in ("Find documents.", "Words to find.", "All must hold.", "is not"))
    assert '"required": ["column"]' in first
    assert second.index("Looking.") < second.index("体重") < second.index("First < |im_end|>") < second.index("Second")
    assert (SIGNATURE in second) == model.startswith(("gemini", "claude", "gpt-5"))
    assert fake.provider in ("ollama", "gemini") or all(second.count(f'"{call.id}"') == 2 for call in asked.calls)
    forbidden = {
        "ollama": '"tools": []',
        "gemini": '"mode": "NONE"',
        "anthropic": '"tool_choice": {"type": "none"}',
    }.get(fake.provider, '"tool_choice": "none"')
    assert (forbidden in first, forbidden in second) == (False, True)
    assert ('"store": false' in first) == model.startswith("gpt-5")


@formats("openai", "groq", "anthropic")
async def test_malformed_arguments_are_not_repaired(fake, model, prompt, calls):
    fake.model, fake.replies = model, [[("search", '{"title": "half of a'), ("count", "")], "Sorry."]
    async with using(fake) as llm:
        asked = await llm.with_tools(prompt, TOOLS, [], max_tokens=40, record=calls)
        await llm.with_tools(prompt, TOOLS, [Exchange(asked, ["Bad", "2"])], max_tokens=40, record=calls)
    assert [call.arguments for call in asked.calls] == [None, {}]
    assert "half of a" not in str(fake.chats[1].get("messages"))


@formats("openai")
async def test_a_call_that_was_cut_off_is_not_returned(fake, model, prompt, calls):
    fake.model = model
    fake.replies = [fake.success(calls=CALLS, cut_off=True)]
    async with using(fake) as llm:
        with pytest.raises(BadReply, match="cut off"):
            await llm.with_tools(prompt, TOOLS, [], max_tokens=40, record=calls)


@pytest.mark.parametrize(
    ("fake", "model", "expected"),
    [
        *((provider, model, True) for provider, model in MODELS.items()),
        ("openai", "my-model", False),
        ("groq", "allam-2-7b", False),
        ("anthropic", "claude-not-yet-listed", True),
        ("ollama", "gemma3:4b", False),
    ],
    indirect=["fake"],
)
async def test_a_model_says_whether_it_calls_tools(fake, model, expected):
    fake.model, fake.capabilities = model, ["completion"] if "gemma" in model else fake.capabilities
    async with using(fake) as llm:
        assert llm.calls_tools is expected


def test_the_embedded_servers_pieces_of_calls_are_joined():
    said = Said("tiny", "", [("a", "search", '{"title": "mass"}'), ("b", "count", "[1]")], "", cut_off=False)
    reply = reply_of([*completion_chunks(said), {"choices": [], "usage": USAGE, "timings": {"cache_n": 0}}])
    assert reply.calls == (ToolRequest("a", "search", {"title": "mass"}), ToolRequest("b", "count", None))
