"""A model whose replies the test writes. Everything above the transport is the real thing."""

import asyncio
import json
import re

from datamind.config import LLMSettings
from datamind.llm import LLM, ToolRequest
from datamind.llm.budget import estimate_tokens
from datamind.llm.transport import Reply, Transport


class ScriptedModel:
    """`replies` is a list, used in order, or a dict from a prompt's name to a list or a function of the Prompt.

    A reply is a str, a dict (sent as JSON), a list of `(name, arguments)` tuples (native tool calls), a transport
    `Reply`, or an exception to raise. `requests` keeps each Prompt, and `sent` each whole Request.
    Other keyword arguments are LLMSettings.
    """

    def __init__(self, replies, *, calls_tools=False, **settings):
        if isinstance(replies, dict):
            self._replies = {name: source if callable(source) else list(source) for name, source in replies.items()}
        else:
            self._replies = list(replies)
        self.requests, self.sent = [], []
        settings = LLMSettings(**settings)
        transport = Transport(self._send, settings.context_tokens, calls_tools=calls_tools)
        self.llm = LLM("scripted:model", transport, settings)

    async def _send(self, request):
        reply = self._next(request)
        if request.on_token:
            for word in re.findall(r"\s*\S+", reply.text):
                request.on_token(word)
                await asyncio.sleep(0)
        return reply

    def _next(self, request):
        prompt = request.prompt
        self.sent.append(request)
        self.requests.append(prompt)
        source = self._replies.get(prompt.name) if isinstance(self._replies, dict) else self._replies
        assert source, f"The script has no reply left for the {prompt.name!r} prompt."
        reply = source(prompt) if callable(source) else source.pop(0)
        if isinstance(reply, BaseException):
            raise reply
        if isinstance(reply, Reply):
            return reply
        size = estimate_tokens(prompt, request.tools, request.exchanges)
        if isinstance(reply, list) and reply and isinstance(reply[0], tuple):
            calls = tuple(ToolRequest(f"call-{len(self.sent)}-{at}", *call) for at, call in enumerate(reply))
            return Reply("", prompt_tokens=size, completion_tokens=len(calls), calls=calls)
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return Reply(text, prompt_tokens=size, completion_tokens=len(text.split()))
