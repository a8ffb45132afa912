from dataclasses import replace
from functools import partial

import pytest

from datamind.analysis.models import Models, earlier_reply
from datamind.analysis.question import Question
from datamind.db import tables
from datamind.errors import ModelTimeout
from tests.scripted import ScriptedModel

MEAN = "print('mean:', df['body_mass_g'].mean())"
SUM = "print('sum:', df['body_mass_g'].sum())"


@pytest.fixture
def ask(analyst, db, penguins):
    async def run(model, text="Body mass?"):
        models = Models(code=model.llm.with_cache(partial(earlier_reply, db)))
        return await replace(analyst(strategy="code"), models=models).ask(penguins, Question(text=text))

    return run


async def test_the_same_question_gets_the_same_answer_at_no_cost(ask, rows):
    first, second = await ask(ScriptedModel([MEAN])), await ask(ScriptedModel([SUM]))

    assert (second.facts, second.tokens) == (first.facts, 0)
    assert [call.replayed for call in await rows(tables.ModelCallRecord)] == [False, True]


async def test_another_question_or_seed_is_asked_afresh(ask):
    await ask(ScriptedModel([MEAN]))

    assert "sum" in (await ask(ScriptedModel([SUM]), "All the body mass?")).facts
    assert "sum" in (await ask(ScriptedModel([SUM], seed=1))).facts


async def test_a_failed_call_is_not_replayed(ask):
    assert (await ask(ScriptedModel([ModelTimeout("slow")]))).status == "failed"
    assert (await ask(ScriptedModel([MEAN]))).status == "succeeded"
