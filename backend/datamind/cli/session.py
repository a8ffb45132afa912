"""What every command that works on a table does first."""

import asyncio
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from datamind.cli.live import Live
from datamind.cli.terminal import note, warn
from datamind.datasets.read.options import ReadOptions
from datamind.lifetime import heeded
from datamind.methods.words import count

if TYPE_CHECKING:
    from datamind.analysis.analyst import Analyst
    from datamind.analysis.models import Models
    from datamind.datasets.store import Dataset
    from datamind.runtime import Runtime

Result = TypeVar("Result")


@dataclass(frozen=True)
class Session:
    runtime: "Runtime"
    live: Live

    async def dataset(self, source: str, options: ReadOptions) -> "Dataset":
        """The table as it was read."""
        async with self._telling_what_went_stale():
            return await self._read(source, options)

    async def cleaned(self, source: str, options: ReadOptions, clean: str | None, *, quiet: bool = False) -> "Dataset":
        """The table after cleaning. `clean` is repairs, all, none, or the path of a recipe file."""
        from datamind.datasets.clean.cleaner import clean_dataset, cleaning_choice, recipe_for
        from datamind.datasets.clean.summary import summarise_changes

        # A mistake in the recipe is reported before a long read, not after it.
        db, choice = self.runtime.db, cleaning_choice(clean)
        async with self._telling_what_went_stale():
            as_read = await self._read(source, options)
            self.live.stage("Checking what needs cleaning")
            dataset = await clean_dataset(db, as_read, await recipe_for(db, as_read, choice))
            if dataset.changes and not quiet:
                note(f"{summarise_changes(dataset.changes)} `--clean none` uses the table as it was read.")
        return dataset

    @asynccontextmanager
    async def _telling_what_went_stale(self) -> AsyncIterator[None]:
        from datamind.db.stale import stale_runs

        before = await stale_runs(self.runtime.db)
        yield
        if stale := len(await stale_runs(self.runtime.db) - before):
            verb = "is" if stale == 1 else "are"
            note(f"The reading or the cleaning has changed, so {count(stale, 'earlier finding')} {verb} now stale.")

    async def _read(self, source: str, options: ReadOptions) -> "Dataset":
        from datamind.datasets.fetch import fetch
        from datamind.datasets.store import add_dataset, options_for

        db, settings = self.runtime.db, self.runtime.settings.fetch
        async with fetch(source, settings, db.folder, self.live.stage, trusted=True, member=options.member) as file:
            self.live.stage(f"Reading {file.name}")
            if (chosen := await options_for(db, file.path, options)) != options:
                note(f"It is read as you chose in the server: {chosen.model_dump_json(exclude_defaults=True)}")
            dataset = await add_dataset(db, file.path, chosen, name=file.name, origin=file.origin)
        for warning in dataset.reading.warnings:
            warn(warning)
        return dataset

    async def analyst(self) -> "Analyst":
        self.live.stage("Getting ready")
        analyst = await self.runtime.analyst(self.live.stage, self.live.run)
        tell_models(analyst.models, self.runtime.settings.data.sample_rows)
        return analyst


def tell_models(models: "Models", sample_rows: int, note: Callable[[str], None] = note) -> None:
    sample = f", {count(sample_rows, 'row')} of the table" if sample_rows else ""
    for choice in models.choices:
        leaves = f" It is sent column names, statistics{sample} and results." if choice.hosted else ""
        note(f"Model: {choice.spec}. {choice.reason}{leaves}")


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
    assert task
    for number in heeded(signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
