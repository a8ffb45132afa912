"""Every route through the graph, with a scripted model and everything else real."""

import asyncio
from dataclasses import replace

import pytest

from datamind.analysis.planning.catalog import question_for
from datamind.analysis.planning.expressions import equals
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.steps import Filter
from datamind.analysis.question import Question, user_question
from datamind.config import SandboxSettings
from datamind.db import tables
from datamind.errors import BadReply, ModelTimeout, ModelUnavailable
from datamind.sandbox import Sandbox
from datamind.sandbox.mechanisms import Mechanisms
from tests.analysis.conftest import answer_all
from tests.scripted import ScriptedModel

MASS = "What is the mean body mass?"
ASKED = Question(text=MASS)
MEAN = "print('mean_mass:', df['body_mass_g'].mean())"
SILENT = "df = df.dropna()"
WORDED = {"answer": "The mean body mass is 4,202 g."}
BY_SPECIES = question_for(Call(method="compare_groups", columns={"value": "body_mass_g", "by": "species"}), "scan")


async def answer(analyst, dataset, *questions):
    return await answer_all(analyst, dataset, questions)


async def test_a_script_that_works_goes_straight_through(analyst, penguins, route):
    model = ScriptedModel([f"Here you are:\n```python\n{MEAN}\n```\nEnjoy.", WORDED])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert route() == ["code_generator", "sandbox_execute", "result_analyzer", "insight_writer"]
    assert (finding.status, finding.strategy, finding.verdict) == ("succeeded", "code", "unchecked")
    assert finding.facts == {"mean_mass": pytest.approx(4201.754386)}
    assert (finding.text, finding.wording, finding.columns) == (WORDED["answer"], "model", ["body_mass_g"])


async def test_the_corrector_sees_the_traceback(analyst, penguins, route):
    model = ScriptedModel(["print(df['weight'].mean())", MEAN, WORDED])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert "KeyError: 'weight'" in model.requests[1].text
    assert route()[1:4] == ["sandbox_execute", "code_corrector", "sandbox_execute"]
    assert (finding.status, finding.attempts) == ("succeeded", 2)


async def test_it_gives_up_after_the_last_attempt_and_keeps_the_traceback(analyst, penguins, route, rows):
    model = ScriptedModel([f"print(df['{name}'].mean())" for name in ("a", "b", "c")])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert route()[-2:] == ["sandbox_execute", "give_up"]
    assert (finding.status, finding.attempts) == ("failed", 3)
    (run,) = await rows(tables.AnalysisRun)
    assert run.status == "failed"
    assert "KeyError: 'c'" in run.error_traceback
    assert await rows(tables.Insight) == []


@pytest.mark.parametrize(
    "script",
    [
        SILENT,
        "print('mean:', df[df['species'] == 'Emperor']['body_mass_g'].mean())",
        "print(df[df['body_mass_g'] < 0])",
    ],
)
async def test_an_empty_result_goes_to_the_corrector(analyst, penguins, route, script):
    finding = await analyst(ScriptedModel([script, MEAN, WORDED]), strategy="code").ask(penguins, ASKED)

    assert route()[2:4] == ["result_analyzer", "code_corrector"]
    assert finding.status == "succeeded"


@pytest.mark.parametrize("script", ["mean = df['body_mass_g'].mean()", "df['body_mass_g'].mean()"])
async def test_a_script_that_prints_nothing_shows_its_last_value(analyst, penguins, script):
    finding = await analyst(ScriptedModel([script, WORDED]), strategy="code").ask(penguins, ASKED)

    assert list(finding.facts.values()) == [pytest.approx(4201.754386)]


async def test_an_empty_result_on_the_last_attempt_fails(analyst, penguins, route):
    finding = await analyst(ScriptedModel([SILENT]), strategy="code", max_attempts=1).ask(penguins, ASKED)

    assert route()[-2:] == ["result_analyzer", "give_up"]
    assert "printed no answer" in finding.text


async def test_the_longest_route_fits_the_step_limit(analyst, penguins):
    chart = f"{MEAN}\ndf['body_mass_g'].plot.hist(title='Body mass')"
    model = ScriptedModel([SILENT, f"{SILENT}.copy()", chart, WORDED])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert (finding.status, finding.attempts, finding.chart_labels.title) == ("succeeded", 3, "Body mass")


