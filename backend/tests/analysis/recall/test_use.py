"""What recall passes on to questions, scripts and wording, and what it holds back."""

import re

import pytest

from datamind.analysis.planning.catalog import make_call, question_for
from datamind.analysis.question import Question
from datamind.analysis.recall.columns import map_columns
from datamind.analysis.recall.recollection import Recollection
from datamind.analysis.recall.scripts import mapped_script
from datamind.analysis.recall.wording import blanked
from datamind.analysis.scan import Family, scan_table
from datamind.errors import BadReply
from tests.analysis.recall.conftest import DEFAULTS, MEDIAN_COST, MEDIAN_PRICE, explore, sales
from tests.scripted import ScriptedModel


def by_region(dataset, value, by):
    return question_for(make_call("compare_groups", {"value": value, "by": by}, dataset.profile), "scan")


def repeat_the_result(prompt):
    return {"answer": re.search(r"Result: (.*?\.) [A-Z]", prompt.messages[-1].text)[1]}


async def test_a_past_question_is_asked_of_the_new_columns_without_a_model(january, add, recalling):
    frame = sales(2).rename(columns={"shipping_cost": "delivery_cost"})
    february = await add("february.csv", frame)
    plain = await explore(recalling(enabled=False, learn=False, questions=6), february)
    findings = await explore(recalling(questions=6), february)

    (finding,) = [each for each in findings if each.recalled]
    (recalled,) = finding.recalled
    assert (recalled.dataset, recalled.question, recalled.used_for) == ("january.csv", MEDIAN_COST, "question")
    assert DEFAULTS.min_similarity < recalled.similarity < 1
    assert finding.question == "What is the median delivery cost?"
    assert finding.facts["median"] == pytest.approx(frame["delivery_cost"].median())
    assert not any(each.recalled for each in plain)
    assert [each.question for each in findings[:5]] == [each.question for each in plain[:5]]


async def test_recall_takes_a_quarter_at_most_and_repeats_nothing(january, add, recalling):
    await explore(recalling(questions=5), january)
    for name in ("quantity", "discount", "shipping cost"):
        await recalling().ask(january, Question(text=f"What is the highest {name}?"))
    findings = await explore(recalling(), await add("march.csv", sales(3)))

    assert (len({each.question for each in findings}), sum(bool(each.recalled) for each in findings)) == (10, 2)
    recalled, others = ([set(f.columns) for f in findings if bool(f.recalled) is it] for it in (True, False))
    assert not any(columns in others for columns in recalled)


async def test_a_plan_that_found_something_carries_over_if_the_scan_tested_its_columns(add, february, index, recalling):
    january = await add("january.csv", sales(1))
    for value in ("unit_price", "shipping_cost"):
        await recalling().ask(january, by_region(january, value, "region"))
    recollection = Recollection(index, february, DEFAULTS.min_similarity)

    (question,) = await recollection.questions(scan_table(february, None, 10).family)
    assert question.text == "How does Price per unit differ by Sales region?"
    assert await recollection.questions(Family()) == []


@pytest.mark.parametrize(
    "text", ["What is the mean discount in Northland?", "What is the mean discount where quantity is above 17?"]
)
async def test_a_question_with_a_label_or_a_number_stays_behind(add, index, recalling, text):
    finding = await recalling().ask(await add("january.csv", sales(1)), Question(text=text))
    march = await add("march.csv", sales(3))

    assert finding.status == "succeeded"
    assert await Recollection(index, march, DEFAULTS.min_similarity).questions(Family()) == []


async def test_columns_map_by_name_meaning_and_role(add, index):
    frame = sales(1)
    past = await add("past.csv", frame.set_axis(["continent", "temperature", "population", "rainfall", "wage"], axis=1))
    new = await add("new.csv", frame.set_axis(["zone", "temp_max", "pop", "precipitation", "altitude"], axis=1))
    names = [column.name for column in past.profile.columns]

    assert map_columns(past.profile, names, new.profile, await index.embedder()) == {
        "continent": "zone",
        "temperature": "temp_max",
        "population": "pop",
        "rainfall": "precipitation",
    }


async def test_a_script_that_worked_is_the_example_for_a_like_question(add, february, recalling):
    past = ScriptedModel(["# Northland is dearest\njanuary_price = df['unit_price'].median()"])
    question = Question(text=MEDIAN_PRICE, fields=["january_price"])
    await recalling(past, strategy="code").ask(await add("january.csv", sales(1)), question)

    model = ScriptedModel(["middle = df['Discount'].median()", "top = df['Discount'].max()"])
    analyst = recalling(model, strategy="code", sample_rows=0)
    like = await analyst.ask(february, Question(text="What is the median Discount?", fields=["middle"]))
    unlike = await analyst.ask(february, Question(text="How high does Discount go at most?", fields=["top"]))

    shown, not_shown = model.requests
    assert "```python\nresult = df['Discount'].median()\n```" in shown.messages[-1].text
    assert "january" not in shown.text
    assert shown.messages[:-1] == not_shown.messages[:-1]
    assert ([each.used_for for each in like.recalled], unlike.recalled) == (["code"], [])


async def test_a_plan_is_the_example_under_the_code_strategy(add, february, recalling):
    january = await add("january.csv", sales(1))
    await recalling().ask(january, by_region(january, "unit_price", "region"))
    copy_it = {"code": lambda prompt: prompt.messages[-1].text, "insight": [BadReply("unusable")]}

    asked = Question(text="How does Discount differ by Sales region?")
    finding = await recalling(ScriptedModel(copy_it), strategy="code").ask(february, asked)

    assert (finding.status, finding.columns) == ("succeeded", ["Sales region", "Discount"])
    assert "methods.compare_groups" in finding.code


@pytest.mark.parametrize(
    "script",
    [
        "n = (df['unit_price'] > 61.5).sum()",
        "n = df[df['region'] == 'Alice Smith']['unit_price'].mean()",
        "n = df.query('unit_price > 40')['unit_price'].mean()",
        "n = df['unit_price'].corr(df.quantity)",
    ],
)
async def test_a_script_with_a_value_or_an_unmapped_column_is_no_example(add, script):
    past = await add("january.csv", sales(1))

    assert mapped_script(script, {"unit_price": "price", "region": "zone"}, past.profile) is None


async def test_an_example_loses_its_captions(add):
    script = "plt.title('Prices in 2019')\nprint(f'Mean of 200 orders: {df.unit_price.mean():.2f}')"
    past = await add("january.csv", sales(1))

    assert mapped_script(script, {"unit_price": "price"}, past.profile) == "result = df.price.mean()\n"


async def test_past_wording_is_an_outline_and_a_past_number_cannot_get_through(add, february, recalling):
    january = await add("january.csv", sales(1))
    wording = ScriptedModel({"insight": repeat_the_result})
    past = await recalling(wording).ask(january, by_region(january, "unit_price", "region"))

    model = ScriptedModel([{"answer": past.text}, {"answer": "The price is highest for …"}])
    finding = await recalling(model).ask(february, by_region(february, "Price per unit", "Sales region"))

    outline = model.requests[0].messages[-1].text.partition("\n")[0]
    assert past.wording == "model"
    assert "highest for …" in outline
    assert not re.search(r"\d|Northland", outline)
    assert (finding.wording, [each.used_for for each in finding.recalled]) == ("method", ["wording"])


def test_an_outline_keeps_no_word_of_the_past_table():
    past = "Dr. Okafor's patients wait the longest, at twelve days (-3.5%), and North the shortest."

    outline = blanked(past, "Waits are longest in North.", {"north"})

    assert outline == "…. … the longest, at … (…), and … the …."
