"""An experiment from start to end: record its design, run what is left of it, and write the results."""

import asyncio
from contextlib import suppress
from pathlib import Path

from datamind.experiments import page
from datamind.experiments.bench import Bench
from datamind.experiments.design import Design
from datamind.experiments.prices import Prices
from datamind.experiments.results import Results
from datamind.experiments.runner import Runner
from datamind.experiments.sheets import sheets
from datamind.experiments.workspace import open_workspace

PAGE_FILE = "experiment.html"


async def conduct(design: Design, tables: Path, out: Path, prices: Prices, bench: Bench) -> Results:
    with open_workspace(out) as workspace:
        registration = workspace.register(design)
        runner = Runner(design, tables, workspace, bench)
        finished = False
        # Ctrl-C arrives as a cancellation. What is finished by then still makes a page, which says so.
        with suppress(asyncio.CancelledError):
            await runner.run()
            finished = True
        results = Results(design, registration.recorded_at, runner.trials, runner.judgements, prices, finished)
        for name, content in {**sheets(results), PAGE_FILE: page.render(results)}.items():
            workspace.write(name, content)
    return results