async def test_a_plan_needs_no_model(analyst, penguins, route):
    (finding,) = await answer(analyst(), penguins, BY_SPECIES)

    assert route() == [
        "code_generator",
        "sandbox_execute",
        "result_analyzer",
        "insight_writer",
        "visualization_builder",
    ]
    assert (finding.strategy, finding.verdict, finding.wording, finding.tokens) == ("plan", "supported", "method", 0)
    assert finding.facts["mean[Gentoo]"] == pytest.approx(5076.01626)
    assert finding.chart.read_bytes().startswith(b"\x89PNG")
    assert all(finding.chart_labels.model_dump().values())


async def test_a_plan_that_the_data_cannot_bear_is_declined(analyst, penguins, route):
    only_gentoo = Filter(condition=equals("species", "Gentoo"))
    question = Question(text="?", plan=Plan(steps=[only_gentoo], calls=BY_SPECIES.plan.calls))
    (finding,) = await answer(analyst(), penguins, question)

    assert route() == ["code_generator", "sandbox_execute", "give_up"]
    assert finding.status == "declined"
    assert "species" in finding.text


async def test_a_question_that_needs_a_model_is_declined_without_one(analyst, penguins, route):
    finding = await analyst().ask(penguins, Question(text="The rolling mean of body mass"))

    assert route() == ["code_generator"]
    assert finding.status == "declined"
    assert "--model" in finding.text


async def test_the_model_titles_only_a_chart_that_has_no_title(analyst, penguins, rows):
    model = ScriptedModel([f"{MEAN}\nplt.hist(df['body_mass_g'])\nplt.xlabel('grams')", WORDED, {"title": "Body mass"}])
    await analyst(model, strategy="code").ask(penguins, ASKED)

    (chart,) = await rows(tables.Visualization)
    assert (chart.title, chart.x_label) == ("Body mass", "grams")


async def test_an_invented_number_is_sent_back_once(analyst, penguins):
    model = ScriptedModel([MEAN, {"answer": "The mean body mass is 4,350 g."}, WORDED])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert '"4,350" is not in the result' in model.requests[2].text
    assert finding.text == WORDED["answer"]


async def test_a_second_invented_number_leaves_the_plain_result(analyst, penguins, rows):
    model = ScriptedModel([MEAN, {"answer": "It is 4,350 g."}, {"answer": "It is 3,900 g."}])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert finding.wording == "output"
    assert finding.text.startswith("mean_mass: 4,201.75")
    assert (await rows(tables.RunMetrics))[0].rejected_wordings == 2


@pytest.mark.parametrize("error", [BadReply("cut off"), ModelTimeout("slow"), ModelUnavailable("gone")])
async def test_a_result_outlives_a_model_that_cannot_word_it(analyst, penguins, error):
    finding = await analyst(ScriptedModel([MEAN, error]), strategy="code").ask(penguins, ASKED)

    assert (finding.status, finding.wording) == ("succeeded", "output")


async def test_everything_is_recorded_and_the_metrics_sum_it(analyst, penguins, rows):
    model = ScriptedModel(["print(df['weight'])", MEAN, WORDED])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    calls, executions = await rows(tables.ModelCallRecord), await rows(tables.ExecutionAttempt)
    (metrics,) = await rows(tables.RunMetrics)
    assert [script.code for script in await rows(tables.GeneratedCode)] == ["print(df['weight'])\n", f"{MEAN}\n"]
    assert [execution.exit_code for execution in executions] == [1, 0]
    assert [call.prompt for call in calls] == [request.text for request in model.requests]
    assert (metrics.model_calls, metrics.executions) == (3, 2)
    assert metrics.sandbox_ms == sum(execution.duration_ms for execution in executions)
    tokens = sum(call.prompt_tokens + call.completion_tokens for call in calls)
    assert metrics.prompt_tokens + metrics.completion_tokens == finding.tokens == tokens > 0
    assert (await rows(tables.Event))[-1].payload["status"] == "succeeded"


async def test_one_failed_question_does_not_stop_the_others(analyst, penguins):
    def code(prompt):
        return {"a": ModelUnavailable("The key is wrong."), "b": RuntimeError("a bug")}.get(
            prompt.text.strip()[-1], MEAN
        )

    model = ScriptedModel({"code": code, "insight": [WORDED]})
    findings = await answer(
        analyst(model, strategy="code"), penguins, *(Question(text=text) for text in ("a", "b", MASS))
    )

    assert [(finding.status, finding.error) for finding in findings] == [
        ("failed", "ModelUnavailable"),
        ("failed", None),
        ("succeeded", None),
    ]


