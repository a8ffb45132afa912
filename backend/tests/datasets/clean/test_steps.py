from datetime import date, datetime

import pytest

from datamind.datasets.clean.steps import (
    Cap,
    Convert,
    DropColumn,
    DropDuplicates,
    Impute,
    MergeSpellings,
    SentinelToMissing,
    Trim,
)
from datamind.datasets.export import rows
from datamind.errors import InvalidSetting


@pytest.mark.parametrize(
    ("step", "before", "after", "words"),
    [
        (Trim(column="x"), [" a", "b\xa0", " ", "c d"], ["a", "b", None, "c d"], "around 3 cells"),
        (MergeSpellings(column="x", groups=[["NY", "ny"]]), ["ny", "any", None], ["NY", "any", None], "(1 cell)"),
        (SentinelToMissing(column="x", values=[-9]), [-9.0, -9.5, None], [None, -9.5, None], "-9 in x as missing"),
        (Convert(column="x", to="number"), ["9007199254740993", "?"], [2**53 + 1, None], "1 cell held no number"),
        (Convert(column="x", to="number"), [" 1.5", "1e3", "1,5"], [1.5, 1000.0, None], "from text to numbers"),
        (
            Convert(column="x", to="date", format="%d %B %Y"),
            ["1 Sept 2020", "31 December 9999", "30 February 2020"],
            [date(2020, 9, 1), date(9999, 12, 31), None],
            "1 cell held no date",
        ),
        (
            Convert(column="x", to="date", format="%m/%d/%Y %H:%M"),
            ["1/2/2020 9:30"],
            [datetime(2020, 1, 2, 9, 30)],
            "to dates.",
        ),
        (Cap(column="x"), [1, 2, 3, 4, 100, None], [1, 2, 3, 4, 7, None], "at 7 (1 cell)"),
        (Cap(column="x"), [0, 0, 0, 0, 9], [0, 0, 0, 0, 9], "nothing to cap"),
        (Cap(column="x", lower=0), [-1.5, 900.0], [0.0, 900.0], "at 0 (1 cell)"),
        (Impute(column="x"), [1.0, 2.0, 9.0, None], [1.0, 2.0, 9.0, 2.0], "its median, 2"),
        (Impute(column="x", using="mean"), [1, 2, 2, None], [1, 2, 2, 2], "its mean, 2"),
        (Impute(column="x", using="commonest"), ["b", "a", "b", None], ["b", "a", "b", "b"], "its commonest value."),
        (Impute(column="x", value="unknown"), ["a", None], ["a", "unknown"], '1 gap in x with "unknown"'),
    ],
)
def test_a_step_changes_only_its_cells_and_says_what_it_did(apply, step, before, after, words):
    table, (change,) = apply({"x": before, "other": before}, step)
    assert table == {"x": after, "other": before}
    assert words in change.words()


def test_each_step_sees_the_table_that_the_earlier_ones_left(apply, monkeypatch):
    monkeypatch.setattr(rows, "BATCH_CELLS", 6)
    table, changes = apply(
        {"id": [1, 2, 3, 4, 5, 6], "name": ["a", "a ", "a", "b", "c", "d"], "n": [1, 1, 1, 5, 9, None]},
        Trim(column="name"),
        DropColumn(column="id"),
        DropDuplicates(),
        Impute(column="n"),
    )
    assert table == {"name": ["a", "b", "c", "d"], "n": [1, 5, 9, 5]}
    assert [change.count for change in changes] == [1, 0, 2, 1]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([Trim(column="nmae")], "no such column. Did you mean 'name'"),
        ([Trim(column="n")], "needs text, but the column holds numbers"),
        ([Impute(column="name")], "needs numbers, but the column holds text"),
        ([Impute(column="n", value=0.5)], "0.5 does not fit a column of whole numbers"),
        ([Convert(column="name", to="number")], "no cell reads as a number"),
        ([DropColumn(column="n"), Cap(column="n")], "an earlier step drops this column"),
        ([DropColumn(column="n"), DropColumn(column="name")], "the last column"),
    ],
)
def test_a_step_that_does_not_fit_is_named(apply, steps, message):
    with pytest.raises(InvalidSetting, match=message):
        apply({"name": ["a", None], "n": [1, None]}, *steps)
