"""Serve one host on stdin and stdout, until it closes stdin or stops the process."""

import asyncio
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import anyio
from mcp import stdio_server

from datamind.config import Settings
from datamind.lifetime import heeded
from datamind.llm.progress import no_progress
from datamind.mcp.models import without_auto
from datamind.mcp.server import create_server
from datamind.runtime import open_runtime


async def serve(settings: Settings, working_folder: Path) -> None:
    stdin, stdout = _claim_streams()
    for number in heeded(signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stdin.end)
    async with open_runtime(without_auto(settings), working_folder) as runtime:
        server = create_server(runtime.toolbox(no_progress, lambda change: None), stdin.ended)
        try:
            async with stdio_server(stdin, stdout) as (reading, writing):
                await server.run(reading, writing, server.create_initialization_options())
        except* ConnectionError:
            pass  # The host has gone without closing stdin first.


class _Input(anyio.AsyncFile[str]):
    """The SDK reads in a thread that cannot be interrupted, so a signal would have to wait for the next line."""

    def __init__(self, descriptor: int) -> None:
        super().__init__(os.fdopen(descriptor, encoding="utf-8", errors="replace"))
        self.ended = asyncio.Event()
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        threading.Thread(target=self._read, args=[asyncio.get_running_loop()], daemon=True).start()

    async def readline(self) -> str:
        return await self._lines.get()

    def end(self) -> None:
        self.ended.set()
        self._lines.put_nowait("")

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # After a signal, the loop may close first.
        with suppress(RuntimeError):
            with suppress(OSError):
                for line in self.wrapped:
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self.end)


def _claim_streams() -> tuple[_Input, anyio.AsyncFile[str]]:
    """From here on, hooks, native libraries and children read nothing, and write to stderr.

    The SDK would give the descriptors back, and what was printed while closing would then reach the host.
    """
    stdin, stdout = os.dup(0), os.dup(1)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return _Input(stdin), anyio.wrap_file(os.fdopen(stdout, "w", encoding="utf-8"))