async def test_cancelling_keeps_what_is_finished(analyst, penguins, updates, rows):
    endless = "while len(df):\n    pass"
    model = ScriptedModel({"code": lambda prompt: MEAN if prompt.text.endswith(MASS) else endless, "insight": [WORDED]})
    findings = []
    questions = [Question(text="Never ends"), Question(text=MASS)]
    batch = asyncio.create_task(answer_all(analyst(model, strategy="code"), penguins, questions, findings))
    while not any(change.status == "succeeded" for change in updates):
        await asyncio.sleep(0.01)
    batch.cancel()

    with pytest.raises(asyncio.CancelledError):
        await batch
    assert [finding.question for finding in findings] == [MASS]
    assert {run.status for run in await rows(tables.AnalysisRun)} == {"succeeded", "cancelled"}


async def test_a_question_that_a_plan_covers_costs_no_tokens(analyst, penguins):
    model = ScriptedModel([])
    finding = await analyst(model).ask(penguins, user_question(MASS, ["mass"]))

    assert (finding.strategy, finding.answer, model.requests) == ("plan", {"mass": pytest.approx(4201.754386)}, [])


async def test_a_plan_that_lacks_a_field_gives_way_to_code(analyst, penguins, route):
    script = "mean = df['body_mass_g'].mean()\ntonnes = df['body_mass_g'].sum() / 1e6"
    model = ScriptedModel({"code": lambda prompt: script, "insight": [WORDED]})
    finding = await analyst(model).ask(penguins, user_question(MASS, ["mean", "tonnes"]))

    assert route()[2:5] == ["result_analyzer", "code_corrector", "sandbox_execute"]
    assert (finding.strategy, finding.answer["tonnes"]) == ("code", 1.437)


async def test_without_a_model_such_a_plan_is_declined(analyst, penguins):
    finding = await analyst().ask(penguins, user_question(MASS, ["mean", "tonnes"]))

    assert (finding.status, finding.answer) == ("declined", {})
    assert "tonnes" in finding.text


async def test_what_the_table_lacks_is_declined_and_never_coded(analyst, penguins):
    model = ScriptedModel({"synonyms": [{"synonyms": ["moisture"]}]})
    finding = await analyst(model).ask(penguins, Question(text="What is the average humidity?"))

    assert (finding.status, finding.attempts) == ("declined", 0)
    assert '"humidity"' in finding.text


async def test_the_corrector_is_told_the_nearest_columns(analyst, penguins):
    model = ScriptedModel(["print(df['Body Mass'].mean())", MEAN, WORDED])
    await analyst(model, strategy="code").ask(penguins, ASKED)

    assert 'There is no column "Body Mass". The nearest are: "body_mass_g"' in model.requests[1].text


async def test_a_script_that_skips_part_of_the_question_is_sent_back(analyst, penguins):
    right = "print('mean:', df[df['species'] == 'Gentoo']['body_mass_g'].mean())"
    model = ScriptedModel([MEAN, right, BadReply("")])
    finding = await analyst(model, strategy="code").ask(penguins, Question(text="Mean body mass of Gentoo?"))

    assert "'Gentoo', which the script does not pick" in model.requests[1].text
    assert finding.facts == {"mean": pytest.approx(5076.01626)}


async def test_a_script_cannot_load_a_file_in_place_of_the_table(analyst, penguins):
    model = ScriptedModel(["data = pd.read_csv('penguins.csv')\nprint('mean:', data['body_mass_g'].mean())", WORDED])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert (finding.attempts, finding.facts) == (1, {"mean": pytest.approx(4201.754386)})


async def test_no_code_is_asked_for_where_it_could_not_run(analyst, penguins):
    model = ScriptedModel([MEAN])
    unconfined = Sandbox(SandboxSettings(), mechanisms=Mechanisms(seccomp=True))
    finding = await replace(analyst(model, strategy="code"), sandbox=unconfined).ask(penguins, ASKED)

    assert (finding.error, model.requests) == ("SandboxUnavailable", [])


@pytest.mark.parametrize(("name", "status"), [("average", "succeeded"), ("median", "failed")])
async def test_a_scripts_only_value_fills_no_field_that_names_another_figure(analyst, penguins, name, status):
    model = ScriptedModel([f"print('{name}:', df['body_mass_g'].mean())"])
    question = Question(text=MASS, fields=["mean_mass"])
    assert (await analyst(model, strategy="code", max_attempts=1).ask(penguins, question)).status == status


async def test_a_script_that_loads_a_file_keeps_the_work_chained_to_it(analyst, penguins):
    model = ScriptedModel([f"df = pd.read_csv(('birds.csv')).dropna()\n{MEAN}", BadReply("unusable")])
    finding = await analyst(model, strategy="code").ask(penguins, ASKED)

    assert finding.facts == {"mean_mass": pytest.approx(4207.057057)}
