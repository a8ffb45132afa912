"""A finding's headline agrees with its verdict, in the run, the report and a replay."""

import numpy as np
import pandas as pd
import pytest

from datamind import methods
from datamind.analysis.checking.headlines import headline_for, replayed_headline
from datamind.analysis.question import Question
from datamind.analysis.scan import Family
from datamind.reports.phrases import title
from tests.analysis.conftest import answer_all

DENIAL = "No clear difference in mean wait by priority"
CLAIM = "Low has the highest mean wait"


def waits(gap, rows=60):
    wait = np.add.outer([gap, 0, 0], np.linspace(5, 15, rows)).ravel()
    frame = pd.DataFrame({"wait": wait, "priority": np.repeat(["Low", "Medium", "High"], rows)})
    return frame.sample(frac=1, random_state=0)


def compared(gap, rows=60):
    return methods.compare_groups(waits(gap, rows), "wait", "priority").outcome


@pytest.mark.parametrize(
    ("frame", "room", "headline", "ending"),
    [
        (waits(1.5), 0, CLAIM, ")."),
        (waits(1.5), 100, DENIAL, "this one could be chance."),
        (waits(0.4, rows=3000), 0, DENIAL, "too small to matter."),
    ],
    ids=["supported", "one of many tests", "negligible"],
)
async def test_a_headline_follows_the_verdict(analyst, add_table, frame, room, headline, ending):
    asked = [Question(text="Does wait differ by priority?")]
    (finding,) = await answer_all(analyst(), await add_table(frame), asked, family=Family(room=room))

    assert finding.evidence.p_value < 0.05
    assert finding.verdict == ("supported" if headline == CLAIM else "not_supported")
    assert finding.headline == title(finding) == headline
    assert finding.text.endswith(ending)


def test_the_denial_is_that_of_the_method_that_tested():
    assert headline_for([methods.outliers(waits(0), "wait").outcome, compared(1.5)], "not_supported") == DENIAL


@pytest.mark.parametrize(
    ("stored", "now", "expected"),
    [
        (DENIAL, (1.6,), DENIAL),
        (DENIAL, (5,), CLAIM),
        (CLAIM, (1.4,), CLAIM),
        (CLAIM, (0.4, 3000), DENIAL),
    ],
)
def test_a_replay_keeps_a_denial_until_the_evidence_is_much_stronger(stored, now, expected):
    assert replayed_headline([compared(*now)], stored, compared(1.5).evidence) == expected
