"""The turns that this server is answering, and the approvals that they wait for."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from datamind.assistant.reply import reply
from datamind.assistant.turn import ApprovalEvent, ChatEvent
from datamind.db.base import new_id
from datamind.errors import NotFound, WrongState
from datamind.tools.toolbox import Toolbox

# Then the call is refused, so that a forgotten tab does not hold a turn open for ever.
APPROVAL_SECONDS = 600


@dataclass
class Running:
    """A turn outlives its connection, so that a reload loses nothing. Each reader gets every event from the first."""

    message: str
    task: asyncio.Task[Any] = field(init=False)
    events: list[ChatEvent] = field(default_factory=list)
    approvals: dict[str, asyncio.Future[bool]] = field(default_factory=dict)
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def emit(self, event: ChatEvent) -> None:
        self.events.append(event)
        self.wake()

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def follow(self) -> AsyncIterator[ChatEvent]:
        sent = 0
        while sent < len(self.events) or not self.task.done():
            if sent == len(self.events):
                await self._news.wait()
                continue
            event, sent = self.events[sent], sent + 1
            # A reader that comes late is not asked what has been decided.
            if not isinstance(event, ApprovalEvent) or event.id in self.approvals:
                yield event

    async def approve(self, reason: str, arguments: dict[str, Any]) -> bool:
        approval_id = new_id()
        self.approvals[approval_id] = asyncio.get_running_loop().create_future()
        self.emit(ApprovalEvent(id=approval_id, reason=reason, arguments=arguments))
        try:
            return await asyncio.wait_for(self.approvals[approval_id], APPROVAL_SECONDS)
        except TimeoutError:
            return False
        finally:
            del self.approvals[approval_id]


@dataclass(frozen=True)
class Chats:
    toolbox: Toolbox
    running: dict[str, Running] = field(default_factory=dict)

    def start(self, conversation_id: str, message: str) -> Running:
        if conversation_id in self.running:
            raise WrongState("The last message is still being answered. Wait for it, or stop it.")
        turn = self.running[conversation_id] = Running(message)

        def ended(_: object) -> None:
            del self.running[conversation_id]
            turn.wake()

        turn.task = asyncio.create_task(reply(self.toolbox, conversation_id, message, turn.emit, turn.approve))
        turn.task.add_done_callback(ended)
        return turn

    def decide(self, conversation_id: str, approval_id: str, *, approved: bool) -> None:
        turn = self.running.get(conversation_id)
        if not (turn and (waiting := turn.approvals.get(approval_id)) and not waiting.done()):
            raise NotFound("No call is waiting for this approval. It was decided already, or its turn has ended.")
        waiting.set_result(approved)

    async def stop(self, conversation_id: str | None = None) -> None:
        """One conversation's turn, or all. Each is stored as cancelled."""
        tasks = [turn.task for key, turn in self.running.items() if conversation_id in (None, key)]
        for task in tasks:
            if not task.cancelling():
                task.cancel()
        if tasks:
            await asyncio.wait(tasks)
