"""Which questions an analysis asks."""

import pytest

from datamind.errors import BadReply, ModelUnavailable
from tests.scripted import ScriptedModel


def proposal(method, question, rationale="It may matter.", **columns):
    return {"method": method, **columns, "question": question, "rationale": rationale}


SEXES = proposal("counts", "How many birds of each sex are there?", column="sex")


@pytest.fixture
def explore(analyst, penguins):
    async def run(reply, questions=6):
        model = ScriptedModel({"questions": [reply], "insight": lambda prompt: BadReply("unusable")})
        findings = []
        await analyst(model, questions=questions).explore(penguins, None, findings)
        return findings, [finding for finding in findings if finding.origin == "model"]

    return run


async def test_the_models_questions_join_the_checks_and_the_scans(explore):
    findings, (proposed,) = await explore({"questions": [SEXES]})

    assert len({finding.question for finding in findings}) == 6
    assert {finding.category for finding in findings} == {"preprocessing", "eda"}
    assert (proposed.question, proposed.rationale) == (SEXES["question"], "It may matter.")
    assert proposed.facts["count[male]"] == 168


async def test_a_repeat_is_asked_once(explore):
    findings, proposed = await explore({"questions": [SEXES, SEXES | {"question": "And what about sex?"}]})

    assert (len(findings), len(proposed)) == (6, 1)


@pytest.mark.parametrize("text", ["How heavy are 3 Gentoos?", "What is the distribution of sex among nesting birds?"])
async def test_words_that_ask_for_something_else_give_way_to_the_methods(explore, text):
    _, (proposed,) = await explore({"questions": [proposal("counts", text, column="sex")]})

    assert proposed.question == "How are the rows divided by sex?"


@pytest.mark.parametrize("rationale", ["Males are 60% of them.", "Heavy parcels may be slower."])
async def test_a_rationale_with_a_figure_or_from_the_prompt_is_dropped(explore, rationale):
    _, (proposed,) = await explore({"questions": [SEXES | {"rationale": rationale}]})

    assert proposed.rationale not in (rationale, "")


async def test_an_invented_column_leaves_the_scans_questions(explore):
    findings, proposed = await explore({"questions": [SEXES | {"column": "plumage"}]})

    assert (len(findings), proposed) == (6, [])


async def test_a_model_that_is_unavailable_stops_the_analysis(explore):
    with pytest.raises(ModelUnavailable, match="key"):
        await explore(ModelUnavailable("The key is wrong."))
