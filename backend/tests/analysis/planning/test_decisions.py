import pytest

from datamind.analysis.planning.decisions import Decisions
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from tests.analysis.planning.tables import staff
from tests.scripted import ScriptedModel

_PAY = "What is the average remuneration?"


@pytest.fixture
def decide(datasets):
    async def record(call):
        pass

    return lambda text, model: Decisions(text, datasets["staff"].profile, model.llm, record)


async def test_rules_alone_ask_the_model_nothing(plan, decide):
    model, text = ScriptedModel([]), "What is the average salary?"
    await plan("staff", text, decisions=decide(text, model))
    assert model.requests == []


async def test_a_synonym_links_a_word_and_the_answer_says_so(plan, decide):
    model = ScriptedModel([{"synonyms": ["salary", "wage"]}, {"column": "salary"}])
    made = await plan("staff", _PAY, decisions=decide(_PAY, model))
    assert (made.columns, made.assumptions) == (["salary"], ['"remuneration" was taken to mean salary.'])
    assert "bonus" not in model.requests[0].text


@pytest.mark.parametrize(
    "replies",
    [
        {"synonyms": [{"synonyms": ["reward"]}]},
        {"synonyms": [{"synonyms": ["salary"]}], "column": [{"column": "age"}]},
        {"synonyms": lambda _: "no JSON"},
    ],
    ids=["no synonym is a column", "the choice is no synonym", "a bad reply"],
)
async def test_the_model_cannot_force_a_column(plan, decide, replies):
    with pytest.raises(Lacking, match="remuneration"):
        await plan("staff", _PAY, decisions=decide(_PAY, ScriptedModel(replies)))


async def test_the_model_names_a_missing_operation(answer, decide):
    decisions = decide("salary?", ScriptedModel([{"operation": "average"}]))
    assert await answer("staff", "salary?", decisions=decisions) == {"answer": pytest.approx(staff.salary.mean())}


async def test_another_operation_is_handed_over(plan, decide):
    with pytest.raises(Uncovered):
        await plan("staff", "salary?", decisions=decide("salary?", ScriptedModel([{"operation": "other"}])))
