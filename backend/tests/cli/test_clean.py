import subprocess
import sys

import pandas as pd
import pytest

from tests.datasets.clean.conftest import dirty_orders


@pytest.fixture(autouse=True)
def _orders(tmp_path):
    dirty_orders().to_csv(tmp_path / "orders.csv", index=False)


def test_clean_shows_the_steps_and_an_edited_recipe_switches_one_on(datamind, tmp_path):
    shown = datamind("clean", "orders.csv").stdout
    for part in ["Treated -999 in age as missing (20 cells).", "-999 → 18", "Waiting for you", "orders_recipe.toml"]:
        assert part in shown

    recipe = tmp_path / "orders_recipe.toml"
    recipe.write_text(recipe.read_text().replace('"drop_duplicates"\non = false', '"drop_duplicates"\non = true'))
    done = datamind("clean", "orders.csv", "--clean", recipe, "--to", "cleaned.parquet", "--json").json
    assert (done["row_count"], done["comparison"]["before"]["rows"]) == (300, 305)
    assert (done["applied"][-1]["action"], done["applied"][-1]["count"]) == ("drop_duplicates", 5)
    assert done["files"]["recipe"] == str(recipe)

    datamind("read", "orders.csv", "--to", "table.parquet")
    subprocess.run([sys.executable, done["files"]["script"], "table.parquet", "again.parquet"], check=True)
    again, cleaned = (
        pd.read_parquet(name, dtype_backend="numpy_nullable") for name in ("again.parquet", "cleaned.parquet")
    )
    pd.testing.assert_frame_equal(again, cleaned, check_exact=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--to", "orders.csv"], "would overwrite"), (["--clean", "everything"], "takes repairs, all, none or a recipe")],
)
def test_a_wrong_flag_gives_one_message(datamind, arguments, message):
    done = datamind("clean", "orders.csv", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
