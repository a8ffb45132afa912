"""Whole experiments, with the real sandbox, databases, embedder and index."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from datamind.config import load_settings
from datamind.errors import DataMindError, InvalidSetting, ModelUnavailable, UnreadableData
from datamind.experiments.bench import Bench
from datamind.experiments.conduct import conduct
from datamind.experiments.corpus import read_corpus
from datamind.experiments.prices import parse_prices
from datamind.experiments.request import Request, draw_up
from datamind.llm import ModelChoice
from datamind.runtime import open_runtime
from tests.scripted import ScriptedModel

MODEL = "scripted:model"
PROPOSAL = {"method": "other", "columns": ["rating"], "question": "What is the mean rating?", "rationale": "It tells."}
REPLIES = {
    "questions": lambda prompt: {"questions": [PROPOSAL]},
    "insight": lambda prompt: {"answer": "It is 987654."},
    "judge": lambda prompt: {"relevance": 4, "actionability": 2},
}


@pytest.fixture
def experiment(tables, tmp_path, warm_sandbox):
    async def run(request, model=None, *, tested=("north",), questions=2, prices=(), progress=lambda *news: None):
        async with open_runtime(load_settings(analysis={"questions": questions})) as host:
            host._sandbox = warm_sandbox
            models = {MODEL: ModelChoice(MODEL, "", False, model.llm)} if model else {}
            bench, priced = Bench(host, progress, lambda change: None, models), parse_prices(prices)
            corpus = read_corpus(tables, [], tested, keep_untested=request.kind == "rag")
            return await conduct(await draw_up(request, corpus, priced, bench), tables, tmp_path / "out", priced, bench)

    return run


def stored(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return {row[0] for row in connection.execute(query)}


async def test_each_table_recalls_the_others_and_never_itself(experiment, tmp_path):
    model = ScriptedModel(REPLIES)

    results = await experiment(
        Request("rag", [MODEL], index_model="none"), model, tested=["north", "south"], questions=5
    )

    past = "SELECT filename FROM dataset JOIN insight ON dataset_id = dataset.id WHERE recallable"
    recallable = {
        (slot.table, slot.condition.name): stored(tmp_path / "out/trials" / f"{slot.id}.db", past)
        for slot in results.trials
    }
    assert recallable == {
        ("north.csv", "baseline"): set(),
        ("south.csv", "RAG"): {"east.csv", "north.csv"},
        ("north.csv", "RAG"): {"east.csv", "south.csv"},
        ("south.csv", "baseline"): set(),
    }
    recalled = results.comparisons[0].differences["recalled"]
    assert recalled.reference == 0
    assert recalled.other > 0
    judged = [prompt.text for prompt in model.requests if prompt.name == "judge"]
    assert len(judged) == len(set(judged)) < sum(len(trial.runs) for trial in results.trials.values())
    assert not any(word in text for text in judged for word in ("RAG", "baseline", "recall", ".csv"))


async def test_every_call_is_made_afresh_with_its_seed_and_is_counted(experiment, tmp_path):
    model, seeds = ScriptedModel(REPLIES), set()
    send = model.llm._send
    model.llm._send = lambda request: seeds.add(request.seed) or send(request)

    results = await experiment(Request("models", ["none", MODEL], seeds=[3, 4]), model, prices=[f"{MODEL}=1000,1000"])

    with_model = [trial for slot, trial in results.trials.items() if slot.condition.name == MODEL]
    differences = results.comparisons[0].differences
    assert {3, 4} <= seeds
    assert [{call.purpose for call in trial.calls} for trial in with_model] == [{"insight", "questions"}] * 2
    assert all(call.prompt_tokens for trial in with_model for call in trial.calls)
    assert [trial.proposals for trial in with_model] == [[True], [True]]
    assert differences["cost"].mean == pytest.approx(differences["tokens"].mean / 1000)
    assert {values["wording_failures"] for values in results.values.values()} == {None, 100}
    assert differences["relevance"].other == 4


async def test_it_goes_on_after_ctrl_c_and_after_the_model_stops(experiment, tmp_path):
    request, started = Request("strategies", [MODEL], ["auto", "plan"], judge="none"), []

    def interrupt_the_second(activity, *_):
        if activity.startswith("Trial 2"):
            asyncio.current_task().cancel()

    first = await asyncio.create_task(experiment(request, ScriptedModel(REPLIES), progress=interrupt_the_second))
    assert (first.finished, len(first.trials)) == (False, 1)

    proposals = [REPLIES["questions"](None), ModelUnavailable("The server has stopped.")]
    with pytest.raises(DataMindError, match="has stopped"):
        await experiment(request, ScriptedModel(REPLIES | {"questions": proposals}))

    last = await experiment(request, ScriptedModel(REPLIES), progress=lambda activity, *_: started.append(activity))
    assert [activity for activity in started if activity.startswith("Trial")] == [
        "Trial 2 of 2: north.csv, plan, seed 0"
    ]
    assert last.finished
    assert first.trials.items() <= last.trials.items()


async def test_a_table_that_changes_meanwhile_stops_the_experiment(experiment, tables):
    def edit(activity, *_):
        if activity.startswith("Trial 1"):
            shutil.copy(tables / "south.csv", tables / "north.csv")

    with pytest.raises(UnreadableData, match="has changed"):
        await experiment(Request("strategies", ["none"], ["auto", "plan"]), progress=edit)


@pytest.mark.parametrize(
    ("asked", "prices", "message"),
    [
        (Request("rag", ["none"], primary="joy"), [], "Choose supported_findings"),
        (Request("rag", ["none"], primary="relevance"), [], "needs a judge"),
        (Request("rag", [MODEL], primary="cost"), [], "every model needs a price"),
        (Request("rag", [MODEL]), ["groq:other=1,1"], "not used here"),
        (Request("models", [MODEL]), [], "nothing to compare"),
        (Request("models", ["none", "None"]), [], "both none"),
        (Request("strategies", ["none"], ["plan", "code"]), [], "needs a model"),
    ],
)
async def test_what_could_give_no_answer_is_refused_before_anything_is_written(
    experiment, tmp_path, asked, prices, message
):
    with pytest.raises(InvalidSetting, match=message):
        await experiment(asked, ScriptedModel([]), prices=prices)

    assert not (tmp_path / "out").exists()
