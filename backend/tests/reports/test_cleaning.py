from dataclasses import replace

import pandas as pd
import pytest

from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.clean.recipe_file import read_recipe
from datamind.reports import build_report, write_report
from tests.datasets.clean.conftest import dirty_orders
from tests.reports.samples import finding


@pytest.fixture
async def orders(db, add_table):
    as_read = await add_table(dirty_orders())
    return await clean_dataset(db, as_read, await propose_recipe(db, as_read))


def test_a_report_shows_the_recipe_the_comparison_and_the_steps_behind_a_finding(show, orders):
    findings = [
        finding("Ages vary", cleaning=orders.steps_behind(["age"])),
        finding("Rows repeat", category="preprocessing", proposed_steps=orders.recipe.waiting[2:3]),
    ]
    text = show(build_report(orders, findings, model="none")).text
    assert "is missing in" not in text
    in_order = [
        "Trimmed spaces in region; merged spellings in region; treated -999 as missing in age (20 cells).",
        "Cleaned first: Treated -999 in age as missing (20 cells).",
        "Remedy, waiting: Drop the rows that repeat an earlier row.",
        *["Applied", "Trimmed the spaces around 10 cells of region.", "Before and after", "10 → 30", "-999 → 18"],
        *["Waiting for you", '"Westside" and "Wetside"', "Fill the gaps in age and amount, each with its median."],
        *["--clean all", "on = true", "cleaned.csv", "recipe.toml", "clean.py"],
    ]
    for part in in_order:
        assert part in text
        text = text.split(part, 1)[1]


def test_the_folder_gets_the_cleaned_table_the_recipe_and_the_script(orders, tmp_path):
    write_report(build_report(orders, [], model="none"), tmp_path / "out")
    assert pd.read_csv(tmp_path / "out/cleaned.csv")["age"].isna().sum() == 20
    assert read_recipe(tmp_path / "out/recipe.toml") == orders.recipe
    assert "isin([-999])" in (tmp_path / "out/clean.py").read_text()


def test_analysing_the_cleaned_table_does_not_write_over_it(orders, tmp_path):
    (tmp_path / "cleaned.csv").write_text("mine")
    write_report(build_report(replace(orders, filename="cleaned.csv"), [], model="none"), tmp_path)
    assert (tmp_path / "cleaned.csv").read_text() == "mine"
    assert len(pd.read_csv(tmp_path / "cleaned_2.csv")) == 305
