"""Real hosts in a home of their own, with a scripted model on loopback."""

import json
import os
import uuid
from contextlib import contextmanager

from tests.llm.loopback import Answer, loopback

FACT = {"subject": "Shell Helmet", "relation": "supplied_by", "object": "Casco Verde"}


def isolate(monkeypatch, home, programs, server):
    """The host finds no login and no settings, and whatever it would send elsewhere goes to `server`."""
    kept = {name: value for name, value in os.environ.items() if name.startswith(("DATAMIND__", "PYTEST_"))}
    for name in list(os.environ):
        monkeypatch.delenv(name)
    (home / ".codex").mkdir(parents=True)
    own = {"HOME": home, "CODEX_HOME": home / ".codex", "PATH": os.pathsep.join([*map(str, programs), os.defpath])}
    proxies = {"http_proxy": server, "https_proxy": server, "no_proxy": "127.0.0.1"}
    for name, value in (kept | own | proxies | {name.upper(): value for name, value in proxies.items()}).items():
        monkeypatch.setenv(name, str(value))


def shop(folder):
    folder.mkdir()
    (folder / "suppliers.md").write_text("The Shell Helmet is supplied by Casco Verde.\n")
    (folder / "orders.csv").write_text("item,amount\nhelmet,40\nlamp,2\n")
    return folder


def ingest():
    """The steps of the workspace-ingest skill. A script yields its calls, is sent their results, and answers."""
    write = {"operation_id": (yield "datamind_operation_begin", {"mode": "write"})["operation_id"]}
    yield "skill_get", {"name": "workspace-ingest", **write}
    sources = (yield "datamind_workspace_prepare", {"path": ".", **write})["sources"]
    uri = next(source["uri"] for source in sources if source["uri"].endswith("suppliers.md"))
    version = (yield "datamind_source_read", {"uri": uri, **write})["version"]
    stated = [{"uri": uri, "version": version, "triples": [FACT], "truncated": False}]
    yield "datamind_workspace_publish", {"path": ".", "surfaces": ["sql", "graph"], "graph_sources": stated, **write}

    read = {"operation_id": (yield "datamind_operation_begin", {"mode": "read"})["operation_id"]}
    triples = (yield "graph_neighbors", {"entity": "Shell Helmet", **read})["triples"]
    rows = (yield "db_query_sql", {"sql": "SELECT sum(amount) FROM orders", **read})["rows"]
    return f"{triples[0]['object']}, {rows[0][0]}"


class Model:
    """Plays the script that it was last given, over OpenAI's Responses API or Anthropic's Messages API."""

    def __init__(self):
        self.url, self.script, self.requests = "", None, []

    def __call__(self, seen):
        if seen.path not in ("/v1/responses", "/v1/messages"):
            return Answer({}, 404)
        if self.script is None:
            return Answer({"error": {"message": "The script has ended."}}, 400)
        self.requests.append(seen.body)
        events = self._responses(seen.body) if seen.path == "/v1/responses" else self._messages(seen.body)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return Answer(stream.encode(), headers={"Content-Type": "text/event-stream"})

    def _step(self, output):
        """A tool's name and arguments, or None and the answer."""
        try:
            return self.script.send(output and _result(output))
        except StopIteration as end:
            self.script = None
            return None, end.value

    def _responses(self, body):
        tool, value = self._step(body["input"][-1].get("output"))
        if tool:
            call = {"namespace": "mcp__datamind", "name": tool, "arguments": json.dumps(value)}
            item = {"type": "function_call", "call_id": uuid.uuid4().hex, **call}
        else:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": value}]}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": {"id": uuid.uuid4().hex}}

    def _messages(self, body):
        last = [message["content"] for message in body["messages"] if message["role"] == "user"][-1]
        results = [part["content"] for part in last if isinstance(part, dict) and part["type"] == "tool_result"]
        tool, value = self._step(results[0] if results else None)
        if tool:
            block = {"type": "tool_use", "id": uuid.uuid4().hex, "name": f"mcp__datamind__{tool}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(value)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": value}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": uuid.uuid4().hex, "role": "assistant", "model": body["model"], "content": [], "usage": usage}
        yield {"type": "message_start", "message": message}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if tool else "end_turn"}, "usage": usage}
        yield {"type": "message_stop"}


def _result(output):
    """A tool's JSON out of the words that the host puts around it, or else the text of its error."""
    text = output if isinstance(output, str) else "\n".join(part.get("text", "") for part in output)
    try:
        return json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except ValueError:
        return text


@contextmanager
def scripted_model():
    model = Model()
    with loopback(model) as model.url:
        yield model
