"""The preprocessing questions, and what cleaning means for findings."""

import pytest

from datamind.analysis.quality import quality_questions
from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db.stale import stale_runs
from tests.datasets.clean.conftest import dirty_orders


@pytest.fixture
def orders(db, tmp_path):
    dirty_orders().to_csv(tmp_path / "orders.csv", index=False)

    async def clean(level, **options):
        as_read = await add_dataset(db, tmp_path / "orders.csv", ReadOptions(**options))
        return await clean_dataset(db, as_read, await propose_recipe(db, as_read, level))

    return clean


@pytest.mark.parametrize(("level", "gaps"), [("repairs", 30), ("all", 33)])
async def test_each_fault_is_found_though_cleaning_removed_it_and_comes_with_its_steps(analyst, orders, level, gaps):
    dataset = await orders(level)
    findings = [await analyst().ask(dataset, question) for question in quality_questions(dataset)]

    assert [(each.status, {step.action for step in each.proposed_steps}) for each in findings] == [
        ("succeeded", actions)
        for actions in [
            *[{"sentinel_to_missing"}, {"convert"}, {"impute"}, {"drop_duplicates"}],
            *[{"trim", "merge_spellings"}, {"cap"}],
        ]
    ]
    sentinels, as_text, missing, repeats, spellings, _ = findings
    assert (sentinels.facts["count"], sentinels.cleaning) == (20, [])
    assert (as_text.facts["count"], repeats.facts["count"], missing.facts["count"]) == (3, 5, gaps)
    assert "Treated -999 in age as missing (20 cells)." in missing.cleaning
    assert all(part in spellings.text for part in ['"north" for "North"', '"Wetside" for "Westside"', "in 10 cells"])


async def test_another_recipe_or_reading_makes_findings_stale_until_it_is_undone(db, analyst, orders):
    dataset = await orders("repairs")
    # One ran on the table as it was read, and one on the repaired table.
    runs = {(await analyst().ask(dataset, question)).run_id for question in quality_questions(dataset)[1:3]}
    assert await stale_runs(db) == set()

    for level, options in [("all", {}), ("none", {}), ("repairs", {"column_type": ("age=text",)})]:
        await orders(level, **options)
        assert await stale_runs(db) == runs
        await orders("repairs")
        assert await stale_runs(db) == set()


async def test_on_a_large_table_a_check_loads_only_the_columns_with_its_fault(analyst, orders, monkeypatch):
    dataset = await orders("repairs")
    whole = await analyst().ask(dataset, quality_questions(dataset)[2])
    monkeypatch.setattr("datamind.analysis.quality.MAX_WHOLE_CELLS", 100)
    question = quality_questions(dataset)[2]

    assert question.plan.columns_to_load == [each.name for each in dataset.profile.columns if each.nulls]
    assert (await analyst().ask(dataset, question)).facts["rows_affected"] == whole.facts["rows_affected"]
