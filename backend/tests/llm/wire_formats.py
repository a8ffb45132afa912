"""A reply as each provider writes it: whole, and as the events of a stream. Only streams carry calls and thoughts."""

import base64
import json
import re
from dataclasses import dataclass

DONE = "[DONE]"
SIGNATURE = base64.b64encode(b"signed-thought-").decode()


@dataclass
class Said:
    model: str
    text: str
    calls: list[tuple[str, str, str]]
    thoughts: str
    cut_off: bool

    @property
    def words(self):
        return re.findall(r"\s*\S+|\s+", self.text)

    def reason(self, stop, call, cut_off):
        return cut_off if self.cut_off else call if self.calls else stop


def halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def ollama_whole(said, text=None):
    message = {"role": "assistant", "content": said.text if text is None else text}
    end = {"done": True, "done_reason": said.reason("stop", "stop", "length"), "prompt_eval_count": 11, "eval_count": 7}
    return {"model": said.model, "message": message, **end}


def ollama_stream(said):
    parts = [{"thinking": said.thoughts}] if said.thoughts else []
    parts += [{"content": word} for word in said.words]
    for _, name, arguments in said.calls:
        parts.append({"tool_calls": [{"function": {"name": name, "arguments": json.loads(arguments)}}]})
    for part in parts:
        yield {"model": said.model, "message": {"role": "assistant", "content": ""} | part, "done": False}
    yield ollama_whole(said, "")


def gemini_whole(said, text=None):
    content = {"role": "model", "parts": [{"text": said.text if text is None else text}]}
    candidate = {"content": content, "finishReason": said.reason("STOP", "STOP", "MAX_TOKENS")}
    usage = {"promptTokenCount": 11, "candidatesTokenCount": 7, "totalTokenCount": 18}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": said.model}


def gemini_stream(said):
    parts = [{"text": said.thoughts, "thought": True}] if said.thoughts else []
    parts += [{"text": word} for word in said.words]
    for at, (_, name, arguments) in enumerate(said.calls):
        signed = {} if at else {"thoughtSignature": SIGNATURE}
        parts.append({"functionCall": {"name": name, "args": json.loads(arguments)}, **signed})
    so_far = {"usageMetadata": {"promptTokenCount": 11, "totalTokenCount": 11}, "modelVersion": said.model}
    for part in parts:
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}}], **so_far}
    yield gemini_whole(said, "")


def anthropic_whole(said):
    return (
        {"id": "1", "type": "message", "role": "assistant", "model": said.model}
        | {"content": [{"type": "text", "text": said.text}], "usage": {"input_tokens": 11, "output_tokens": 7}}
        | {"stop_reason": said.reason("end_turn", "tool_use", "max_tokens")}
    )


def anthropic_stream(said):
    blocks = []
    if said.thoughts:
        deltas = [("thinking_delta", "thinking", said.thoughts), ("signature_delta", "signature", SIGNATURE)]
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if said.text:
        blocks.append(({"type": "text", "text": ""}, [("text_delta", "text", word) for word in said.words]))
    for call_id, name, arguments in said.calls:
        deltas = [("input_json_delta", "partial_json", half) for half in halves(arguments)]
        blocks.append(({"type": "tool_use", "id": call_id, "name": name, "input": {}}, deltas))
    whole = anthropic_whole(said)
    opening = {"content": [], "stop_reason": None, "usage": {"input_tokens": 11, "output_tokens": 1}}
    yield {"type": "message_start", "message": whole | opening}
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for kind, field, piece in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: piece}}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": whole["stop_reason"]}, "usage": whole["usage"]}
    yield {"type": "message_stop"}


USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}


def openai_whole(said):
    message = {"role": "assistant", "content": said.text}
    choice = {"index": 0, "message": message, "finish_reason": said.reason("stop", "tool_calls", "length")}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": said.model,
        "choices": [choice],
        "usage": USAGE,
    }


def completion_chunks(said):
    deltas = [{"role": "assistant", "content": ""}, *([{"reasoning": said.thoughts}] if said.thoughts else [])]
    deltas += [{"content": word} for word in said.words]
    for index, (call_id, name, arguments) in enumerate(said.calls):
        parts = [{"id": call_id, "type": "function", "function": {"name": name, "arguments": ""}}]
        parts += [{"function": {"arguments": half}} for half in halves(arguments)]
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": said.reason("stop", "tool_calls", "length")})
    chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": said.model}
    return [chunk | {"choices": [choice]} for choice in choices]


def openai_stream(said):
    chunks = completion_chunks(said)
    return [*chunks, chunks[-1] | {"choices": [], "usage": USAGE}, DONE]


def groq_stream(said):
    *chunks, last = completion_chunks(said)
    return [*chunks, last | {"x_groq": {"id": "1", "usage": USAGE}}, DONE]


def responses_stream(said):
    """OpenAI's Responses API. Each item has its finished form, what it starts without, and its deltas."""
    items = []
    if said.thoughts:
        thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": SIGNATURE}
        items.append((thought, {"encrypted_content": None}, []))
    if said.text:
        content = [{"type": "output_text", "text": said.text, "annotations": []}]
        message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
        items.append((message, {"content": []}, [("output_text", word) for word in said.words]))
    for call_id, name, arguments in said.calls:
        call = {
            "type": "function_call",
            "id": f"fc_{call_id}",
            "call_id": call_id,
            "name": name,
            "arguments": arguments,
        }
        items.append((call, {"arguments": ""}, [("function_call_arguments", half) for half in halves(arguments)]))
    response = {"id": "resp_1", "object": "response", "created_at": 0, "model": said.model, "output": []}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    for index, (item, unwritten, deltas) in enumerate(items):
        yield {"type": "response.output_item.added", "output_index": index, "item": item | unwritten}
        place = {"item_id": item["id"], "output_index": index, "content_index": 0}
        yield from ({"type": f"response.{kind}.delta", "delta": piece, **place} for kind, piece in deltas)
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    usage = {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    status = said.reason("completed", "completed", "incomplete")
    response |= {"status": status, "output": [item for item, _, _ in items], "usage": usage}
    response |= {"incomplete_details": {"reason": "max_output_tokens"} if said.cut_off else None}
    yield {"type": f"response.{status}", "response": response}


FORMATS = {
    "ollama": (ollama_whole, ollama_stream),
    "gemini": (gemini_whole, gemini_stream),
    "anthropic": (anthropic_whole, anthropic_stream),
    "openai": (openai_whole, openai_stream),
    "groq": (openai_whole, groq_stream),
    "responses": (None, responses_stream),
}
