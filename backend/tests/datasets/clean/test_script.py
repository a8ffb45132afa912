"""The exported script gives the exported table."""

import runpy
import sys
from datetime import date, datetime, time

import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from datamind.datasets.clean.apply import apply_steps
from datamind.datasets.clean.recipe_file import read_recipe, recipe_text
from datamind.datasets.clean.script import script_text
from datamind.datasets.clean.steps import (
    Cap,
    Convert,
    DropColumn,
    DropDuplicates,
    Impute,
    MergeSpellings,
    Recipe,
    SentinelToMissing,
    Trim,
)
from datamind.datasets.export import export_table
from datamind.errors import InvalidSetting
from tests.datasets.clean.conftest import dirty_orders

NAMES = [
    "a",
    "0",
    "^a$",
    "*",
    "it's",
    '"""',
    "a\nraise SystemExit",
    "a\rb",
    "\\",
    "{x}",
    "名前",
    " a ",
    "a\u2028b",
    "=1",
]
LABELS = ["a", " a", "A", "a\u3000", "\x1fa", "", " ", "NA", "nan", "=1+1", "it's", "\\1", "a\nb", "^a$", "é", "\u200b"]
NUMBERS = ["1", " -2 ", "+3", "007", "-999", "1.5", ".5", "5.", "1e3", "1_0", "inf", "٣", "1\n2", "9" * 18, "9" * 19]
DATES = {
    "%Y-%m-%d": ["2020-01-02", "2020-1-2", " 9999-12-31", "1066-10-14", "2021-02-29", "0001-01-01", "2020-13-01"],
    "%d %B %Y": ["1 May 2020", "02  SEPTEMBER 1999", "3 Sept 2020", "4 Foo 2020", "31 jun 2020", "0 May 2020"],
    "%m/%d/%Y %H:%M:%S": ["1/2/2020 3:04:05", "12/31/9999 23:59:59", "1/2/2020 24:00:00", "1/2/2020 1:1:60"],
}
INTEGERS = st.integers(-3, 9) | st.sampled_from([-999, 2**53 + 1, 2**53, -(2**62)])
FLOATS = st.sampled_from([0.0, -0.0, 0.1, 1 / 3, 2.5, -999.0, 1e300, 1e-300, float("inf")])


def text_steps(name):
    label = st.sampled_from(LABELS)
    groups = st.lists(st.lists(label, min_size=2, max_size=3), min_size=1, max_size=2)
    return st.lists(
        st.just(Trim(column=name))
        | groups.map(lambda groups: MergeSpellings(column=name, groups=groups))
        | label.map(lambda value: SentinelToMissing(column=name, values=[value]))
        | label.map(lambda value: Impute(column=name, value=value))
        | st.just(Impute(column=name, using="commonest")),
        max_size=3,
    )


def number_steps(name):
    return st.lists(
        st.sampled_from(
            [
                *(SentinelToMissing(column=name, values=codes) for codes in ([-999], [0, -999.0], [2**53])),
                *(Cap(column=name), Cap(column=name, reach=0.1), Cap(column=name, lower=0, upper=2.0)),
                *(Impute(column=name, using=using) for using in ("median", "mean", "commonest")),
            ]
        ),
        max_size=3,
    )


@st.composite
def tables_and_steps(draw):
    height, columns, steps = draw(st.integers(1, 12)), {}, []
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True)):
        form = draw(st.sampled_from(list(DATES)))
        to_numbers = number_steps(name).map(lambda rest, name=name: [Convert(column=name, to="number"), *rest])
        kinds = [
            (pl.String, st.sampled_from(LABELS), text_steps(name)),
            (pl.Int64, INTEGERS, number_steps(name)),
            (pl.Float64, FLOATS, number_steps(name)),
            (pl.String, st.sampled_from(NUMBERS), to_numbers),
            (pl.String, st.sampled_from(DATES[form]), st.just([Convert(column=name, to="date", format=form)])),
            (pl.Boolean, st.booleans(), st.just([Impute(column=name, using="commonest")])),
            (pl.Date, st.sampled_from([date(2020, 1, 2), date.max]), st.just([DropColumn(column=name)]) | st.just([])),
            (pl.Datetime("us"), st.sampled_from([datetime(2020, 1, 2, 3), datetime.max]), st.just([])),
            (pl.Time, st.sampled_from([time(1, 2, 3), time.max]), st.just([])),
        ]
        dtype, cells, own_steps = draw(st.sampled_from(kinds))
        columns[name] = pl.Series(draw(st.lists(cells | st.none(), min_size=height, max_size=height)), dtype=dtype)
        steps += draw(own_steps)
    if draw(st.booleans()):
        steps.insert(draw(st.integers(0, len(steps))), DropDuplicates())
    return pl.DataFrame(columns), steps


def cells(path):
    return pq.read_table(path).to_pydict()


@pytest.fixture
def run_script(tmp_path, monkeypatch):
    def run(changes, table):
        (tmp_path / "clean.py").write_text(script_text(changes), encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["clean.py", str(table), str(tmp_path / "by_script.parquet")])
        runpy.run_path(str(tmp_path / "clean.py"), run_name="__main__")
        return tmp_path / "by_script.parquet"

    return run


@pytest.mark.parametrize("level", ["none", "repairs", "all"])
async def test_the_script_on_the_stored_table_gives_the_exported_one(cleaned, run_script, tmp_path, level):
    dataset = await cleaned(dirty_orders(), level)
    export_table(dataset.table, tmp_path / "cleaned.parquet")
    by_script, exported = map(pl.read_parquet, (run_script(dataset.changes, dataset.as_read.table), "cleaned.parquet"))
    assert by_script.schema == exported.schema
    assert by_script.equals(exported)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=300, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(tables_and_steps())
def test_it_does_so_whatever_the_names_values_and_steps(run_script, tmp_path, case):
    table, steps = case
    stored, by_datamind, recipe = tmp_path / "stored.parquet", tmp_path / "cleaned.parquet", tmp_path / "recipe.toml"
    table.write_parquet(stored)
    recipe.write_bytes(recipe_text(Recipe(steps=steps)).encode())
    assert read_recipe(recipe).steps == steps
    try:
        changes = apply_steps(stored, steps, by_datamind)
    except InvalidSetting:
        reject()
    assert cells(run_script(changes, stored)) == cells(by_datamind)
