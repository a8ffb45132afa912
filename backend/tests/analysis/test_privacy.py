"""What a model may see of a table."""

import numpy as np
import pandas as pd
import pytest

from datamind.analysis.question import Question
from datamind.db import tables
from datamind.errors import BadReply
from tests.scripted import ScriptedModel

MARKER = "zqxmarker"


@pytest.fixture
async def tickets(add_table):
    rows = range(60)
    return await add_table(
        pd.DataFrame(
            {
                "ticket_id": [f"{MARKER}-{row:04}" for row in rows],
                "comment": [f"The {MARKER} customer wrote a long complaint about delivery {row}." for row in rows],
                "email": [f"{MARKER}{row % 4}@example.org" for row in rows],
                "team": ["red", "green", "blue"] * 20,
                "hours": np.random.default_rng(0).gamma(2, 3, 60).round(2) + [0, 0, 20] * 20,
            }
        )
    )


async def recorded_prompts(analyst, dataset, rows, sample_rows):
    scripts = ["print(df['comment'].astype(float))", "raise ValueError(df['ticket_id'][0])", "print(df.head(2))"]
    anything = {name: lambda prompt: BadReply("unusable") for name in ("questions", "insight")}
    model = ScriptedModel(anything | {"code": scripts[:1], "correction": scripts[1:]})
    await analyst(model, sample_rows=sample_rows).explore(dataset, None, [])
    await analyst(model, sample_rows=sample_rows, strategy="code").ask(dataset, Question(text="Comments?"))
    return await rows(tables.ModelCallRecord)


async def test_without_sample_rows_no_private_value_reaches_a_prompt(analyst, tickets, rows):
    calls = await recorded_prompts(analyst, tickets, rows, sample_rows=0)

    assert {call.purpose for call in calls} == {"questions", "insight", "code", "correction"}
    assert [call.purpose for call in calls if MARKER in call.prompt] == []
    assert any('"green"' in call.prompt for call in calls)
    assert any("ValueError in line 1" in call.prompt for call in calls)


async def test_with_sample_rows_they_do(analyst, tickets, rows):
    calls = await recorded_prompts(analyst, tickets, rows, sample_rows=3)

    assert {"code", "correction"} <= {call.purpose for call in calls if MARKER in call.prompt}


async def test_a_wide_table_with_long_cells_fits_the_budget_and_keeps_the_column_asked_about(analyst, add_table):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(20, 1998)).round(3)).add_prefix("a rather long name for sensor ")
    frame["notes"] = [f"note {row} " + "word " * 2000 for row in range(20)]
    frame["boiler_pressure"] = rng.normal(size=20)
    model = ScriptedModel(["print('mean:', df['boiler_pressure'].mean())", BadReply("")], context_tokens=2048)

    finding = await analyst(model, strategy="code").ask(await add_table(frame), Question(text="Mean boiler pressure?"))

    assert finding.status == "succeeded"
    assert '"boiler_pressure" number' in model.requests[0].text
    assert "more columns are not shown" in model.requests[0].text
