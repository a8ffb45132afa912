"""Run async work from plain code, also where an event loop is running already, as in Jupyter."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


def run_blocking(work: Coroutine[Any, Any, Result]) -> Result:
    """On a loop and a thread of its own. An interrupt cancels the work, and waits until its processes have gone."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def run() -> Result:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.get_loop().run_until_complete(task)

    with ThreadPoolExecutor(1, thread_name_prefix="datamind") as thread:
        running = thread.submit(run)
        try:
            wait([running])
        except KeyboardInterrupt:
            # The loop may have closed in this very moment.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(task.cancel)
            raise
    return running.result()
