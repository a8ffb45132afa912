"""Build the long-lived objects, and close them again. Nothing here is global."""

import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from datamind.config import Settings
from datamind.db import Database, Location, open_database
from datamind.llm import ModelChoice, Progress, get_llm
from datamind.llm.progress import no_progress
from datamind.sandbox import Sandbox

if TYPE_CHECKING:
    from datamind.analysis.analyst import Analyst
    from datamind.analysis.journal import Listener
    from datamind.analysis.models import Models
    from datamind.analysis.recall.index import RecallIndex
    from datamind.jobs.workshop import Workshop
    from datamind.knowledge.workspace import Workspace
    from datamind.tools.toolbox import Toolbox
    from datamind.vectors import Embedding


@dataclass
class Runtime:
    """Each service starts when it is first asked for, so a command pays only for what it uses."""

    settings: Settings
    db: Database
    _stack: AsyncExitStack
    working_folder: Path = field(default_factory=Path.cwd)
    # Callers that arrive together share one start.
    _starting: asyncio.Lock = field(default_factory=asyncio.Lock)
    _sandbox: Sandbox | None = None
    _embeddings: dict[str, "Embedding"] = field(default_factory=dict)
    _recall_index: "RecallIndex | None" = None
    _workspace: "Workspace | None" = None
    _models: "Models | None" = None

    async def sandbox(self) -> Sandbox:
        """The sandbox warms up in the background, so ask for it early."""
        async with self._starting:
            if self._sandbox is None:
                self._sandbox = await self._stack.enter_async_context(Sandbox(self.settings.sandbox))
        return self._sandbox

    async def model(self, spec: str, progress: Progress) -> ModelChoice:
        return await self._stack.enter_async_context(get_llm(spec, self.settings.llm, progress))

    def embedding(self, name: str, progress: Progress) -> "Embedding":
        """Recall and the workspace share a model that both name."""
        from datamind.vectors import Embedding

        new = Embedding(name, lambda activity: progress(activity, None, None), self.settings.knowledge)
        return self._embeddings.setdefault(name, new)

    def recall_index(self, progress: Progress) -> "RecallIndex":
        from datamind.analysis.recall.index import RecallIndex

        if self._recall_index is None:
            self._recall_index = RecallIndex(self.db, self.embedding(self.settings.recall.embedder, progress))
            self._stack.callback(self._recall_index.close)
        return self._recall_index

    def workspace(self, progress: Progress) -> "Workspace":
        from datamind.knowledge.workspace import Workspace

        if self._workspace is None:
            name = self.settings.knowledge.embedder or self.settings.recall.embedder
            embedding = self.embedding(name, progress)
            self._workspace = Workspace(self.db, self.settings, embedding, self._stack, self.working_folder)
        return self._workspace

    async def models(self, progress: Progress) -> "Models":
        from datamind.analysis.models import open_models

        async with self._starting:
            if self._models is None:
                self._models = await open_models(self.db, self.settings.llm, lambda spec: self.model(spec, progress))
        return self._models

    async def analyst(self, progress: Progress, listener: "Listener") -> "Analyst":
        sandbox, models = await self.sandbox(), await self.models(progress)
        models.check(self.settings.analysis.strategy)
        # LangGraph takes a second to import, which would freeze the event loop.
        await asyncio.to_thread(importlib.import_module, "datamind.analysis.analyst")
        from datamind.analysis.analyst import Analyst

        recall_index, workspace = self.recall_index(progress), self.workspace(progress)
        return Analyst(self.db, self.settings, models, sandbox, listener, recall_index, workspace)

    def toolbox(self, progress: Progress, listener: "Listener") -> "Toolbox":
        """The tools for a command or a program, which may read its working folder."""
        from datamind.tools.toolbox import open_toolbox

        @asynccontextmanager
        async def models() -> AsyncIterator["Models"]:
            yield await self.models(progress)

        @asynccontextmanager
        async def analyst() -> AsyncIterator["Analyst"]:
            yield await self.analyst(progress, listener)

        return open_toolbox(self.workspace(progress), self.working_folder, models, analyst)

    async def workshop(self, *, takes_jobs: bool) -> "Workshop":
        """The job queue, running, with what its jobs need. Only a server or a worker asks for it."""
        from datamind.jobs.opening import open_workshop

        recall_index, workspace = self.recall_index(no_progress), self.workspace(no_progress)
        opening = open_workshop(self.db, self.settings, await self.sandbox(), recall_index, workspace, takes_jobs)
        return await self._stack.enter_async_context(opening)


@asynccontextmanager
async def open_runtime(settings: Settings, working_folder: Path | None = None) -> AsyncIterator[Runtime]:
    async with open_database(Location.of_profile(settings.data)) as db, AsyncExitStack() as stack:
        yield Runtime(settings, db, stack, working_folder or Path.cwd())
