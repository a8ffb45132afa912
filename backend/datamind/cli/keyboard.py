"""Read a typed line without holding up the event loop, or Ctrl-C."""

import asyncio
import os
import sys
import termios
import threading
from concurrent.futures import Future
from contextlib import suppress


async def read_answer() -> str:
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
