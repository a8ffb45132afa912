import ast
import random

import pandas as pd
import pytest

from datamind.analysis.planning.drafting.gaps import Gap
from datamind.analysis.planning.expressions import literal

_AWKWARD = ['x"]; print(1) #', "it's {0} \\", "a\nb", "\u2028''' \"\"\"", "名前 🐧", "%s \x00 \\N{DASH}"]
_PHRASES = """what is|which|who|how many|how much|the|of|in|by|for each|per|and|or|not|without|than|from|to
|between|with|mean|median|total|highest|lowest|most|top|second|share of|percent|correlation
|regression|predict|t-test|outliers|missing|fill|drop|remove|log|ratio of|divided by|minus|rose|fell
|over time|above|under|at least|is|if|only|normal|percentile|split|kg|create a new column called "x"
|"low"|categorize|confidence interval|ddof=0|random state|0|1|2|-3|0.05|95%|1e99|2010|2022|March
|2022-02-30|2022-03-01|weekends|(|)|*|/|+|-|=|<|,|.|?|\n|"|'"""


@pytest.mark.parametrize("text", _AWKWARD)
def test_any_text_is_one_literal(text):
    assert ast.literal_eval(literal(text)) == text


async def test_names_and_labels_that_look_like_code_stay_text(add_table, answer, capsys):
    name, label = 'price"]; print(1) #', 'Oslo"); print(2) # \\'
    dataset = await add_table(pd.DataFrame({name: [1.5, 2.5, 7.25, 9.75] * 5, "city {0}": [label, "Leeds"] * 10}))
    assert await answer(dataset, f"What is the mean of `{name}` in `{label}`?") == {"answer": 4.375}
    assert await answer(dataset, "Which city has the lowest mean price?") == {"answer": label}
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("table", ["penguins", "orders", "staff", "towns"])
async def test_any_text_gives_a_plan_or_a_gap(datasets, plan, table):
    chance, columns = random.Random(table), datasets[table].profile.columns
    names = [column.name for column in columns]
    labels = [str(top.value) for column in columns for top in column.top_values[:2]]
    words, planned = [*_PHRASES.replace("\n|", "|").split("|"), *names * 5, *labels, *_AWKWARD], 0
    for _ in range(200):
        text = " ".join(chance.choices(words, k=chance.choice([1, 3, 4, 6, 9, 40])))
        try:
            made = await plan(table, text, chance.choice([[], ["answer"], ["mean", "p_value"]]))
        except Gap:
            continue
        ast.parse(made.script())
        planned += 1
    assert planned
