from datamind.experiments.judge import case_for, cases, judge
from tests.experiments.samples import run, trial
from tests.scripted import ScriptedModel


def test_a_finding_is_one_case_wherever_it_came_from():
    baseline = trial([run("a", "b"), run("c", status="failed")])
    with_recall = trial([run("a", "b", origin="model", recalled_from=["past.csv"], attempts=2), run("d")])

    docket = cases([with_recall, baseline], with_private=True)

    assert [case.messages[-1].text.splitlines()[1] for case in docket.values()] == [
        "Question: What about a and b?",
        "Question: What about d?",
    ]
    assert list(docket) == list(cases([baseline, with_recall], with_private=True))


def test_a_finding_that_no_model_may_see_is_kept_from_the_judge():
    assert cases([trial([run("email", private=True)])], with_private=False) == {}


async def test_a_score_off_the_scale_is_no_score():
    model = ScriptedModel([{"relevance": 4, "actionability": 2}, {"relevance": 9, "actionability": 2}])
    case = case_for(trial([]), run("a"))

    first, second = await judge(model.llm, case), await judge(model.llm, case)

    assert (first.scores.relevance, first.scores.actionability) == (4, 2)
    assert second.scores is None
    assert "relevance" in second.calls[0].error
