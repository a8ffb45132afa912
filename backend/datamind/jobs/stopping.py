"""How a server or a worker is told to stop."""

import asyncio
import signal
from collections.abc import Callable

from datamind.jobs.worker import Worker
from datamind.lifetime import heeded


def stop_on_signals(worker: Worker, stop: Callable[[int], None]) -> None:
    """The first SIGTERM leaves the jobs their time of grace. Ctrl-C, a closed terminal and a second signal do not."""

    def handle(number: int) -> None:
        if number != signal.SIGTERM or worker.is_stopping:
            worker.hurry()
        stop(number)

    for number in heeded(signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, handle, number)
