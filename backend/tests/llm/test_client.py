import asyncio
import json
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from datamind.config import LLMSettings
from datamind.errors import BadReply, ModelError, PromptTooLarge
from datamind.llm import LLM
from datamind.llm.schema import BOUNDS, describe_instead, reply_schema
from datamind.llm.transport import Reply, Transport, TryAgain
from datamind.prompts import Message, Prompt
from tests.scripted import ScriptedModel


class Count(BaseModel):
    method: Literal["count"]
    title: str = Field(default="", max_length=9)


class Mean(BaseModel):
    method: Literal["mean"]
    pattern: Literal['a "b"', "体重"]


class Plan(BaseModel):
    steps: list[Annotated[Count | Mean, Field(discriminator="method")]] = Field(max_length=2)
    also: Count | None = None


def test_a_schema_is_inlined_closed_and_in_order():
    schema = reply_schema(Plan)
    assert "$" not in json.dumps(schema)
    assert schema["required"] == list(schema["properties"]) == ["steps", "also"]
    assert schema["properties"]["steps"]["items"]["anyOf"][0] == {
        "type": "object",
        "properties": {"method": {"type": "string", "enum": ["count"]}, "title": {"type": "string", "maxLength": 9}},
        "required": ["method", "title"],
        "additionalProperties": False,
    }


def test_rejected_keywords_become_descriptions_and_fields_of_the_same_name_stay():
    steps = describe_instead(reply_schema(Plan), BOUNDS)["properties"]["steps"]
    assert "maxItems" not in steps
    assert steps["description"] == '{"maxItems": 2}'
    assert steps["items"]["anyOf"][1]["properties"]["pattern"]["enum"] == ['a "b"', "体重"]


@pytest.mark.parametrize("reply", ["", "Sure!", '{"method": "count"', {"method": "mean", "pattern": "c"}])
async def test_a_bad_reply_is_recorded_and_not_retried(reply, prompt, calls):
    model = ScriptedModel([reply, "never asked for"])
    with pytest.raises(BadReply) as caught:
        await model.llm.structured(prompt, Mean, max_tokens=20, record=calls)
    assert [(call.purpose, call.prompt, call.error) for call in calls] == [("wording", prompt.text, str(caught.value))]


async def test_a_prompt_past_the_budget_is_never_sent(calls):
    model = ScriptedModel(["fine"], context_tokens=2048)
    digits = Prompt("plan", (Message("user", "7" * 1900),))
    assert model.llm.fits(digits, 20)
    with pytest.raises(PromptTooLarge, match="2,048"):
        await model.llm.text(digits, max_tokens=400, record=calls)
    assert model.requests == calls == []


async def test_a_retry_waits_as_long_as_the_provider_asks(prompt, calls, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    model = ScriptedModel([TryAgain(ModelError("busy"), 90), TryAgain(ModelError("down")), "Mass."])
    assert await model.llm.text(prompt, max_tokens=20, record=calls) == "Mass."
    assert waits == [90, pytest.approx(4.5, abs=0.5)]
    assert [call.error for call in calls] == ["busy", "down", None]


async def test_concurrency_is_bounded(prompt, calls):
    running, peaks = [], []

    async def send(request):
        running.append(request)
        await asyncio.sleep(0.01)
        peaks.append(len(running))
        running.pop()
        return Reply("Mass.")

    llm = LLM("test:model", Transport(send, 4096), LLMSettings(concurrency=2))
    await asyncio.gather(*(llm.text(prompt, max_tokens=20, record=calls) for _ in range(6)))
    assert max(peaks) == 2


async def test_a_cancelled_request_is_recorded(prompt, calls):
    sent = asyncio.Event()

    async def send(request):
        sent.set()
        await asyncio.Future()

    llm = LLM("test:model", Transport(send, 4096), LLMSettings())
    task = asyncio.create_task(llm.text(prompt, max_tokens=20, record=calls))
    await sent.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert [call.error for call in calls] == ["CancelledError"]
