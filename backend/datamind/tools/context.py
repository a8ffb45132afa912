"""What a tool works with."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from datamind.db import tables
from datamind.db.base import new_id
from datamind.errors import ModelUnavailable
from datamind.knowledge.workspace import Workspace
from datamind.llm import LLM, ModelCall
from datamind.tools.paths import Paths

if TYPE_CHECKING:
    from datamind.analysis.analyst import Analyst
    from datamind.analysis.models import Models

# Neither starts a model or the sandbox before it is entered.
UseModels = Callable[[], AbstractAsyncContextManager["Models"]]
UseAnalyst = Callable[[], AbstractAsyncContextManager["Analyst"]]
# Given the reason for asking and the arguments as they would run, says whether the user approves.
Approver = Callable[[str, dict[str, Any]], Awaitable[bool]]


async def approve_all(reason: str, arguments: dict[str, Any]) -> bool:
    return True


@dataclass(frozen=True)
class Caller:
    """Who makes a call. Only the code of a front end fills this in, so no argument and no text can approve."""

    approve: Approver | None = None
    # Shared by the calls that serve one request.
    trace_id: str = field(default_factory=new_id)
    # Set when the assistant calls.
    conversation: str | None = None
    # The call stores a statement that the user has just typed, and no model chose or wrote it.
    is_quoting_user: bool = False


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    paths: Paths
    models: UseModels
    analyst: UseAnalyst
    caller: Caller = field(default_factory=Caller)

    @asynccontextmanager
    async def model(self, without: str) -> AsyncIterator[LLM]:
        """`without` says what a user who has no model can do instead."""
        async with self.models() as models:
            if llm := models.code:
                yield llm
                return
        raise ModelUnavailable(f"This needs a model. Choose one with --model, or {without}.")

    async def record(self, call: ModelCall) -> None:
        """A prompt quotes documents and rows, so it is kept only with a conversation, and goes when that does."""
        if self.caller.conversation:
            async with self.workspace.db.write() as session:
                session.add(tables.ModelCallRecord(conversation_id=self.caller.conversation, **asdict(call)))
