"""One request through any LangChain chat model.

`with_structured_output` is not used: it repairs cut-off JSON and returns it as valid.
"""

import json
import re
from difflib import get_close_matches
from typing import Any

from langchain_core.language_models import BaseChatModel

from datamind.llm.providers.service import Service
from datamind.llm.transport import Reply, Request

# Hidden reasoning counts against a request's limit, so callers' limits for the visible reply need room on top.
REASONING_TOKENS = 2048
# The SDKs refuse to start without a key, which a server of the user's own may not need.
NO_KEY = "unused"

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_OBJECT = re.compile(r"\{.*\}", re.DOTALL)
_STOP_FIELDS = ("finish_reason", "done_reason", "stop_reason")
_CUT_OFF = {"length", "max_tokens", "model_context_window_exceeded"}


async def ask(
    chat: BaseChatModel, service: Service, request: Request, options: dict[str, Any], *, constrained: bool = True
) -> Reply:
    """A model whose decoding cannot be constrained is shown the schema instead."""
    messages = request.turns
    if request.schema and not constrained:
        role, text = messages.pop()
        schema = json.dumps(request.schema, ensure_ascii=False, separators=(",", ":"))
        messages.append((role, f"{text}\n\nReply with only a JSON object that fits this schema: {schema}"))
    try:
        message = await chat.ainvoke(messages, **options)
    except Exception as error:
        # The original may quote the key.
        raise service.explain(error) from None

    text = _THOUGHTS.sub("", message.text)
    if request.schema and not constrained and (unfenced := _OBJECT.search(text)):
        text = unfenced[0]
    usage: dict[str, Any] = dict(message.usage_metadata or {})
    return Reply(
        text=text,
        prompt_tokens=usage.get("input_tokens", 0),
        completion_tokens=usage.get("output_tokens", 0),
        cached_tokens=usage.get("input_token_details", {}).get("cache_read") or 0,
        cut_off=any(str(message.response_metadata.get(name)).lower() in _CUT_OFF for name in _STOP_FIELDS),
    )


async def check_listed(service: Service, route: str) -> None:
    """Look for the model in an OpenAI-style list. A server or a key that gives no list is trusted."""
    response = await service.look_up(route, service.bearer)
    try:
        names = [str(model["id"]) for model in response.json()["data"]]
    except (ValueError, KeyError, TypeError):
        return
    if names and not {service.model, f"{service.model}:latest", f"models/{service.model}"} & set(names):
        raise service.unknown_model(get_close_matches(service.model, names, n=5, cutoff=0))
