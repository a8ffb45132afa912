"""A model scores each finding, knowing only the table's columns, the question and the answer."""

import hashlib
from collections.abc import Iterable
from typing import Literal

from datamind.analysis.describe import MAX_COLUMNS
from datamind.errors import BadReply, PromptTooLarge
from datamind.experiments.design import Record
from datamind.experiments.trial import Call, Run, Trial
from datamind.llm import LLM, ModelCall
from datamind.prompts import Prompt, render

MAX_SCORE_TOKENS = 32
MAX_FINDING_CHARACTERS = 1200

Score = Literal[1, 2, 3, 4, 5]


class Scores(Record):
    relevance: Score
    actionability: Score


class Judgement(Record):
    """`scores` is None where the judge gave no usable reply."""

    scores: Scores | None
    calls: list[Call]


def case_for(trial: Trial, run: Run) -> Prompt:
    """The run's origin, its rationale and what it recalled would give the condition away, so they stay out."""
    columns = trial.columns[:MAX_COLUMNS]
    return render("judge", columns=columns, question=run.question, finding=run.text[:MAX_FINDING_CHARACTERS])


def case_key(case: Prompt) -> str:
    return hashlib.sha256(case.text.encode()).hexdigest()[:24]


def cases(trials: Iterable[Trial], *, with_private: bool) -> dict[str, Prompt]:
    """Each distinct finding once. Sorting hides the order of the trials, and keeps a table's prefix in the cache."""
    distinct = {
        case_for(trial, run)
        for trial in trials
        for run in trial.runs
        if run.status == "succeeded" and (with_private or not run.private)
    }
    return {case_key(case): case for case in sorted(distinct, key=lambda case: case.text)}


async def judge(llm: LLM, case: Prompt) -> Judgement:
    calls: list[Call] = []

    async def record(call: ModelCall) -> None:
        calls.append(Call.model_validate(call, from_attributes=True))

    try:
        scores = await llm.structured(case, Scores, max_tokens=MAX_SCORE_TOKENS, record=record)
    except (BadReply, PromptTooLarge):
        scores = None
    return Judgement(scores=scores, calls=calls)
