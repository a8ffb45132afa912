"""The analysis service that every front end calls."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from datamind.analysis.finding import Finding
from datamind.analysis.journal import Journal, Listener, record_model_call
from datamind.analysis.nodes.question_generator import question_generator
from datamind.analysis.question import Question
from datamind.analysis.run import run_question
from datamind.analysis.scan import pairs_scanned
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

    async def ask(self, dataset: Dataset, text: str) -> Finding:
        question = Question(text=text)
        return await run_question(self._context(dataset, question), tests=1)

    async def propose(self, dataset: Dataset, goal: str | None = None) -> list[Question]:
        record = partial(record_model_call, self.db, dataset.id, None)
        return await question_generator(dataset, goal, self.settings, self.models.questions, record)

    async def answer_all(self, dataset: Dataset, questions: Sequence[Question], findings: list[Finding]) -> None:
        """Add to `findings` in the questions' order. If this is cancelled, it still adds those that finished."""
        tests = pairs_scanned(dataset.profile) + len(questions)
        # One more than the model can serve, so that the sandbox works while the model does.
        models = (self.models.code, self.models.wording)
        slots = asyncio.Semaphore(1 + max((llm.concurrency for llm in models if llm), default=1))
        finished: dict[int, Finding] = {}

        async def answer(position: int, question: Question) -> None:
            async with slots:
                finished[position] = await run_question(self._context(dataset, question), tests)

        try:
            async with asyncio.TaskGroup() as group:
                for position, question in enumerate(questions):
                    group.create_task(answer(position, question))
        finally:
            findings.extend(finished[position] for position in sorted(finished))

    def _context(self, dataset: Dataset, question: Question) -> RunContext:
        journal = Journal(self.db, dataset, question, self.listener)
        return RunContext(dataset, self.settings, self.models, self.sandbox, journal)
