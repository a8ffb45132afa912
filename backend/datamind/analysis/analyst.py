"""The analysis service that every front end calls."""

import asyncio
from collections.abc import AsyncIterable
from dataclasses import dataclass
from functools import partial

from datamind.analysis.finding import Finding
from datamind.analysis.journal import Journal, Listener, record_model_call
from datamind.analysis.nodes.question_generator import question_generator
from datamind.analysis.quality import dataset_for, steps_proposed
from datamind.analysis.question import Question
from datamind.analysis.recall.index import RecallIndex
from datamind.analysis.recall.recollection import Recollection
from datamind.analysis.run import run_question
from datamind.analysis.scan import Family, scan_table
from datamind.analysis.state import Models, RunContext
from datamind.config import Settings
from datamind.datasets.store import Dataset
from datamind.db import Database
from datamind.sandbox import Sandbox


@dataclass(frozen=True)
class Analyst:
    db: Database
    settings: Settings
    models: Models
    sandbox: Sandbox
    listener: Listener = lambda change: None
    recall_index: RecallIndex | None = None

    async def ask(self, dataset: Dataset, question: Question) -> Finding:
        recollection = self._recollection(dataset)
        finding = await self._answer(dataset, question, Family(), recollection)
        await recollection.learn()
        return finding

    async def explore(self, dataset: Dataset, goal: str | None, findings: list[Finding]) -> None:
        """Choose questions and answer them, as `answer_all` does."""
        count = self.settings.analysis.questions
        scan = await asyncio.to_thread(scan_table, dataset, goal, count)
        record = partial(record_model_call, self.db, dataset.id, None)
        recollection = self._recollection(dataset)
        questions = question_generator(dataset, scan, recollection, goal, self.settings, self.models.questions, record)
        await self.answer_all(dataset, questions, scan.family.with_room_for(count), findings, recollection)

    async def answer_all(
        self,
        dataset: Dataset,
        questions: AsyncIterable[Question],
        family: Family,
        findings: list[Finding],
        recollection: Recollection | None = None,
    ) -> None:
        """Start each question as it arrives, and add to `findings` in their order.

        If this is cancelled, it still adds those that finished.
        """
        recollection = recollection or self._recollection(dataset)
        # One more than the model can serve, so that the sandbox works while the model does.
        models = (self.models.code, self.models.wording)
        slots = asyncio.Semaphore(1 + max((llm.concurrency for llm in models if llm), default=1))

        # Ctrl-C can cancel a task in its very last step, and that would discard a result that it returned.
        finished: dict[int, Finding] = {}

        async def answer(place: int, question: Question) -> None:
            async with slots:
                finished[place] = await self._answer(dataset, question, family, recollection)

        runs: list[asyncio.Task[None]] = []
        try:
            async for question in questions:
                runs.append(asyncio.create_task(answer(len(runs), question)))
            await asyncio.gather(*runs)
        finally:
            for run in runs:
                if not run.cancelling():
                    run.cancel()
            await asyncio.gather(*runs, return_exceptions=True)
            findings.extend(finished[place] for place in sorted(finished))
        await recollection.learn()

    def _recollection(self, dataset: Dataset) -> Recollection:
        recall = self.settings.recall
        return Recollection(self.recall_index if recall.enabled else None, dataset, recall.min_similarity)

    async def _answer(
        self, dataset: Dataset, question: Question, family: Family, recollection: Recollection
    ) -> Finding:
        stage = dataset_for(question, dataset)
        journal = Journal(self.db, stage, question, self.listener)
        context = RunContext(stage, self.settings, self.models, self.sandbox, journal, family, recollection)
        return await run_question(context, steps_proposed(question, dataset))
