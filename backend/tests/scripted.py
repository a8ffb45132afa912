"""A model whose replies the test writes. Everything above the transport is the real thing."""

import json

from datamind.config import LLMSettings
from datamind.llm import LLM
from datamind.llm.budget import estimate_tokens
from datamind.llm.transport import Reply, Transport


class ScriptedModel:
    """`replies` is a list, used in order, or a dict from a prompt's name to a list or a function of the Prompt.

    A reply is a str, a dict (sent as JSON), a transport `Reply`, or an exception to raise.
    Keyword arguments are LLMSettings.
    """

    def __init__(self, replies, **settings):
        if isinstance(replies, dict):
            self._replies = {name: source if callable(source) else list(source) for name, source in replies.items()}
        else:
            self._replies = list(replies)
        self.requests = []
        settings = LLMSettings(**settings)
        self.llm = LLM("scripted:model", Transport(self._send, settings.context_tokens), settings)

    async def _send(self, request):
        prompt = request.prompt
        self.requests.append(prompt)
        source = self._replies.get(prompt.name) if isinstance(self._replies, dict) else self._replies
        assert source, f"The script has no reply left for the {prompt.name!r} prompt."
        reply = source(prompt) if callable(source) else source.pop(0)
        if isinstance(reply, BaseException):
            raise reply
        if isinstance(reply, Reply):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        return Reply(text, prompt_tokens=estimate_tokens(prompt), completion_tokens=len(text.split()))
