import numpy as np
import pandas as pd
import polars as pl
import pytest

from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.clean.files import cleaning_files
from datamind.datasets.clean.recipe_file import read_recipe
from datamind.datasets.clean.steps import Impute, Recipe, SentinelToMissing, column_of
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.errors import InvalidSetting
from tests.datasets.clean.conftest import dirty_orders


def named(steps):
    return [(step.action, column_of(step)) for step in steps]


async def test_clear_repairs_are_on_and_all_else_waits(cleaned):
    dataset = await cleaned(dirty_orders())

    assert named(dataset.recipe.applied) == [
        ("trim", "region"),
        ("merge_spellings", "region"),
        ("sentinel_to_missing", "age"),
    ]
    assert named(dataset.recipe.waiting) == [
        *[("merge_spellings", "region"), ("convert", "score"), ("drop_duplicates", None), ("drop_column", "currency")],
        *[("cap", "amount"), ("impute", "age"), ("impute", "amount")],
    ]
    table = pl.read_parquet(dataset.table)
    assert (table.height, set(table["region"])) == (305, {"North", "South", "Westside", "Wetside"})
    assert dataset.steps_behind(["age", "amount"]) == ["Treated -999 in age as missing (20 cells)."]

    age = next(column for column in dataset.cleaning.comparison.columns if column.name == "age")
    ages = dirty_orders()["age"]
    assert (age.before.mean, age.after.mean) == pytest.approx((ages.mean(), ages[ages > 0].mean()))


async def test_all_also_drops_caps_and_fills(cleaned):
    dataset = await cleaned(dirty_orders(), "all")
    table = pl.read_parquet(dataset.table)

    assert (table.shape, table.null_count().sum_horizontal().item()) == ((300, 4), 0)
    assert table["amount"].max() < 70
    assert (dataset.repaired.profile.row_count, dataset.as_read.profile.column("age").numbers.min) == (305, -999)
    assert "Dropped 5 rows that repeated an earlier row." in dataset.steps_behind(["region"])


async def test_none_leaves_the_table_as_it_was_read(cleaned):
    dataset = await cleaned(dirty_orders(), "none")
    assert (dataset.table, dataset.changes) == (dataset.as_read.table, ())


async def test_a_sentinel_shows_once_its_column_is_numbers(db, tmp_path):
    depths = [*map(str, np.random.default_rng(0).integers(10, 90, 200)), *["-999"] * 20, "n/a"]
    pd.DataFrame({"depth": depths}).to_csv(tmp_path / "depths.csv", index=False)
    as_read = await add_dataset(db, tmp_path / "depths.csv", ReadOptions(column_type=("depth=text",)))
    recipe = await propose_recipe(db, as_read, "all")
    assert named(recipe.applied)[:2] == [("convert", "depth"), ("sentinel_to_missing", "depth")]


@pytest.mark.parametrize(
    "values",
    [
        ["001aB7", "001Ab7", "001AB7"],
        ["AaBb", "AaBB", "aabb"],
        ["mW", "MW", "kW"],
        ["A+", "A-", "A"],
        ["NA", "EU", "AS"],
        ["007", "7", "x"],
        [19, 49, 99, 199, 999],
        [-1, 0, 1],
        [-100, -50, 0, 50, 100],
    ],
)
async def test_no_repair_touches_good_data(cleaned, values):
    dataset = await cleaned(pd.DataFrame({"value": values * 40, "n": range(40 * len(values))}))
    assert dataset.changes == ()


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("n/a", {"column_type": ("depth=text",)}),
        ("n/a", {"not_missing": ("n/a",)}),
        ("-999", {"not_missing": ("-999",)}),
    ],
)
async def test_no_repair_undoes_a_reading_flag(db, tmp_path, cell, options):
    (tmp_path / "depths.csv").write_text("\n".join(["depth", *(f"{n}.5" for n in range(10, 90)), *[cell] * 9]))
    recipe = await propose_recipe(db, await add_dataset(db, tmp_path / "depths.csv", ReadOptions(**options)))
    assert (recipe.applied, recipe.waiting[0].repairs) == ([], True)


async def test_a_brands_capitals_are_restored(cleaned):
    dataset = await cleaned(pd.DataFrame({"paid_by": ["PayPal"] * 30 + ["paypal"] * 3 + ["Card"] * 30}))
    assert set(pl.read_parquet(dataset.table)["paid_by"]) == {"PayPal", "Card"}


async def test_repairs_run_first_and_their_table_is_reused(db, add_table):
    as_read = await add_table(pd.DataFrame({"n": [-9, -9, -9, 1, 2, 3], "id": range(6)}))
    recipe = Recipe(steps=[Impute(column="n"), SentinelToMissing(column="n", values=[-9])])
    first = await clean_dataset(db, as_read, recipe)
    written = first.table.stat().st_mtime_ns

    assert pl.read_parquet(first.table)["n"].to_list() == [2, 2, 2, 1, 2, 3]
    assert await clean_dataset(db, as_read, recipe) == first
    assert first.table.stat().st_mtime_ns == written


async def test_an_edited_recipe_or_script_is_never_written_over(db, cleaned, tmp_path):
    def write(dataset):
        files = cleaning_files(dataset, tmp_path)
        for path, content in files.to_write.items():
            path.write_bytes(content)
        return files.recipe.name, files.script.name

    write(await cleaned(dirty_orders(), "all"))
    dataset = await cleaned(dirty_orders())
    assert write(dataset) == ("recipe.toml", "clean.py")

    recipe = tmp_path / "recipe.toml"
    edited = "# Mine\n" + recipe.read_text().replace("on = false", "on = true", 1)
    recipe.write_text(edited)
    (tmp_path / "clean.py").write_text("print('mine')")
    assert write(dataset) == ("recipe_2.toml", "clean_2.py")
    assert write(await clean_dataset(db, dataset, read_recipe(recipe))) == ("recipe.toml", "clean_2.py")
    assert (recipe.read_text(), (tmp_path / "clean.py").read_text()) == (edited, "print('mine')")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on = True", "not valid TOML"),
        ('action = "trim"', "'action' outside any step"),
        ('[[step]]\naction = "fill"', "step 1: action cannot be 'fill'. Choose one of trim"),
        ('[[step]]\naction = "trim"\ncolum = "a"', "no field colum. Did you mean column"),
        ('[[step]]\naction = "trim"', "the field column is missing"),
        ('[[step]]\naction = "trim"\ncolumn = "a"\non = "no"', "on cannot be 'no'"),
        ('[[step]]\naction = "cap"\ncolumn = "a"\nlower = 2\nupper = 1', "lower is above upper"),
        ('[[step]]\naction = "impute"\ncolumn = "a"\nvalue = nan', "Give a finite number"),
        ('[[step]]\naction = "convert"\ncolumn = "a"\nto = "date"', "format needs %Y"),
    ],
)
def test_a_mistake_in_a_recipe_file_is_named(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(InvalidSetting, match=message):
        read_recipe(tmp_path / "recipe.toml")
