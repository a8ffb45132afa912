"""The tool for a caller that writes its own analysis."""

import asyncio
from pathlib import Path

from pydantic import Field

from datamind.db.base import new_id
from datamind.methods.outcome import CHART_FILE, Caveat, Fact
from datamind.tools.catalog.analysis import OnDataset
from datamind.tools.context import Context
from datamind.tools.tool import Evidence, Result, Tool, tool

_LONGEST_STDOUT = 12_000
_LONGEST_STDERR = 4000
_MOST_FACTS = 200
_MOST_CAVEATS = 20


class Script(OnDataset):
    script: str = Field(
        min_length=1,
        max_length=100_000,
        description="Python. `df`, `pd`, `np` and `plt` are ready, and scipy, statsmodels, sklearn and seaborn can be "
        "imported. Print what you want back. The last figure is returned. It has no network and no files of the "
        "user's. For tested analyses: `from datamind import methods; methods.show(methods.summary(df, 'price'))`, "
        "and `methods.__all__` names the rest.",
    )


class Ran(Result):
    filename: str
    exit_code: int
    stdout: str
    stderr: str = Field(description="If the script failed, its last line says why.")
    facts: dict[str, Fact] = Field(description="What the script's calls of datamind.methods found.")
    caveats: list[Caveat]
    chart: Path | None

    def evidence(self) -> list[Evidence]:
        failure = f"The script failed with exit code {self.exit_code}.\n" if self.exit_code else ""
        texts = (failure + self.stderr, self.stdout)
        return [Evidence(source=f"Script on {self.filename}", text=text.rstrip()) for text in texts if text.strip()]

    def why_empty(self) -> str:
        return "The script printed nothing."


@tool("read")
async def dataset_run_script(context: Context, arguments: Script) -> Ran:
    """Run a Python script of your own in a sandbox, with a dataset as the pandas frame `df`."""
    from datamind.analysis.facts import method_facts, read_outcomes
    from datamind.analysis.journal import run_folder
    from datamind.datasets.load import load_cleaned

    dataset = await load_cleaned(context.workspace.db, await context.workspace.sql.dataset_id(arguments.dataset))
    folder = run_folder(dataset.table.parent, new_id())
    async with context.analyst() as analyst:
        execution = await analyst.sandbox.run(arguments.script, dataset.table, folder, model_written=True)
    outcomes = await asyncio.to_thread(read_outcomes, execution, folder)
    return Ran(
        filename=dataset.filename,
        exit_code=execution.exit_code,
        stdout=_ends(execution.stdout, _LONGEST_STDOUT),
        stderr=_ends(execution.stderr, _LONGEST_STDERR),
        facts=dict(list(method_facts(outcomes, []).items())[:_MOST_FACTS]),
        caveats=[caveat for outcome in outcomes for caveat in outcome.caveats][:_MOST_CAVEATS],
        chart=folder / CHART_FILE if CHART_FILE in execution.output_files else None,
    )


def _ends(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return f"{text[: longest // 2]}…\n[The middle is left out. Print less to see it all.]\n…{text[-longest // 2 :]}"


TOOLS: tuple[Tool, ...] = (dataset_run_script,)
