"""What a tool works with."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.revision_tables import Operation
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
    operation: Operation | None = None

    @property
    def live_db(self) -> Database:
        """The profile's own, even where `workspace` is a pinned revision."""
        return self.paths.db

    @property
    def operation_id(self) -> str:
        return self.operation.id if self.operation else ""

    @property
    def pinned(self) -> str | None:
        """The revision that a read operation sees."""
        return self.operation.revision if self.operation and self.operation.mode == "read" else None

    async def as_pinned(self, revision: str) -> "Context":
        workspace = await self.workspace.checkouts.of(revision)

        @asynccontextmanager
        async def analyst() -> AsyncIterator["Analyst"]:
            async with self.analyst() as live:
                yield replace(live, db=workspace.db, workspace=workspace, recall_index=None)

        return replace(self, workspace=workspace, analyst=analyst)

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
            async with self.live_db.write() as session:
                session.add(tables.ModelCallRecord(conversation_id=self.caller.conversation, **asdict(call)))
