"""Whether a z-score divides by n or by n - 1 decides a value that lies near the threshold."""

import pandas as pd
import pytest

_DEPTHS = pd.DataFrame({"depth": [10.5, 11.5, 12.5, 13.5, 14.5, 15.5, 16.5, 17.5, 18.5, 22.0]})
_COUNT = "Count the outliers in depth with a z-score above 2."
_MEAN = "What is the mean depth after removing outliers with a z-score above 2"


@pytest.fixture
async def depths(add_table):
    return await add_table(_DEPTHS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (_COUNT, 1),
        (f"{_COUNT}\nUse the population standard deviation. Give an integer.", 1),
        (f"{_COUNT}\nUse the sample standard deviation. Give an integer.", 0),
        (f"{_COUNT}\nUse the standard deviation of the sample. Give an integer.", 0),
        (f"{_COUNT}\nUse ddof=1. Give an integer.", 0),
        ("How many depth outliers have a z-score above 2, with the sample SD?", 0),
        ("How many depth outliers lie more than 2 sample standard deviations from the mean?", 0),
        ("How many depth outliers lie more than 2 population standard deviations from the mean?", 1),
        (f"{_MEAN}?", 14.5),
        (f"{_MEAN}, using the sample standard deviation?", 15.25),
    ],
)
async def test_the_standard_deviation_is_the_one_asked_for(check, depths, text, expected):
    await check(depths, text, expected)
