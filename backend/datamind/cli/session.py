"""What every command that works on a table does first."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from datamind.cli.live import Live
from datamind.cli.terminal import note, warn
from datamind.datasets.read.options import ReadOptions

if TYPE_CHECKING:
    from datamind.analysis.analyst import Analyst
    from datamind.datasets.store import Dataset
    from datamind.runtime import Runtime

Result = TypeVar("Result")


@dataclass(frozen=True)
class Session:
    runtime: "Runtime"
    live: Live

    async def dataset(self, source: str, options: ReadOptions) -> "Dataset":
        from datamind.datasets.store import add_dataset

        path = Path(source).expanduser()
        self.live.stage(f"Reading {path.name}")
        dataset = await add_dataset(self.runtime.db, path, options)
        for warning in dataset.reading.warnings:
            warn(warning)
        return dataset

    async def analyst(self) -> tuple["Analyst", str]:
        """An analyst, and the name of its model."""
        self.live.stage("Getting ready")
        analyst, choices = await self.runtime.analyst(self.live.stage, self.live.run)
        for choice in choices:
            leaves = " Column names, statistics and results are sent to it." if choice.hosted else ""
            note(f"Model: {choice.spec}. {choice.reason}{leaves}")
        return analyst, ", ".join(choice.spec for choice in choices)


def run_session(work: Callable[[Session], Awaitable[Result]], **overrides: dict[str, Any]) -> Result:
    """Run a command's work with the runtime open and progress showing. Overrides are settings, by section."""
    from datamind.config import load_settings
    from datamind.runtime import open_runtime

    settings = load_settings(**overrides)

    async def in_session() -> Result:
        _cancel_on_termination()
        with Live() as live:
            async with open_runtime(settings) as runtime:
                return await work(Session(runtime, live))

    try:
        return asyncio.run(in_session())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _cancel_on_termination() -> None:
    """Make `kill` and a closed terminal stop the work as Ctrl-C does, unless `nohup` said otherwise."""
    task = asyncio.current_task()
    for number in (signal.SIGTERM, signal.SIGHUP):
        if task and signal.getsignal(number) is not signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
