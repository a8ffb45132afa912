"""A request as llama.cpp's server takes it, and its streamed answer as a reply."""

import json
from collections import defaultdict
from typing import Any

from datamind.llm.schema import JsonSchema
from datamind.llm.tool_calls import Exchange, ToolRequest, read_call
from datamind.llm.transport import Reply, Request


def body_of(request: Request) -> dict[str, Any]:
    turns = [{"role": role, "content": text} for role, text in request.turns]
    body = {
        "messages": turns + [message for exchange in request.rounds for message in _messages(exchange)],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "seed": request.seed,
        "chat_template_kwargs": {"enable_thinking": False},
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.schema:
        body["grammar"] = _grammar(request.schema)
    # With `tool_choice`, the model would still see the tools, and a call would come back as text.
    if request.tools and request.may_call:
        body["tools"] = [tool.declaration for tool in request.tools]
    return body


def text_of(chunk: dict[str, Any]) -> str:
    return "".join(choice["delta"].get("content") or "" for choice in chunk["choices"])


def reply_of(chunks: list[dict[str, Any]]) -> Reply:
    choices = [choice for chunk in chunks for choice in chunk["choices"]]
    last = chunks[-1]
    return Reply(
        text="".join(map(text_of, chunks)),
        prompt_tokens=last["usage"]["prompt_tokens"],
        completion_tokens=last["usage"]["completion_tokens"],
        cached_tokens=last["timings"]["cache_n"],
        cut_off=choices[-1]["finish_reason"] == "length",
        calls=_calls([part for choice in choices for part in choice["delta"].get("tool_calls", ())]),
    )


def _grammar(schema: JsonSchema) -> str:
    """`response_format` would let the model spend tokens on indentation."""
    compact = schema | {"x-guidance": {"whitespace_flexible": False}}
    return f"%llguidance {{}}\nstart: %json {json.dumps(compact)}"


def _messages(exchange: Exchange) -> list[dict[str, Any]]:
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments or {}, ensure_ascii=False)},
        }
        for call in exchange.reply.calls
    ]
    results = [{"role": "tool", "tool_call_id": call.id, "content": result} for call, result in exchange.answered]
    return [{"role": "assistant", "content": exchange.reply.text, "tool_calls": calls}, *results]


def _calls(parts: list[dict[str, Any]]) -> tuple[ToolRequest, ...]:
    written: dict[int, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for part in parts:
        for name, piece in {"id": part.get("id", ""), **part.get("function", {})}.items():
            written[part["index"]][name] += piece
    return tuple(read_call(call["id"], call["name"], call["arguments"]) for call in written.values())
