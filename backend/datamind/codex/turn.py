"""What one turn of Codex came to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from datamind.codex.server import NAME

if TYPE_CHECKING:
    from openai_codex import TurnResult
    from openai_codex.generated.v2_all import McpToolCallThreadItem


@dataclass(frozen=True)
class Call:
    """One call of a DataMind tool. It has a `result` or an `error`."""

    name: str
    arguments: dict[str, Any]
    result: dict[str, Any] | None
    error: str | None


@dataclass(frozen=True)
class Turn:
    answer: str
    calls: list[Call]


def read_turn(result: "TurnResult") -> Turn:
    items = (item.root for item in result.items)
    calls = [_read_call(item) for item in items if item.type == "mcpToolCall" and item.server == NAME]
    return Turn(result.final_response or "", calls)


def _read_call(item: "McpToolCallThreadItem") -> Call:
    arguments = item.arguments or {}
    if item.result is None:
        return Call(item.tool, arguments, None, item.error.message if item.error else "The call did not finish.")
    if item.status.value == "failed":
        return Call(item.tool, arguments, None, "\n".join(part.get("text", "") for part in item.result.content))
    return Call(item.tool, arguments, item.result.structured_content, None)
