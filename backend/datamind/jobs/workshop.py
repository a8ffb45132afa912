"""The services that jobs work with. They are the ones that a command uses, kept open."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass

from datamind.analysis.analyst import Analyst
from datamind.analysis.models import Models
from datamind.analysis.recall.index import RecallIndex
from datamind.config import Settings
from datamind.db import Database
from datamind.jobs.dispatcher import Dispatcher
from datamind.jobs.models import ModelKeeper
from datamind.jobs.worker import Worker
from datamind.knowledge.workspace import Workspace
from datamind.sandbox import Sandbox


@dataclass(frozen=True)
class Workshop:
    db: Database
    settings: Settings
    sandbox: Sandbox
    recall_index: RecallIndex
    workspace: Workspace
    models: ModelKeeper
    worker: Worker
    dispatcher: Dispatcher

    @asynccontextmanager
    async def analyst(self, settings: Settings, *, needs_models: bool = True) -> AsyncIterator[Analyst]:
        async with self.models.use() if needs_models else nullcontext(Models()) as models:
            yield Analyst(
                self.db, settings, models, self.sandbox, recall_index=self.recall_index, workspace=self.workspace
            )
