"""`datamind.analyze` and `datamind.ask`. They use the same settings and data folder as the command line."""

import os
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from datamind import errors
from datamind.analysis import finding
from datamind.analysis.analyst import Analyst
from datamind.analysis.question import checked_text, user_question
from datamind.analysis.records.runs import RunUpdate
from datamind.config import Settings, Strategy, load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import Dataset
from datamind.library.blocking import run_blocking
from datamind.library.results import Analysis, Finding
from datamind.library.sources import Source, read_options, take_in
from datamind.reports import build_report, save_report
from datamind.runtime import open_runtime

Result = TypeVar("Result")


def analyze(
    source: Source,
    *,
    goal: str | None = None,
    questions: int | None = None,
    model: str | None = None,
    strategy: Strategy | None = None,
    recall: bool | None = None,
    clean: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **reading: Any,
) -> Analysis:
    """Propose questions about a table and answer them.

    `source` is a path, a URL, kaggle:owner/slug, or a pandas or Polars frame. The other arguments are the flags of
    `datamind analyze`, those for reading a file included, such as `sheet="2024"`. Raises DataMindError.
    """
    aim = checked_text(goal, "goal") if goal else None
    settings = load_settings(
        llm={"model": model}, analysis={"strategy": strategy, "questions": questions}, recall={"enabled": recall}
    )

    async def work(analyst: Analyst, dataset: Dataset) -> Analysis:
        findings: list[finding.Finding] = []
        await analyst.explore(dataset, aim, findings)
        finding.raise_if_nothing_could_run(findings)
        report = build_report(dataset, findings, model=analyst.models.name, goal=aim)
        await save_report(analyst.db, report)
        return Analysis(report)

    return run_blocking(_on_table(work, settings, source, read_options(reading), clean, _Notes(quiet)))


def ask(
    source: Source,
    question: str,
    *,
    fields: Sequence[str] = (),
    model: str | None = None,
    strategy: Strategy | None = None,
    recall: bool | None = None,
    clean: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **reading: Any,
) -> Finding:
    """Answer one question about a table. Each of `fields` names a value that you want in `.answer`.

    A question that cannot be answered comes back with the status `declined` or `failed`, and the reason in `.text`.
    The other arguments are those of `analyze`.
    """
    if not isinstance(question, str):
        raise errors.InvalidSetting('Give the table first and the question second, as in ask(table, "Mean price?").')
    asked = user_question(question, [fields] if isinstance(fields, str) else fields)
    settings = load_settings(llm={"model": model}, analysis={"strategy": strategy}, recall={"enabled": recall})

    async def work(analyst: Analyst, dataset: Dataset) -> Finding:
        found = await analyst.ask(dataset, asked)
        finding.raise_if_nothing_could_run([found])
        return Finding._of(found)

    return run_blocking(_on_table(work, settings, source, read_options(reading), clean, _Notes(quiet, of_runs=False)))


class _Notes:
    """Progress on stderr, one line for each step."""

    def __init__(self, quiet: bool, *, of_runs: bool = True) -> None:
        self._quiet, self._of_runs, self._last = quiet, of_runs, ""

    def say(self, activity: str, done: int | None = None, total: int | None = None) -> None:
        if not self._quiet and activity != self._last:
            self._last = activity
            print("".join(filter(str.isprintable, activity)), file=sys.stderr)

    def run(self, change: RunUpdate) -> None:
        if self._of_runs and change.status != "running":
            self.say(f"{'Answered' if change.status == 'succeeded' else 'Not answered'}: {change.question}")


async def _on_table(
    work: Callable[[Analyst, Dataset], Awaitable[Result]],
    settings: Settings,
    source: Source,
    options: ReadOptions,
    clean: str | os.PathLike[str] | None,
    notes: _Notes,
) -> Result:
    async with open_runtime(settings) as runtime:
        await runtime.sandbox()
        dataset = await take_in(runtime, source, options, clean, notes.say)
        analyst = await runtime.analyst(notes.say, notes.run)
        for choice in analyst.models.choices:
            notes.say(f"Model: {choice.spec}. {choice.reason}" + " Prompts leave this machine." * choice.hosted)
        return await work(analyst, dataset)
