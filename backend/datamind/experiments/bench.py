"""Analyse a table in a data folder of its own, with models and a sandbox that were started once."""

import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from datamind.analysis.finding import Finding
from datamind.analysis.journal import Listener
from datamind.config import Settings
from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database
from datamind.errors import DataMindError, RecallUnavailable, UnreadableData
from datamind.experiments.design import Condition
from datamind.experiments.trial import Trial, collect
from datamind.llm import ModelChoice, Progress
from datamind.runtime import Runtime
from datamind.sandbox import Sandbox
from datamind.vectors import Embedding


@dataclass(kw_only=True)
class _Guest(Runtime):
    """A runtime with its own settings and data, which borrows what is slow to start."""

    bench: "Bench"

    async def sandbox(self) -> Sandbox:
        return await self.bench.host.sandbox()

    def embedding(self, name: str, progress: Progress) -> Embedding:
        return self.bench.host.embedding(name, progress)

    async def model(self, spec: str, progress: Progress) -> ModelChoice:
        choice = await self.bench.model(spec)
        return replace(choice, llm=choice.llm.with_seed(self.settings.llm.seed)) if choice.llm else choice


@dataclass
class Bench:
    """`host` owns the models and the sandbox. Nothing is written to its data folder."""

    host: Runtime
    progress: Progress
    listener: Listener
    models: dict[str, ModelChoice] = field(default_factory=dict)

    async def model(self, spec: str) -> ModelChoice:
        if spec not in self.models:
            choice = await self.host.model(spec, self.progress)
            self.models[spec] = self.models.setdefault(choice.spec, choice)
        return self.models[spec]

    def settings(self, home: Path, condition: Condition, seed: int, questions: int, *, learn: bool) -> Settings:
        one_model = {"model": condition.model, "question_model": None, "code_model": None, "wording_model": None}
        changes = {
            "data": {"home": home, "profile": "default", "database_url": None, "chroma_url": None},
            "llm": {**one_model, "seed": seed, "reply_cache": False},
            "analysis": {"strategy": condition.strategy, "questions": questions},
            "recall": {"enabled": condition.recall, "learn": learn},
            "knowledge": {"in_analysis": False},
        }
        given = self.host.settings
        sections = {name: getattr(given, name).model_copy(update=values) for name, values in changes.items()}
        return given.model_copy(update=sections)

    async def analyse(self, table: Path, settings: Settings, sha256: str | None = None) -> Trial:
        """What `datamind analyze` does. The clock runs from the scan to the last finding."""
        async with open_database(settings.data.folder) as db, AsyncExitStack() as stack:
            runtime = _Guest(settings, db, stack, bench=self)
            as_read = await add_dataset(db, table, ReadOptions())
            if sha256 and as_read.sha256 != sha256:
                raise UnreadableData(f"{table} has changed since the experiment began. Put it back to go on.")
            dataset = await clean_dataset(db, as_read, await propose_recipe(db, as_read))
            analyst = await runtime.analyst(self.progress, self.listener)
            index = runtime.recall_index(self.progress)
            if settings.recall.enabled:
                await index.rebuild()
            findings: list[Finding] = []
            started = time.monotonic()
            await analyst.explore(dataset, None, findings)
            seconds = time.monotonic() - started
            # A model or a sandbox that has stopped says nothing about the condition, so the trial must not count.
            if stopped := next((finding for finding in findings if finding.error), None):
                raise DataMindError(stopped.text)
            # Nor must one that recall dropped out of, which would be a second baseline.
            if index.warned:
                raise RecallUnavailable(f"Recall failed on {table.name}, so that trial is not kept. Run this again.")
            return await collect(db, dataset, findings, seconds)
