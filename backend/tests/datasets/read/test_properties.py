import contextlib
import csv
import io
import json
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from datamind.errors import UnreadableData

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)

texts = st.text("abé東 ,;|\t\"\n'", max_size=8).map(lambda text: f"w{text}w")
cells = st.sampled_from(
    [
        texts,
        st.integers(-(10**6), 10**6),
        st.floats(-1e9, 1e9),
        st.dates(date(1900, 1, 1), date(2100, 1, 1)),
        st.booleans(),
    ]
)


@st.composite
def tables(draw):
    height = draw(st.integers(1, 30))
    table = {"key": [f"k{row}" for row in range(height)]}
    for name in "abc"[: draw(st.integers(1, 3))]:
        table[name] = draw(st.lists(draw(cells) | st.none(), min_size=height, max_size=height))
    return table


def as_csv(table, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([table, *zip(*table.values(), strict=True)])
    return file.getvalue()


@seeded
@given(
    tables(),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_written_table_is_read_back(read, table, separator, line_end, quoting):
    assert read(as_csv(table, delimiter=separator, lineterminator=line_end, quoting=quoting)).data == table


@pytest.mark.usefixtures("small_blocks")
@seeded
@given(tables())
def test_a_streamed_table_is_read_back(read, table):
    assert read(as_csv(table)).data == table


@seeded
@given(tables())
def test_json_records_are_read_back(read, table):
    records = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    assert read(json.dumps(records, default=str)).data == table


@seeded
@given(st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8), st.sampled_from([",.", ".,", " ,", "'."]))
def test_money_is_read_in_any_convention(read_column, cents, marks):
    written = [f"{amount / 100:,.2f} €".translate(str.maketrans(",.", marks)) for amount in cents]
    assert read_column(written)[0] == [amount / 100 for amount in cents]


@seeded
@given(
    st.lists(st.dates(date(1950, 1, 1), date(2049, 1, 1)), min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y"]),
)
def test_dates_are_right_or_warned_of(read_column, dates, form):
    values, result = read_column([day.strftime(form) for day in dates])
    assert values == dates or "dayfirst" in result.warnings


@settings(seeded, max_examples=150)
@given(
    st.lists(
        st.sampled_from([*',,,;\t\n\n\n"# -.:%[]{}0123', "Total", "NA", "2020", "1/2/24", "a", "Note:"]), max_size=40
    )
)
def test_any_text_gives_a_table_or_a_refusal(read, pieces):
    with contextlib.suppress(UnreadableData):
        assert read("".join(pieces)).table.height > 0
