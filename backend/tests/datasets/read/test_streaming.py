"""What comes late in a large file, long after the rows that the types were decided on."""

import json
from datetime import date

import pytest

from datamind.errors import UnreadableData

pytestmark = pytest.mark.usefixtures("small_blocks")


def late(usual, last):
    return "n,x\n" + "".join(f"{n},{usual}\n" for n in range(100)) + f"100,{last}\n" + f"101,{usual}\n" * 30


@pytest.mark.parametrize(
    ("usual", "last", "values"),
    [
        ("5", "2.6", (5.0, 2.6)),
        ("5", "007", ("5", "007")),
        ("5", "five", ("5", "five")),
        ("5", "NA", (5, None)),
        ("5", '"1,200"', (5, 1200)),
        ("5", "9" * 20, ("5", "9" * 20)),
        ("1.234", '"1.234,5"', (1234.0, 1234.5)),
        ("", "3", (None, 3)),
        ("true", "maybe", ("true", "maybe")),
        ("01/02/2024", "25/02/2024", (date(2024, 2, 1), date(2024, 2, 25))),
        ("a", '5" nail', ("a", '5" nail')),
        ("a", '"' + "line\n" * 100 + '"', ("a", "line\n" * 100)),
    ],
)
def test_types_hold_for_all_rows(read, usual, last, values):
    found = read(late(usual, last)).data["x"]
    assert (len(found), found[0], found[100]) == (131, *values)


def test_a_late_date_that_confirms_the_order_ends_the_doubt(read):
    assert "--dayfirst" in read(late("01/02/2024", "01/03/2024")).warnings
    assert read(late("01/02/2024", "01/25/2024")).warnings == ""


def test_late_ragged_rows_are_named(read):
    result = read(late("5", "5,extra"))
    assert result.data["column_3"][100] == "extra"
    assert "more fields than columns in row 102" in result.warnings
    assert "fewer fields than columns in row 102" in read(late("5", "").replace("100,\n", "100\n")).warnings


def test_a_footer_is_found_at_the_end_of_a_stream(read):
    assert read(late("5", "5") + "Total,655\n\nSource: the ledger\n").data["x"] == [5] * 131


def test_a_key_that_comes_late_in_json_lines_gets_its_column(read):
    records = [{"n": n} for n in range(30)] + [{"n": 30, "late": 1.5}]
    assert read("\n".join(map(json.dumps, records))).data["late"] == [None] * 30 + [1.5]


def test_an_error_late_in_the_stream_leaves_nothing(read):
    with pytest.raises(UnreadableData, match="cut off at line 31"):
        read('{"n": 1}\n' * 30 + '{"n": ')
