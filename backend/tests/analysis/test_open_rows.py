"""A duration with no end is more often still running than lost."""

import pytest

from datamind.analysis.question import Question
from tests.analysis.planning.tables import tickets


@pytest.mark.parametrize(
    "text", ["Does the time to close differ by team?", "What is the mean number of days from opened at to closed at?"]
)
async def test_a_duration_tells_of_the_rows_that_are_still_open(analyst, add_table, text):
    finding = await analyst().ask(await add_table(tickets), Question(text=text))

    (caveat,) = [each.text for each in finding.caveats if each.kind == "missing_data"]
    assert '"closed at" is empty in 48 rows, which usually means still open.' in caveat
    assert finding.facts["open_rows"] == tickets.closed_at.isna().sum()


async def test_a_gap_in_the_start_is_no_open_row(analyst, add_table):
    frame = tickets.dropna().assign(opened_at=lambda df: df.opened_at.mask(df.index % 4 == 0))
    finding = await analyst().ask(await add_table(frame), Question(text="Does the time to close differ by team?"))

    (caveat,) = [each.text for each in finding.caveats if each.kind == "missing_data"]
    assert "open" not in caveat
