"""A conversation at the terminal. Calls and the draft go to stderr, and only the checked answer to stdout."""

import asyncio
import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from datamind.assistant import conversations
from datamind.assistant.overview import overview_of
from datamind.assistant.reply import reply
from datamind.assistant.turn import ChatEvent, DiscardEvent, StepEvent, TokenEvent, ToolStep, Turn
from datamind.cli.approval import approver
from datamind.cli.keyboard import read_line
from datamind.cli.session import Session
from datamind.cli.terminal import error, note, out, plain, print_json
from datamind.errors import InvalidSetting, ModelError
from datamind.methods.words import shorten

_GOODBYES = ("exit", "quit", "/exit", "/quit")


@dataclass
class Talk:
    session: Session
    # None until the first message, so that looking in leaves no empty conversation behind.
    conversation_id: str | None
    as_json: bool
    _draft: str = ""

    def __post_init__(self) -> None:
        self._toolbox = self.session.runtime.toolbox(self.session.live.stage, lambda change: None)

    async def begin(self) -> None:
        for choice in (await self.session.runtime.models(self.session.live.stage)).choices:
            leaves = " It is sent your messages and what the tools find." if choice.hosted else ""
            note(f"Model: {choice.spec}. {choice.reason}{leaves}")

    async def once(self, message: str) -> None:
        if (turn := await self._answer(message)).status == "failed":
            raise ModelError(turn.answer)

    async def until_the_end(self) -> None:
        """Of the input. At a terminal, Ctrl-C stops an answer, and at the prompt it leaves."""
        at_terminal = sys.stdin.isatty()
        if at_terminal:
            import readline  # noqa: F401 - gives the prompt its editing keys and its history

            note(
                "\n".join([*await overview_of(self._toolbox.context.workspace, self.conversation_id), "Ctrl-D leaves."])
            )
        while True:
            with self.session.live.paused():
                line = await read_line("\n> " if at_terminal else "")
            if line is None or line.strip().lower() in _GOODBYES:
                return
            if line.strip():
                answering = asyncio.create_task(self._answer_or_say_why(line))
                with _interrupting(answering if at_terminal else None):
                    await answering

    async def _answer_or_say_why(self, message: str) -> None:
        try:
            if (turn := await self._answer(message)).status == "failed":
                error(turn.answer)
        except InvalidSetting as problem:
            error(str(problem))

    async def _answer(self, message: str) -> Turn:
        live = self.session.live
        self.conversation_id = self.conversation_id or (await conversations.start(self.session.runtime.db)).id
        self._draft = ""
        live.show("Thinking")
        turn = await reply(self._toolbox, self.conversation_id, message.strip(), self._show, approver(live))
        with live.paused():
            if self.as_json:
                print_json({"conversation_id": self.conversation_id, **turn.model_dump(mode="json")})
            elif turn.status != "failed":
                _print_answer(turn)
        return turn

    def _show(self, event: ChatEvent) -> None:
        match event:
            case StepEvent(step=step) if step.status == "running":
                note(f"· {step.tool} {shorten(json.dumps(step.arguments, ensure_ascii=False), 160)}")
            case StepEvent(step=step):
                if said := step.problem or _query_of(step):
                    note(f"  {said}")
            case TokenEvent(text=text):
                self._draft += text
                self.session.live.show(" ".join(self._draft.split())[-70:])
            case DiscardEvent():
                self._draft = ""


@contextmanager
def _interrupting(task: asyncio.Task[None] | None) -> Iterator[None]:
    """Ctrl-C cancels this task alone."""
    if task is None:
        yield
        return
    loop, stopped = asyncio.get_running_loop(), []
    earlier = signal.signal(signal.SIGINT, lambda *_: stopped.append(loop.call_soon_threadsafe(task.cancel)))
    try:
        yield
    except asyncio.CancelledError:
        if not stopped:
            raise
        note("Stopped.")
    finally:
        signal.signal(signal.SIGINT, earlier)


def _query_of(step: ToolStep) -> str | None:
    """The SQL that a model wrote, since its reader may want to check it."""
    return None if "sql" in step.arguments else (step.result or {}).get("sql")


def _print_answer(turn: Turn) -> None:
    out.print(plain(turn.answer), soft_wrap=True)
    sources: dict[str, str] = {}
    for citation in turn.citations:
        sources[citation.source] = f"{sources.get(citation.source, '')}[{citation.number}]"
    for source, marks in sources.items():
        out.print(plain(f"{marks} {source}", "dim"), soft_wrap=True)
    for step in turn.steps:
        if chart := (step.result or {}).get("finding", {}).get("chart"):
            out.print(plain(f"Chart: {chart}", "dim"), soft_wrap=True)
