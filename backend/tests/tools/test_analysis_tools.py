import pytest

from datamind.errors import NotFound


@pytest.fixture(autouse=True)
def _sandbox(tools, warm_sandbox, penguins):
    tools.sandbox = warm_sandbox


async def test_a_question_is_answered_and_can_be_found_again(tools):
    question = "Does body mass differ by species?"
    await tools("dataset_ask", dataset="penguins", question="What is the mean flipper length?")
    await tools("dataset_ask", dataset="penguins", question=question)
    asked = await tools("dataset_ask", dataset="penguins.csv", question=question)

    found = (await tools("insight_search", query="the mass of a species"))["findings"]

    assert asked["finding"]["verdict"] == "supported"
    assert [each["insight_id"] for each in found] == [asked["insight_id"]]
    assert len((await tools("insight_search"))["findings"]) == 2


async def test_a_declined_question_gives_its_reason_and_no_evidence(tools):
    arguments = {"dataset": "penguins", "question": "What is the mean salary?"}

    result = (await tools.toolbox.call("dataset_ask", arguments)).result

    assert result.evidence() == []
    assert "salary" in result.why_empty()


async def test_a_dataset_is_profiled_and_analysed(tools):
    profile = await tools("dataset_profile", dataset="penguins")
    analysed = await tools("dataset_analyze", dataset="penguins", questions=2)

    assert (profile["row_count"], profile["column_count"]) == (344, 8)
    assert [each["finding"]["status"] for each in analysed["findings"]] == ["succeeded"] * 2
    assert analysed["receipt"]["tool"] == "dataset_analyze"
    with pytest.raises(NotFound, match="nearest are: penguins"):
        await tools("dataset_profile", dataset="pengiuns")
