"""Build the long-lived objects, and close them again. Nothing here is global."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from datamind.config import Settings
from datamind.db import Database, open_database
from datamind.errors import InvalidSetting
from datamind.llm import ModelChoice, Progress, get_llm
from datamind.sandbox import Sandbox

if TYPE_CHECKING:
    from datamind.analysis.analyst import Analyst
    from datamind.analysis.journal import Listener
    from datamind.analysis.recall.index import RecallIndex


@dataclass
class Runtime:
    """Each service starts when it is first asked for, so a command pays only for what it uses."""

    settings: Settings
    db: Database
    _stack: AsyncExitStack
    _sandbox: Sandbox | None = None
    _recall_index: "RecallIndex | None" = None

    async def sandbox(self) -> Sandbox:
        """The sandbox warms up in the background, so ask for it early."""
        if self._sandbox is None:
            self._sandbox = await self._stack.enter_async_context(Sandbox(self.settings.sandbox))
        return self._sandbox

    async def model(self, spec: str, progress: Progress) -> ModelChoice:
        return await self._stack.enter_async_context(get_llm(spec, self.settings.llm, progress))

    def recall_index(self, progress: Progress) -> "RecallIndex":
        from datamind.analysis.recall.index import RecallIndex

        if self._recall_index is None:
            embedder = self.settings.recall.embedder
            self._recall_index = RecallIndex(self.db, embedder, lambda activity: progress(activity, None, None))
            self._stack.callback(self._recall_index.close)
        return self._recall_index

    async def analyst(self, progress: Progress, listener: "Listener") -> tuple["Analyst", list[ModelChoice]]:
        """An analyst, and the distinct models that it uses."""
        sandbox, specs = await self.sandbox(), self.settings.llm.specs
        choices = {spec: await self.model(spec, progress) for spec in dict.fromkeys(specs)}
        # LangGraph takes a second to import, which would freeze the event loop.
        await asyncio.to_thread(importlib.import_module, "datamind.analysis.analyst")
        from datamind.analysis.analyst import Analyst
        from datamind.analysis.journal import earlier_reply
        from datamind.analysis.state import Models

        llms = [choices[spec].llm for spec in specs]
        if self.settings.llm.reply_cache:
            llms = [llm.with_cache(partial(earlier_reply, self.db)) if llm else None for llm in llms]
        models = Models(*llms)
        if self.settings.analysis.strategy == "code" and models.code is None:
            raise InvalidSetting("The code strategy needs a model. Choose one with --model, or leave out --strategy.")
        analyst = Analyst(self.db, self.settings, models, sandbox, listener, self.recall_index(progress))
        return analyst, list(choices.values())


@asynccontextmanager
async def open_runtime(settings: Settings) -> AsyncIterator[Runtime]:
    async with open_database(settings.data.folder) as db, AsyncExitStack() as stack:
        yield Runtime(settings, db, stack)
