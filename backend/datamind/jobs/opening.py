"""Start working on a data folder's jobs, and stop again."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy.exc import OperationalError

from datamind.analysis.models import Models
from datamind.analysis.recall.index import RecallIndex
from datamind.analysis.records.runs import end_abandoned_runs
from datamind.config import Settings
from datamind.db import Database, tables
from datamind.errors import StorageError
from datamind.jobs.models import ModelKeeper
from datamind.jobs.tasks import cleaning, ingest, questions, reports, runs
from datamind.jobs.worker import Worker
from datamind.jobs.workshop import Workshop
from datamind.knowledge.workspace import Workspace
from datamind.sandbox import Sandbox

_TASKS: Mapping[str, Callable[[Workshop, tables.Job], Awaitable[Sequence[str]]]] = {
    "ingest": ingest.perform,
    "clean": cleaning.perform,
    "questions": questions.perform,
    "run": runs.perform,
    "report": reports.perform,
}
_SWEEP_SECONDS = 10


@asynccontextmanager
async def open_workshop(
    db: Database, settings: Settings, sandbox: Sandbox, recall_index: RecallIndex, workspace: Workspace
) -> AsyncIterator[Workshop]:
    worker = Worker(db)

    async def fit_queues(models: Models) -> None:
        await worker.queues.widen("runs", models.runs_at_once)
        await worker.queues.widen("questions", models.questions.concurrency if models.questions else 1)

    models = ModelKeeper(db, settings.llm, fit_queues)
    workshop = Workshop(db, settings, sandbox, recall_index, workspace, models, worker)
    async with AsyncExitStack() as stack:
        try:
            # A second server would take this one's running jobs for interrupted ones.
            stack.enter_context(FileLock(db.folder / "serve.lock", blocking=False, thread_local=False))
        except Timeout:
            raise StorageError(
                f"A server is running on {db.folder} already. Use that one, or choose another DATAMIND__DATA__PROFILE."
            ) from None
        ingest.remove_unfinished_files(db)
        stack.push_async_callback(workshop.models.close)
        await stack.enter_async_context(worker.working(lambda job: _TASKS[job.kind](workshop, job)))
        workshop.models.start()
        stack.callback(asyncio.create_task(_sweep(db)).cancel)
        yield workshop


async def _sweep(db: Database) -> None:
    while True:
        # On a full disk, the next round tries again.
        with suppress(OperationalError):
            await end_abandoned_runs(db)
        await asyncio.sleep(_SWEEP_SECONDS)
