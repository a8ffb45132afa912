"""The analysis service that every front end calls."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass
from functools import partial

from datamind.analysis.finding import Finding
from datamind.analysis.journal import Journal, Listener, record_model_call
from datamind.analysis.meanings.background import Background
from datamind.analysis.models import Models
from datamind.analysis.nodes.question_generator import question_generator
from datamind.analysis.quality import dataset_for, steps_proposed
from datamind.analysis.question import Question
from datamind.analysis.recall.index import RecallIndex
from datamind.analysis.recall.recollection import Recollection
from datamind.analysis.records.questions import Place, store_question
from datamind.analysis.run import run_question
from datamind.analysis.scan import Family, scan_table
from datamind.analysis.state import RunContext
from datamind.config import Settings
from datamind.datasets.store import Dataset
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.knowledge.workspace import Workspace
from datamind.sandbox import Sandbox


@dataclass(frozen=True)
class Proposal:
    """A batch of questions. Each is stored as it arrives, and the model's arrive last."""

    questions: AsyncIterator[Question]
    family: Family
    recollection: Recollection


@dataclass(frozen=True)
class Analyst:
    db: Database
    settings: Settings
    models: Models
    sandbox: Sandbox
    listener: Listener = lambda change: None
    recall_index: RecallIndex | None = None
    workspace: Workspace | None = None
    # The conversation whose own memories count too.
    session: str | None = None

    async def ask(
        self,
        dataset: Dataset,
        question: Question,
        family: Family | None = None,
        queued: tables.AnalysisRun | None = None,
    ) -> Finding:
        """Answer one question, in a new run or in the `queued` one. Without a `family`, it is judged on its own."""
        recollection = self._recollection(dataset)
        finding = await self._answer(dataset, question, family or Family(), recollection, queued)
        await recollection.learn()
        return finding

    async def propose(self, dataset: Dataset, goal: str | None, batch_id: str) -> Proposal:
        """Proposing under the same `batch_id` again, as after a crash, stores nothing twice."""
        count, use_rag = self.settings.analysis.questions, self.settings.recall.enabled
        scan = await asyncio.to_thread(scan_table, dataset, goal, count)
        family, recollection = scan.family.with_room_for(count), self._recollection(dataset)
        async with self.db.write() as session:
            await session.merge(
                tables.Exploration(
                    id=batch_id, dataset_id=dataset.id, goal=goal, use_rag=use_rag, family=family.to_json()
                )
            )
        record = partial(record_model_call, self.db, dataset.id, None)
        llm = self.models.questions
        notes = await self._background.of_table(dataset) if llm else []
        questions = question_generator(dataset, scan, recollection, goal, self.settings, llm, record, notes)

        async def stored() -> AsyncIterator[Question]:
            position = 0
            async for question in questions:
                async with self.db.write() as session:
                    row = await store_question(session, dataset.id, question, Place(batch_id, position))
                position += 1
                yield question.model_copy(update={"id": row.id})

        return Proposal(stored(), family, recollection)

    async def explore(self, dataset: Dataset, goal: str | None, findings: list[Finding]) -> None:
        """Choose questions and answer them, as `answer_all` does."""
        proposal = await self.propose(dataset, goal, new_id())
        await self.answer_all(dataset, proposal.questions, proposal.family, findings, proposal.recollection)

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
        slots = asyncio.Semaphore(self.models.runs_at_once)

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

    @property
    def _background(self) -> Background:
        return Background(self.workspace if self.settings.knowledge.in_analysis else None, self.session)

    def _recollection(self, dataset: Dataset) -> Recollection:
        recall = self.settings.recall
        return Recollection(self.recall_index if recall.enabled else None, dataset, recall.min_similarity)

    async def _answer(
        self,
        dataset: Dataset,
        question: Question,
        family: Family,
        recollection: Recollection,
        queued: tables.AnalysisRun | None = None,
    ) -> Finding:
        stage = dataset_for(question, dataset)
        journal = Journal(self.db, stage, question, self.listener, queued.id if queued else new_id(), bool(queued))
        context = RunContext(
            stage, self.settings, self.models, self.sandbox, journal, family, recollection, self._background
        )
        return await run_question(context, steps_proposed(question, dataset), queued.script if queued else None)
