"""Definitions and a data dictionary change how a question is computed, and the finding says so."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from datamind.analysis.finding import Finding
from datamind.analysis.meanings.background import Background
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.planner import plan_question
from datamind.analysis.question import Question
from datamind.analysis.recall.past import is_worth_recalling
from datamind.config import load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db.base import new_id
from datamind.errors import BadReply
from tests.scripted import ScriptedModel
from tests.workspace import open_tools

REVENUE = "revenue means amount minus refund"
LARGE = "A large order is an order with an amount above 5000"
RISKY = "A risky order is an order with an amount above 5000 and a refund above 100"
SPREAD = "swing means the rolling range of amount over 7 rows"
DICTIONARY = """\
| Column | Description |
|---|---|
| dlv_days | Delivery time in days, from order to door |
| st | Order status: A = active, C = cancelled |
| rgn | Sales territory |
| amount | Total value before refunds |

## Glossary

Refund: money that we pay back to a customer, out of the amount.
An order is a purchase that has at least one amount.
"""
DERIVED = 'df["revenue"] = df["amount"] - df["refund"]'

_random = np.random.default_rng(3)
ORDERS = pd.DataFrame(
    {
        "order_id": range(1001, 1121),
        "amount": _random.uniform(100, 9000, 120).round(2),
        "refund": _random.uniform(0, 300, 120).round(2),
        "cost": _random.uniform(10, 90, 120).round(2),
        "dlv_days": _random.integers(1, 30, 120),
        "st": _random.choice(["A", "C"], 120),
        "rgn": _random.choice(["North", "South"], 120),
    }
)
TOTAL = pytest.approx((ORDERS.amount - ORDERS.refund).sum())


@pytest.fixture
async def orders(add_table):
    return await add_table(ORDERS)


@pytest.fixture
def know(workspace, tmp_path):
    async def add(*memories, document=DICTIONARY):
        for memory in memories:
            await workspace.memory.save(memory)
        (tmp_path / "dictionary.md").write_text(document, encoding="utf-8")
        await workspace.kb.add(tmp_path / "dictionary.md", "dictionary.md")

    return add


@pytest.fixture(scope="module")
async def script(tmp_path_factory, embedding):
    """Plans a question. One workspace serves all, since each has its memories in a session of its own."""
    folder = tmp_path_factory.mktemp("meanings")
    ORDERS.to_csv(folder / "orders.csv", index=False)
    (folder / "dictionary.md").write_text(DICTIONARY, encoding="utf-8")
    async with open_tools(embedding, data={"home": folder / "home"}) as tools:
        workspace = tools.workspace
        orders = await add_dataset(workspace.db, folder / "orders.csv", ReadOptions())
        await workspace.kb.add(folder / "dictionary.md", "dictionary.md")

        async def planned(text, *memories):
            session = new_id()
            for memory in memories:
                await workspace.memory.save(memory, "session", session)
            meanings = await Background(workspace, session).of_question(text, orders)
            return (await plan_question(Question(text=text), orders, None, meanings)).script()

        yield planned


@pytest.fixture
def ask(analyst, workspace, orders):
    async def answer(text, model=None, *, table=orders, plan=None, fields=(), **analysis):
        informed = replace(analyst(model, **analysis), workspace=workspace)
        return await informed.ask(table, Question(text=text, plan=plan, fields=list(fields)))

    return answer


@pytest.mark.parametrize(
    ("memories", "question", "expected"),
    [
        ([REVENUE], "Which territory has the highest total revenue?", [DERIVED, '"rgn"']),
        ([REVENUE], "How many orders have a revenue above 3000?", [DERIVED, 'df["revenue"] > 3000']),
        (["Revenue is the amount net of refunds"], "Mean revenue by rgn", [DERIVED]),
        (["profit = amount less refund and cost"], "Total profit", ['df["amount"] - df["refund"] - df["cost"]']),
        ([REVENUE, "Margin = revenue - cost"], "Median margin?", [f'{DERIVED}\ndf["margin"] = df["revenue"] - df[']),
        (["turnover means amount"], "What is the total turnover?", ['df["turnover"] = df["amount"]']),
        ([LARGE], "How many large orders are there?", ['df["amount"] > 5000']),
        ([LARGE], "How many large North orders?", ['df["amount"] > 5000', '"North"']),
        ([LARGE], "What percentage of orders are large?", ['where=df["amount"] > 5000']),
        ([LARGE], "How many orders are not large?", ['df["amount"] <= 5000']),
        ([LARGE, REVENUE], "What is the mean revenue of large orders?", [DERIVED, 'df = df[df["amount"] > 5000]']),
        ([RISKY], "What share of orders are risky?", ['(df["amount"] > 5000) & (df["refund"] > 100)']),
        (["we count an order as open when st is A"], "How many open orders?", ['df["st"] == "A"']),
        (["we count an order as open when status is A"], "How many orders are open?", ['df["st"] == "A"']),
        (["An order is late if the delivery time is over 9 days"], "Mean cost of late orders", ['"dlv_days"] > 9']),
        (["A whale is an order whose amount is at least 8000"], "How many whales?", ['df["amount"] >= 8000']),
        (["By churn we mean st is C"], "How many orders churned?", ['df["st"] == "C"']),
        ([], "What is the average delivery time?", ['"dlv_days"']),
        ([], "How many orders were cancelled?", ['df["st"] == "C"']),
        ([], "What is the total refund?", ['"refund"']),
    ],
)
async def test_a_plan_follows_what_is_known(script, memories, question, expected):
    code = await script(question, *memories)

    assert [part for part in expected if part not in code] == [], code


@pytest.mark.parametrize(
    ("memory", "question"),
    [
        (SPREAD, "What is the mean swing?"),
        (RISKY, "How many orders are not risky?"),
        ("revenue means amount minus tax and refund", "Total revenue"),
        ("revenue means amount minus 10% of refund", "Total revenue"),
        ("revenue means amount minus refund where st is A", "Total revenue"),
        ("A large order is an order with an amount above 5000 or a cost above 50", "How many large orders?"),
        ("A large order is an order with an amount above 5000 that a manager approved", "How many large orders?"),
    ],
)
async def test_no_plan_follows_only_part_of_a_definition(script, memory, question):
    with pytest.raises(Uncovered):
        await script(question, memory)


async def test_the_finding_lists_only_what_it_used(know, ask):
    await know(REVENUE, LARGE)
    finding = await ask("What is the total revenue?", fields=["total_revenue"])

    assert finding.answer == {"total_revenue": TOTAL}
    assert [(note.source, note.text) for note in finding.knowledge] == [("Memory", REVENUE)]
    assert finding.rerun.columns == ["amount", "refund"]
    assert not is_worth_recalling(finding)


async def test_a_plan_cites_the_dictionary_only_for_words_that_it_explains(know, ask):
    await know()

    assert [note.term for note in (await ask("What is the mean delivery time?")).knowledge] == ["dlv_days"]
    assert (await ask("What is the mean dlv_days?")).knowledge == []


async def test_a_definition_wins_over_a_column_of_its_name(know, ask, add_table):
    await know("revenue means net of refunds")
    table = await add_table(ORDERS.rename(columns={"amount": "Revenue"}))
    finding = await ask("What is the total revenue?", table=table, fields=["total"])
    scanned = await ask("Revenue?", table=table, plan=Plan(calls=[Call.of("summary", column="Revenue")]))

    assert finding.answer == {"total": TOTAL}
    assert "its own column Revenue, but the definition was used" in finding.caveats[0].text
    assert (scanned.knowledge, "not the definition" in scanned.caveats[0].text) == ([], True)


async def test_a_definition_about_another_table_is_left_out(know, ask):
    await know("cost means wages plus rent")
    finding = await ask("What is the total cost?", fields=["total"])

    assert (finding.answer, finding.knowledge) == ({"total": pytest.approx(ORDERS.cost.sum())}, [])


@pytest.mark.parametrize(("memory", "has_model"), [(SPREAD, False), ("swing means amount minus tax", True)])
async def test_a_refusal_names_the_definition(know, ask, memory, has_model):
    await know(memory)
    finding = await ask("What is the mean swing?", ScriptedModel([]) if has_model else None)

    assert (finding.status, memory in finding.text) == ("declined", True)


async def test_a_script_that_ignores_a_definition_is_sent_back(know, ask):
    await know(SPREAD)
    window = 'df["amount"].rolling(7)'
    model = ScriptedModel(['swing = df["cost"].mean()', f"swing = ({window}.max() - {window}.min()).mean()"])
    finding = await ask("What is the mean swing?", model, fields=["swing"])

    assert all('"swing" means "the rolling range of amount over 7 rows"' in each.text for each in model.requests)
    assert "needs 'amount' and 7" in model.requests[1].text
    assert (finding.attempts, [note.term for note in finding.knowledge]) == (2, ["swing", "amount"])


async def test_wording_repeats_only_the_figures_of_a_note_that_the_script_used(know, ask):
    await know(LARGE)
    count = (ORDERS.amount > 5000).sum()
    wordings = [{"answer": f"{count} are above {limit}."} for limit in (4000, 5000)]
    model = ScriptedModel({"code": ['print((df["amount"] > 5000).sum())'], "insight": wordings})

    assert (await ask("How many large orders?", model, strategy="code")).text == f"{count} are above 5000."


async def test_a_documents_words_are_never_code(know, ask):
    await know(document='Revenue means amount minus refund"]; print("ran") #')
    model = ScriptedModel([DERIVED + '\ntotal = df["revenue"].sum()'])
    finding = await ask("What is the total revenue?", model, fields=["total"])

    assert "ran" not in finding.code
    assert r'"amount minus refund\"]; print(\"ran\") #"' in model.requests[0].text


async def test_an_empty_or_switched_off_workspace_changes_no_prompt(analyst, workspace, know, orders):
    async def prompt(**changes):
        model = ScriptedModel(['total = df["amount"].sum()'] * 3)
        question = Question(text="What is the total revenue?", fields=["total"])
        await replace(analyst(model, strategy="code"), **changes).ask(orders, question)
        return model.requests[0]

    without = await prompt()
    assert await prompt(workspace=workspace) == without
    await know(REVENUE)
    off = load_settings(analysis={"strategy": "code"}, knowledge={"in_analysis": False})
    assert await prompt(workspace=workspace, settings=off) == without


async def test_proposed_questions_draw_on_what_is_known(analyst, workspace, know, orders):
    await know(REVENUE, "yield means harvest divided by area")
    text = "How does revenue differ by territory?"
    proposal = {"method": "compare_groups", "value": "amount", "by": "rgn", "question": text, "rationale": ""}
    model = ScriptedModel({"questions": [{"questions": [proposal]}], "insight": lambda prompt: BadReply("unusable")})
    findings = []
    await replace(analyst(model, questions=2), workspace=workspace).explore(orders, None, findings)

    asked = model.requests[0].text
    assert ('"revenue" means' in asked, '"rgn" means "Sales territory"' in asked, "harvest" in asked) == (
        True,
        True,
        False,
    )
    (proposed,) = [finding for finding in findings if finding.question == text]
    assert [note.term for note in proposed.knowledge] == ["revenue", "rgn"]


def test_a_finding_stored_without_knowledge_still_opens():
    stored = {"run_id": "r", "question": "?", "category": "eda", "origin": "user", "status": "failed", "text": ""}

    assert Finding.model_validate(stored).knowledge == []
