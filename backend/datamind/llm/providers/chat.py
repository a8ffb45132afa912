"""One request through any LangChain chat model.

`with_structured_output` is not used: it repairs cut-off JSON and returns it as valid.
"""

import json
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from difflib import get_close_matches
from typing import Any, cast

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import Runnable

from datamind.llm.providers.messages import calls_in, messages_of
from datamind.llm.providers.service import Service
from datamind.llm.stream import OnToken
from datamind.llm.transport import Reply, Request

# Hidden reasoning counts against a request's limit, so callers' limits for the visible reply need room on top.
REASONING_TOKENS = 2048
# The SDKs refuse to start without a key, which a server of the user's own may not need.
NO_KEY = "unused"

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_OBJECT = re.compile(r"\{.*\}", re.DOTALL)
_STOP_FIELDS = ("finish_reason", "normalized_finish_reason", "done_reason", "stop_reason")
_CUT_OFF = re.compile("length|max_tokens|model_context_window_exceeded", re.IGNORECASE)

Model = Runnable[LanguageModelInput, AIMessage]


async def ask(
    chat: BaseChatModel,
    service: Service,
    request: Request,
    options: dict[str, Any],
    *,
    constrained: bool = True,
    no_calls: Any = "none",
) -> Reply:
    """A model whose decoding cannot be constrained is shown the schema instead.

    `no_calls` is the provider's tool choice that forces a text answer.
    """
    turns = request.turns
    if request.schema and not constrained:
        role, text = turns.pop()
        schema = json.dumps(request.schema, ensure_ascii=False, separators=(",", ":"))
        turns.append((role, f"{text}\n\nReply with only a JSON object that fits this schema: {schema}"))
    rounds = [message for exchange in request.rounds for message in messages_of(exchange)]
    messages: LanguageModelInput = [*turns, *rounds]
    model: Model = chat
    if request.tools:
        offered = [tool.declaration for tool in request.tools]
        model = chat.bind_tools(offered, tool_choice=None if request.may_call else no_calls)
    if request.tools or request.on_token:
        message = await _gather(_chunks(model.bind(**options), messages, service), request.on_token, service)
    else:
        with service.explaining():
            message = await model.ainvoke(messages, **options)

    text = _THOUGHTS.sub("", message.text)
    if request.schema and not constrained and (unfenced := _OBJECT.search(text)):
        text = unfenced[0]
    usage: dict[str, Any] = dict(message.usage_metadata or {})
    return Reply(
        text=text,
        prompt_tokens=usage.get("input_tokens", 0),
        completion_tokens=usage.get("output_tokens", 0),
        cached_tokens=usage.get("input_token_details", {}).get("cache_read") or 0,
        cut_off=bool(_CUT_OFF.search(_stop_reason(message))),
        calls=calls_in(message),
        original=message,
    )


async def _chunks(model: Model, messages: LanguageModelInput, service: Service) -> AsyncGenerator[AIMessageChunk]:
    """Apart from `_gather`, so that a failure of the caller's `on_token` is not blamed on the provider."""
    with service.explaining():
        async for chunk in model.astream(messages):
            yield cast(AIMessageChunk, chunk)


async def _gather(stream: AsyncGenerator[AIMessageChunk], on_token: OnToken | None, service: Service) -> AIMessage:
    chunks = []
    async with aclosing(stream):
        async for chunk in stream:
            chunks.append(chunk)
            if on_token:
                on_token(chunk.text)
    if not any(map(_stop_reason, chunks)):
        raise service.broke_off()
    return add_ai_message_chunks(*chunks)


def _stop_reason(message: AIMessage) -> str:
    return "".join(str(message.response_metadata.get(name) or "") for name in _STOP_FIELDS)


async def check_listed(service: Service, route: str) -> None:
    """Look for the model in an OpenAI-style list. A server or a key that gives no list is trusted."""
    response = await service.look_up(route, service.bearer)
    try:
        names = [str(model["id"]) for model in response.json()["data"]]
    except (ValueError, KeyError, TypeError):
        return
    if names and not {service.model, f"{service.model}:latest", f"models/{service.model}"} & set(names):
        raise service.unknown_model(get_close_matches(service.model, names, n=5, cutoff=0))
