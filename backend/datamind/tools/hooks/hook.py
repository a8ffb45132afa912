"""What a hook sees, and what it can say. These names are public."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class ToolCall:
    """A call that is about to run. Its arguments are valid, and have their defaults filled in."""

    name: str
    arguments: Mapping[str, Any]
    effect: Literal["read", "write", "destroy"]
    trace_id: str
    profile: str
    # Whether the assistant chose it, and not the user or their program.
    by_assistant: bool


@dataclass(frozen=True)
class Deny:
    reason: str


@dataclass(frozen=True)
class Ask:
    """Run the call only if the user approves. `reason` says what they would be agreeing to."""

    reason: str


@dataclass(frozen=True)
class Rewrite:
    """Go on with these arguments in place of those of the same names."""

    arguments: Mapping[str, Any]


# None allows the call.
Decision = Deny | Ask | Rewrite | None
Hook = Callable[[ToolCall], Decision | Awaitable[Decision]]
