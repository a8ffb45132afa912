from datetime import UTC, date, datetime, time

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamind.datasets.profile import profile_table, table
from datamind.datasets.profile.duplicates import count_duplicates
from datamind.errors import UnreadableData

EVERY_TYPE = pl.DataFrame(
    {
        "integer": [3, 5],
        "decimal": [0.5, 1.5],
        "boolean": [True, False],
        "text": ["b", "a"],
        "date": [date(2024, 3, 1), date(2023, 1, 2)],
        "datetime": [datetime(2024, 3, 1, 8, 30), datetime(2023, 1, 2)],
        "time": [time(8, 30), time(7, 5, 1)],
    }
)
seeded = settings(derandomize=True, deadline=None, max_examples=50, database=None)
repetitive_tables = st.lists(
    st.tuples(
        st.sampled_from([None, 1, 2]), st.sampled_from([None, 0.0, -0.0, np.nan]), st.sampled_from([None, "", "a"])
    )
).map(lambda rows: pl.DataFrame(rows, schema={"a": pl.Int64, "b": pl.Float64, "c": pl.String}, orient="row"))


def test_types_are_named_and_dates_are_iso_text(profile):
    result = profile(EVERY_TYPE)
    assert [column.type for column in result.columns] == EVERY_TYPE.columns
    assert list(result.sample[0].values()) == [3, 0.5, True, "b", "2024-03-01", "2024-03-01T08:30:00", "08:30:00"]
    assert result.column("date").dates.model_dump() == {"first": "2023-01-02", "last": "2024-03-01"}


def test_a_time_zone_is_kept(profile):
    assert profile({"at": [datetime(2024, 3, 1, tzinfo=UTC)]}).sample == [{"at": "2024-03-01T00:00:00+00:00"}]


@pytest.mark.parametrize(
    ("rows", "nulls", "distinct"), [(EVERY_TYPE.clear(), 0, 0), (EVERY_TYPE.head(1), 0, 1), (EVERY_TYPE.clear(3), 3, 0)]
)
def test_tables_with_nothing_to_compare(profile, rows, nulls, distinct):
    result = profile(rows)
    assert {(column.role, column.nulls, column.distinct) for column in result.columns} == {
        ("constant", nulls, distinct)
    }
    assert (result.row_count, len(result.sample), result.associations) == (len(rows), len(rows), [])


@pytest.mark.parametrize("name", ["*", "^a.*$", "", "value", "len", "hash", "größe\n(€)"])
@pytest.mark.parametrize("kind", EVERY_TYPE.columns)
def test_a_name_is_never_a_pattern(profile, name, kind):
    cells = pl.concat([EVERY_TYPE[kind]] * 10).append(EVERY_TYPE[kind].clear(1))
    result = profile({name: cells, "also": cells})
    assert [(column.name, column.distinct, column.nulls) for column in result.columns] == [(name, 2, 1), ("also", 2, 1)]
    assert result.duplicate_rows == 18


@seeded
@given(rows=repetitive_tables)
def test_duplicates_match_pandas(profile, rows):
    assert profile(rows).duplicate_rows == rows.to_pandas().duplicated().sum()


@seeded
@given(rows=repetitive_tables)
def test_duplicates_are_exact_when_every_hash_collides(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("collisions") / "table.parquet"
    rows.write_parquet(path)
    found = count_duplicates(table.open_table(path), np.zeros(len(rows), dtype=np.uint64))
    assert found == rows.to_pandas().duplicated().sum()


@pytest.mark.parametrize(("last", "repeats"), [([0, 0, 0, 1], 1), ([0, 1, 0, 1], 0)])
@pytest.mark.parametrize("width", [4, 5, 25])
def test_rows_that_differ_only_in_a_late_column_are_not_duplicates(profile, width, last, repeats):
    columns = {f"c{n}": [1, 1, 2, 2] for n in range(width)} | {"last": last, "after": [7] * 4}
    assert profile(columns).duplicate_rows == repeats


def test_batches_and_threads_do_not_change_the_profile(profile, monkeypatch):
    random = np.random.default_rng(0)
    rows = {
        "x": random.integers(0, 900, 60_000),
        "y": random.choice(list("abc"), 60_000),
        "z": random.poisson(3, 60_000),
    }
    monkeypatch.setattr("polars.thread_pool_size", lambda: 3)
    whole = profile(rows)
    monkeypatch.setattr(table, "BATCH_CELLS", 1)
    assert profile(rows) == whole


def test_the_sample_spans_the_table_and_cuts_long_cells(profile):
    sample = profile({"row": range(1000), "notes": ["word " * 500] * 1000}).sample
    assert [row["row"] // 50 for row in sample] == list(range(20))
    assert {(len(row["notes"]), row["notes"][-1]) for row in sample} == {(120, "…")}


def test_top_values_are_the_thirty_commonest(profile):
    labels = [f"shop {size}" for size in range(1, 41) for _ in range(size)]
    top = profile({"shop": labels}).column("shop").top_values
    assert [(entry.value, entry.count) for entry in top] == [(f"shop {size}", size) for size in range(40, 10, -1)]


def test_an_identifier_lists_only_its_repeats(profile):
    column = profile({"order_id": [f"A{n}" for n in [*range(12_000), 7]]}).column("order_id")
    assert column.distinct == 12_000
    assert [(entry.value, entry.count) for entry in column.top_values] == [("A7", 2)]


@pytest.mark.parametrize("content", [None, b"not a table"])
def test_a_lost_table_says_what_to_do(tmp_path, content):
    path = tmp_path / "table.parquet"
    if content:
        path.write_bytes(content)
    with pytest.raises(UnreadableData, match="Read its source again"):
        profile_table(path)
