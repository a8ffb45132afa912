"""Native tool calling in no provider's terms: what is offered, what the model asks for, and what it got."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from datamind.llm.schema import JsonSchema, tool_schema


@dataclass(frozen=True)
class ToolSpec:
    """`parameters` is a JSON Schema as Pydantic writes it."""

    name: str
    description: str
    parameters: JsonSchema

    @property
    def declaration(self) -> dict[str, Any]:
        """In OpenAI's form, which llama.cpp and every LangChain integration take."""
        function = {"name": self.name, "description": self.description, "parameters": tool_schema(self.parameters)}
        return {"type": "function", "function": function}


@dataclass(frozen=True)
class ToolRequest:
    """`arguments` is None if the model did not write a JSON object."""

    id: str
    name: str
    arguments: dict[str, Any] | None

    @property
    def shown(self) -> str:
        arguments = "malformed arguments" if self.arguments is None else json.dumps(self.arguments, ensure_ascii=False)
        return f"{self.name}({arguments})"


@dataclass(frozen=True)
class ToolReply:
    text: str
    calls: tuple[ToolRequest, ...] = ()
    # The provider's own message. Gemini and Anthropic refuse a next round that lacks the signed thoughts in it.
    original: Any = field(default=None, repr=False, compare=False)

    @property
    def shown(self) -> str:
        return "\n".join(filter(None, [self.text, *(call.shown for call in self.calls)]))


@dataclass(frozen=True)
class Exchange:
    """An earlier round: the model's reply, and one result for each of its calls."""

    reply: ToolReply
    results: Sequence[str]

    @property
    def answered(self) -> list[tuple[ToolRequest, str]]:
        return list(zip(self.reply.calls, self.results, strict=True))

    @property
    def shown(self) -> str:
        results = (f"# result of {call.name}\n{result}" for call, result in self.answered)
        return "\n\n".join([f"# assistant\n{self.reply.shown}", *results])


def read_call(call_id: str, name: str, written: str) -> ToolRequest:
    """Arguments are never repaired: half of a query or a path is a different one."""
    try:
        arguments = json.loads(written.strip() or "{}", strict=False)
    except ValueError:
        arguments = None
    return ToolRequest(call_id, name, arguments if isinstance(arguments, dict) else None)
