"""Stand-ins that speak each provider's wire format."""

import itertools
import json
import threading
from contextlib import asynccontextmanager

import pytest

from datamind.config import LLMSettings
from datamind.llm import get_llm
from tests.llm.loopback import Answer
from tests.llm.wire_formats import DONE, FORMATS, Said

KEY = "sk-the-right-key"
MODELS = {
    "ollama": "qwen3:4b",
    "groq": "openai/gpt-oss-20b",
    "openai": "gpt-5.4-mini",
    "gemini": "gemini-3.8-flash",
    "anthropic": "claude-sonnet-5-6",
}
HANG = object()


class FakeProvider:
    """Answers chat requests from `replies`, in order. Every successful reply reports 11 tokens in and 7 out.

    A reply is a text, a list of (name, arguments) tool calls, or what `success` or `error` returns.
    """

    def __init__(self, provider):
        self.provider = provider
        self.model = MODELS[provider]
        self.key = KEY
        self.replies = []
        self.chats = []
        self.capabilities = ["completion", "tools"]
        self._ids = map("call_{}".format, itertools.count(1))
        self.released = threading.Event()

    def __call__(self, seen):
        key = seen.headers.get("x-api-key") or seen.headers.get("x-goog-api-key") or seen.headers.get("authorization")
        if self.key and (key or "").removeprefix("Bearer ") != self.key:
            if self.provider == "gemini":
                return self.error(400, "API key not valid. Please pass a valid API key.")
            return self.error(401, f"Incorrect API key provided: {key}")
        if seen.path.endswith("/models"):
            return Answer({"data": [{"id": self.model}]})
        if seen.method == "GET" or seen.path == "/api/show":
            name = seen.body["model"] if seen.body else seen.path.rpartition("/")[2]
            described = Answer({"name": name, "capabilities": self.capabilities})
            return described if name == self.model else self.error(404, f"model: {name}")
        self.chats.append(seen.body)
        reply = self.replies.pop(0)
        if reply is HANG:
            self.released.wait()
            return self.error(500, "too late")
        if isinstance(reply, list):
            return self.success(calls=reply)
        return self.success(reply) if isinstance(reply, str) else reply

    def error(self, status, message, headers=None):
        kinds = {"type": "not_found_error", "status": "NOT_FOUND"} if status == 404 else {"status": "FAILED"}
        detail = message if self.provider == "ollama" else {"code": status, "message": message, **kinds}
        return Answer({"error": detail}, status, headers or {})

    def success(self, text="", cut_off=False, *, calls=(), thoughts="", deliver=iter):
        """A reply in the form that its request will ask for. `calls` are (name, arguments), the latter a dict or text.

        `deliver` takes a stream's events and yields those to send, so it can hold one back or break off.
        """
        calls = [
            (next(self._ids), name, given if isinstance(given, str) else json.dumps(given, ensure_ascii=False))
            for name, given in calls
        ]
        said = Said(self.model, text, calls, thoughts, cut_off)

        def answer(seen):
            whole, stream = FORMATS["responses" if seen.path.endswith("/responses") else self.provider]
            if not (seen.body.get("stream") or seen.path.endswith(":streamGenerateContent")):
                return Answer(whole(said))
            kind = "application/x-ndjson" if self.provider == "ollama" else "text/event-stream"
            return Answer((self._frame(event) for event in deliver(stream(said))), headers={"Content-Type": kind})

        return answer

    def _frame(self, event):
        if self.provider == "ollama":
            return f"{json.dumps(event)}\n".encode()
        name = f"event: {event['type']}\n" if "type" in event else ""
        return f"{name}data: {event if event == DONE else json.dumps(event)}\n\n".encode()


def only(*providers):
    return pytest.mark.parametrize("fake", providers, indirect=True)


@asynccontextmanager
async def using(fake, model=None, **changes):
    settings = LLMSettings(**{"api_base": fake.address, "api_key": KEY} | changes)
    async with get_llm(f"{fake.provider}:{model or fake.model}", settings) as choice:
        yield choice.llm
