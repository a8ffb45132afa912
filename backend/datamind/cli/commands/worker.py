import asyncio
import gc
from contextlib import suppress

from datamind.cli import flags
from datamind.cli.terminal import out, plain


def worker(model: flags.Model = None) -> None:
    """Take jobs that a server has accepted, on this computer or another."""
    from datamind.cli.telling import start_telling
    from datamind.config import load_settings
    from datamind.jobs.stopping import stop_on_signals
    from datamind.runtime import open_runtime

    settings = load_settings(llm={"model": model})
    tell = start_telling(settings)

    async def work() -> None:
        async with open_runtime(settings) as runtime:
            workshop, is_told = await runtime.workshop(takes_jobs=True), asyncio.Event()
            stop_on_signals(workshop.worker, lambda _: is_told.set())
            # What has been imported by now never dies, and need not be walked.
            gc.freeze()
            out.print(plain(f"Worker {workshop.worker.id} takes the jobs of {runtime.db.folder}"), soft_wrap=True)
            workshop.models.start().add_done_callback(tell.model_outcome)
            await is_told.wait()
            await workshop.worker.stop(settings.worker.grace_seconds)

    with suppress(KeyboardInterrupt):
        asyncio.run(work())
