"""Keep the models open for as long as the process runs, and open them again after an outage."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal

from datamind.analysis.models import Models, open_models
from datamind.config import LLMSettings
from datamind.db import Database
from datamind.errors import ModelUnavailable
from datamind.jobs.queue import WIDTHS, Lane
from datamind.jobs.rows import Activity
from datamind.llm import ModelChoice, get_llm

ModelState = Literal["starting", "ready", "failed"]


@dataclass
class ModelKeeper:
    db: Database
    settings: LLMSettings
    state: ModelState = "starting"
    activity: Activity | None = None
    error: str | None = None
    models: Models = field(default_factory=Models)
    _opening: asyncio.Task[Models] | None = None
    _open_ones: AsyncExitStack = field(default_factory=AsyncExitStack)
    _users: int = 0
    _unused: asyncio.Condition = field(default_factory=asyncio.Condition)

    @property
    def standing(self) -> ModelState:
        """Its state as other workers see it. `auto` that found no model can work, but any real model does better."""
        wanted = zip(self.settings.specs, (self.models.questions, self.models.code, self.models.wording), strict=True)
        fell_back = any(llm is None and spec.strip().lower() != "none" for spec, llm in wanted)
        return "failed" if self.state == "ready" and fell_back else self.state

    @property
    def widths(self) -> dict[Lane, int]:
        """How many jobs of each lane these models can serve at once."""
        questions = self.models.questions
        return {**WIDTHS, "runs": self.models.runs_at_once, "questions": questions.concurrency if questions else 1}

    def start(self) -> asyncio.Task[Models]:
        """In a task of its own, so that a job which is cancelled meanwhile does not take a download with it."""
        if self._opening is None or (self.state == "failed" and self._opening.done()):
            self.state, self.error = "starting", None
            self._opening = asyncio.create_task(self._open())
            self._opening.add_done_callback(self._note_failure)
        return self._opening

    @asynccontextmanager
    async def use(self) -> AsyncIterator[Models]:
        models = await asyncio.shield(self.start())
        self._users += 1
        try:
            yield models
        except ModelUnavailable as error:
            self.state, self.error = "failed", str(error)
            raise
        finally:
            self._users -= 1
            async with self._unused:
                self._unused.notify_all()

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.gather(self._opening, return_exceptions=True)
        await self._open_ones.aclose()

    async def _open(self) -> Models:
        async with self._unused:
            await self._unused.wait_for(lambda: not self._users)
        await self._open_ones.aclose()
        self.models = await open_models(self.db, self.settings, self._open_one)
        self.state, self.activity, self.error = "ready", None, None
        return self.models

    async def _open_one(self, spec: str) -> ModelChoice:
        return await self._open_ones.enter_async_context(get_llm(spec, self.settings, self._show))

    def _show(self, activity: str, done: int | None, total: int | None) -> None:
        self.activity = Activity(activity, done, total)

    def _note_failure(self, opening: asyncio.Task[Models]) -> None:
        if not opening.cancelled() and (error := opening.exception()):
            self.state, self.activity, self.error = "failed", None, str(error)
