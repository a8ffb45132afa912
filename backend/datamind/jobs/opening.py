"""Start working on a profile's jobs, and stop again."""

import logging
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from datamind.analysis.recall.index import RecallIndex
from datamind.config import Settings
from datamind.datasets.removal import finish_deletions
from datamind.datasets.staging import remove_abandoned_staging
from datamind.db import Database
from datamind.db.job_tables import Job
from datamind.errors import DatabaseUnavailable
from datamind.jobs.dispatcher import Dispatcher
from datamind.jobs.models import ModelKeeper
from datamind.jobs.queue import open_queues
from datamind.jobs.removal import tidy_if_deleted
from datamind.jobs.roster import Roster
from datamind.jobs.tasks import cleaning, ingest, questions, reports, runs
from datamind.jobs.upkeep import upkeep
from datamind.jobs.worker import Worker
from datamind.jobs.workshop import Workshop
from datamind.knowledge.workspace import Workspace
from datamind.sandbox import Sandbox

log = logging.getLogger(__name__)

_TASKS: Mapping[str, Callable[[Workshop, Job], Awaitable[Sequence[str]]]] = {
    "ingest": ingest.perform,
    "clean": cleaning.perform,
    "questions": questions.perform,
    "run": runs.perform,
    "report": reports.perform,
}


@asynccontextmanager
async def open_workshop(
    db: Database,
    settings: Settings,
    sandbox: Sandbox,
    recall_index: RecallIndex,
    workspace: Workspace,
    takes_jobs: bool,
) -> AsyncIterator[Workshop]:
    models = ModelKeeper(db, settings.llm)
    worker = Worker(db, Roster(db, f"{socket.gethostname()}-{secrets.token_hex(4)}", models))

    async def perform(job: Job) -> Sequence[str]:
        async with tidy_if_deleted(db, job):
            with db.fenced(job.ticket):
                return await _TASKS[job.kind](workshop, job)

    for folder in (db.folder / "datasets", ingest.uploads_folder(db)):
        remove_abandoned_staging(folder)
    await finish_deletions(db)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(models.close)
        if takes_jobs:
            # Before the queue hands it a ticket, which would otherwise look like a dead worker's.
            await worker.roster.report()
            stack.push_async_callback(_leave, worker.roster)
        opening = open_queues(db.location, worker.id, worker.execute if takes_jobs else None)
        queues = await stack.enter_async_context(opening)
        dispatcher = Dispatcher(db, queues, worker)
        workshop = Workshop(db, settings, sandbox, recall_index, workspace, models, worker, dispatcher)
        models.start()
        await stack.enter_async_context(upkeep(worker, queues, settings.worker.silence_seconds, takes_jobs=takes_jobs))
        worker.start(queues, perform)
        stack.push_async_callback(worker.stop, 0)
        yield workshop


async def _leave(roster: Roster) -> None:
    try:
        await roster.leave()
    except DatabaseUnavailable as error:
        log.warning("This worker's jobs start again once another finds it silent. %s", error)
