"""What a server or a worker does beside its jobs, for as long as it lives."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from datamind.analysis.records.runs import end_abandoned_runs
from datamind.errors import DatabaseUnavailable
from datamind.jobs.queue import Queues
from datamind.jobs.roster import SILENT_REPORTS
from datamind.jobs.worker import Worker

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.5


@asynccontextmanager
async def upkeep(worker: Worker, queues: Queues, silence_seconds: float, *, takes_jobs: bool) -> AsyncIterator[None]:
    """Each duty has a task of its own: DBOS can keep one waiting for a minute after an outage."""
    roster, has_reported = worker.roster, asyncio.Event()

    async def report(*, is_regular: bool = True) -> None:
        await roster.report(is_regular=is_regular)
        has_reported.set()

    async def report_regularly() -> None:
        await report()
        # No job would try the model again while another worker takes them all.
        if roster.models.state == "failed" and await roster.has_other_with_model():
            roster.models.start()

    async def watch() -> None:
        await worker.keep_in_touch()
        if any(each.id == worker.id and each.model_state != roster.models.standing for each in roster.workers):
            await report(is_regular=False)

    async def refill() -> None:
        await has_reported.wait()
        has_reported.clear()
        if roster.is_senior:
            await roster.refill(queues)

    pause = silence_seconds / SILENT_REPORTS
    # One duty tells of an outage for all.
    duties = [_repeat(lambda: end_abandoned_runs(worker.db), pause, logging.WARNING)]
    if takes_jobs:
        duties += [_repeat(report_regularly, pause), _repeat(watch, _WATCH_SECONDS), _repeat(refill, 0)]
    tasks = [asyncio.create_task(duty) for duty in duties]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(duty: Callable[[], Awaitable[None]], pause_seconds: float, outage_level: int = logging.DEBUG) -> None:
    while True:
        try:
            await duty()
        except DatabaseUnavailable as error:
            log.log(outage_level, "%s", error)
        except Exception:
            log.exception("The worker's upkeep failed, and is tried again.")
        await asyncio.sleep(pause_seconds)
