"""Finds Codex's processes, which its SDK does not show, and sees that they end."""

import asyncio
import time
from contextlib import suppress

import psutil

_EXIT_SECONDS = 5


def process_tree(mark: str) -> list[psutil.Process]:
    """The child whose command line has this mark, and all that it started."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if any(mark in word for word in child.cmdline()):
                return [child, *child.children(recursive=True)]
    return []


async def end(processes: list[psutil.Process]) -> None:
    """Give them a moment to exit, and kill the rest."""
    deadline = time.monotonic() + _EXIT_SECONDS
    while running := [process for process in processes if is_running(process)]:
        if time.monotonic() > deadline:
            for process in running:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            return
        await asyncio.sleep(0.02)


def is_running(process: psutil.Process) -> bool:
    # An orphan stays a zombie until init collects it, which in a container may be never.
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
