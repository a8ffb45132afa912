"""Ask at the terminal whether a tool call may run."""

import asyncio
import json
import os
import sys
import termios
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from datamind.cli.live import Live
from datamind.cli.terminal import err, plain

if TYPE_CHECKING:
    from datamind.tools.context import Approver


def approver(live: Live) -> "Approver | None":
    """None without a terminal: a line of piped text is nobody's approval."""

    async def approve(reason: str, arguments: dict[str, Any]) -> bool:
        with live.paused():
            err.print(plain(f"{reason}\n{json.dumps(arguments, ensure_ascii=False)}", "yellow"), soft_wrap=True)
            err.print("Allow it? [y/N] ", end="")
            return (await _typed()).strip().lower() in ("y", "yes")

    return approve if sys.stdin.isatty() else None


async def _typed() -> str:
    """With no thread, which would outlive a Ctrl-C and swallow the next line."""
    loop, entered = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sys.stdin, entered.set)
    try:
        await entered.wait()
    finally:
        loop.remove_reader(sys.stdin)
    return os.read(sys.stdin.fileno(), 4096).decode(errors="replace")


async def read_line(prompt: str) -> str | None:
    """None at the end of the input. Not in asyncio's pool, whose threads would make Ctrl-C wait for a line."""
    line: Future[str | None] = Future()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            line.set_result(input(prompt))
        except EOFError:
            line.set_result(None)
        except Exception as error:
            line.set_exception(error)

    modes = termios.tcgetattr(sys.stdin) if sys.stdin.isatty() else None
    threading.Thread(target=read, daemon=True).start()
    try:
        return await asyncio.wrap_future(line)
    finally:
        # The line editor switches echo off, and an abandoned thread never switches it back.
        if modes:
            with suppress(termios.error):
                termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
