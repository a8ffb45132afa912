"""Which tables are recalled, and which never are."""

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import delete

from datamind.analysis.question import Question
from datamind.analysis.recall.schema import schema_vector
from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.export import export_table
from datamind.datasets.profile import Column
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import tables
from tests.analysis.recall.conftest import MEDIAN_PRICE, RENAMED, sales
from tests.scripted import ScriptedModel


def untidy():
    frame = sales(1, rows=3000).assign(ordered=pd.date_range("2020-01-01", periods=3000).date)
    frame.loc[::15, "unit_price"] = None
    frame.loc[::40, "shipping_cost"] = 900
    frame.loc[::9, "region"] = "northland "
    return pd.concat([frame, frame.head(20)])


async def test_a_similar_table_is_recalled_and_an_unrelated_one_is_not(january, february, penguins, sources):
    assert await sources(february) == {"january.csv"}
    assert await sources(penguins) == set()


async def test_a_table_never_recalls_itself(january, sources):
    assert await sources(january) == set()


async def test_next_months_file_is_no_copy(january, add, sources):
    assert await sources(await add("march.csv", sales(3))) == {"january.csv"}


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda frame: frame.sample(frac=1, random_state=0).iloc[:, ::-1], id="reordered"),
        pytest.param(lambda frame: frame.rename(columns=RENAMED | {"shipping_cost": "freight"}), id="renamed"),
        pytest.param(lambda frame: frame.tail(50).drop(columns="discount"), id="a part"),
        pytest.param(lambda frame: pd.concat([frame, sales(5, rows=2500)]).assign(shop="a"), id="extended"),
    ],
)
async def test_a_copy_is_not_recalled(january, add, sources, change):
    assert await sources(await add("copy.csv", change(sales(1)))) == set()


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
async def test_a_cleaned_export_is_a_copy(db, add, recalling, sources, tmp_path, ending):
    original = await add("orders.csv", untidy())
    cleaned = await clean_dataset(db, original, await propose_recipe(db, original, "all"))
    export_table(cleaned.table, tmp_path / f"tidy.{ending}")
    await clean_dataset(db, original, await propose_recipe(db, original, "none"))
    await recalling().ask(original, Question(text=MEDIAN_PRICE))

    assert await sources(await add_dataset(db, tmp_path / f"tidy.{ending}", ReadOptions())) == set()
    assert await sources(await add("other.csv", sales(7))) == {"orders.csv"}


async def test_stale_findings_are_not_recalled_until_they_are_current_again(db, add, february, recalling, sources):
    as_read = await add("orders.csv", untidy())
    repairs = await propose_recipe(db, as_read)
    await recalling().ask(await clean_dataset(db, as_read, repairs), Question(text=MEDIAN_PRICE))

    await clean_dataset(db, as_read, await propose_recipe(db, as_read, "all"))
    assert await sources(february) == set()
    await clean_dataset(db, as_read, repairs)
    assert await sources(february) == {"orders.csv"}


async def test_a_deleted_dataset_leaves_the_index(db, january, february, index, sources):
    assert await sources(february) == {"january.csv"}
    async with db.write() as session:
        await session.execute(delete(tables.Dataset).filter_by(id=january.id))

    assert await index.nearest(february.profile.columns, 5) == {}


async def test_without_learning_a_run_recalls_but_is_never_recalled(january, february, add, index, recalling, sources):
    await recalling(learn=False).ask(february, Question(text="What is the mean discount?"))
    await index.rebuild()

    assert await sources(await add("march.csv", sales(3))) == {"january.csv"}


async def test_a_script_that_had_to_be_corrected_is_not_remembered(add, february, recalling, sources):
    model = ScriptedModel(["print(df['cost'].median())", "price = df['unit_price'].median()"])
    question = Question(text=MEDIAN_PRICE, fields=["price"])
    finding = await recalling(model, strategy="code").ask(await add("january.csv", sales(1)), question)

    assert finding.status == "succeeded"
    assert await sources(february) == set()


async def test_the_last_columns_of_a_wide_table_count(index):
    def table(*last):
        names = [f"account field {first}{second}" for first in "abcdefghijkl" for second in "abcdefghij"]
        return [Column(name=name, type="decimal", role="measure", nulls=0, distinct=9) for name in [*names, *last]]

    embed = await index.embedder()
    weather, finance = table("wind speed", "wind direction"), table("yield", "yearly wage")

    assert schema_vector(weather, embed, {}) @ schema_vector(finance, embed, {}) < 0.9999
    assert np.array_equal(schema_vector(weather, embed, {}), schema_vector(weather[::-1], embed, {}))
