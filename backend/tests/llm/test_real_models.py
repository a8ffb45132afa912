from typing import Literal

import pytest
from pydantic import BaseModel, Field

from datamind.config import LLMSettings
from datamind.errors import BadReply, ModelUnavailable
from datamind.llm import Exchange, ToolReply, ToolRequest, ToolSpec, get_llm
from datamind.llm.budget import estimate_tokens
from datamind.prompts import Message, Prompt
from tests.ollama_server import ollama_server, small_model_file

pytestmark = pytest.mark.real_model

CAPITAL = Prompt("capital", (Message("user", "What is the capital of France?"),))


class City(BaseModel):
    kind: Literal["city"]
    name: Literal["Berlin", "Paris", "Madrid"]
    columns: list[Literal['größe "net"', "体重"]] = Field(min_length=1, max_length=1)


@pytest.fixture(scope="module")
async def llm():
    async with get_llm(f"local:{small_model_file()}", LLMSettings(threads=1)) as choice:
        yield choice.llm


async def test_the_converted_model_knows_things_and_writes_compact_json(llm, calls):
    city = await llm.structured(CAPITAL, City, max_tokens=60, record=calls)
    assert city.name == "Paris"
    assert calls[0].reply == city.model_dump_json()


async def streams_and_takes_an_exchange(llm, calls):
    """SmolLM2 calls no tools, but a real server reads the request."""
    pieces = []
    with pytest.raises(BadReply, match="cut off"):
        await llm.text(CAPITAL, max_tokens=4, record=calls, on_token=pieces.append)
    assert "".join(pieces) == calls[-1].reply
    assert calls[-1].completion_tokens == len(pieces) == 4

    assert not llm.calls_tools
    tools = [ToolSpec("atlas", "Look a city up.", City.model_json_schema())]
    exchange = Exchange(ToolReply("", (ToolRequest("1", "atlas", {"name": "Paris"}),)), ["Paris is the capital."])
    with pytest.raises(BadReply, match="cut off"):
        await llm.with_tools(CAPITAL, tools, [exchange], max_tokens=1, record=calls, may_call=False)
    assert calls[-1].prompt_tokens > calls[-2].prompt_tokens


async def test_a_reply_is_streamed_and_one_at_the_limit_is_a_failure(llm, calls):
    await streams_and_takes_an_exchange(llm, calls)


async def test_prompts_that_take_turns_each_stay_cached(llm, calls):
    class Done(BaseModel):
        done: bool

    table = "The table has one row a penguin, with its species, island and mass. " * 4
    for question in ("first", "second"):
        for task in ("Propose questions", "Fill in a plan", "Write a script", "Word a finding"):
            turns = Message("system", table + f"{task} for this table. " * 6), Message("user", question)
            await llm.structured(Prompt(task, turns), Done, max_tokens=20, record=calls)
    assert all(call.prompt_tokens - call.cached_tokens < 10 for call in calls[4:])


@pytest.mark.parametrize(
    "text",
    [
        "Compare the body mass of each species, and say whether the difference is large enough to matter.",
        "bill_length_mm: float, 32.1 to 59.6, mean 43.92\n2024-01-05,-0.0031,NA",
        "df.groupby('island')['body_mass_g'].agg(['mean', 'std'])\n    print(f'{x:.2f}')",
        "体重 Größe вес 🐧",
    ],
)
async def test_the_budget_errs_high(llm, text, calls):
    prompt = Prompt("size", (Message("system", "Be brief."), Message("user", f"{text}\n" * 5)))
    with pytest.raises(BadReply):
        await llm.structured(prompt, City, max_tokens=1, record=calls)
    assert calls[0].prompt_tokens <= estimate_tokens(prompt) <= 2 * calls[0].prompt_tokens


async def test_a_real_ollama(calls):
    with ollama_server() as (address, name):
        settings = LLMSettings(api_base=address, context_tokens=2048, threads=1)
        async with get_llm("auto", settings) as choice:
            assert choice.spec == f"ollama:{name}:latest"
            assert (await choice.llm.structured(CAPITAL, City, max_tokens=100, record=calls)).name == "Paris"
            with pytest.raises(BadReply, match="cut off"):
                await choice.llm.structured(CAPITAL, City, max_tokens=3, record=calls)
            await streams_and_takes_an_exchange(choice.llm, calls)
        with pytest.raises(ModelUnavailable, match="ollama pull nonesuch"):
            async with get_llm("ollama:nonesuch", settings):
                pass
