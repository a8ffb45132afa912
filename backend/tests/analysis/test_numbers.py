import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamind.analysis.checking.numbers import unsupported_numbers


@pytest.mark.parametrize(
    ("text", "computed"),
    [
        ("The mean is 5,076 g.", 5076.016),
        ("About 5,100 g.", 5076.016),
        ("It is 5076.02.", 5076.016),
        ("34.4% paid in cash", 0.344),
        ("34 percent paid in cash", 34.4),
        ("r = -0.24", -0.235),
        ("It fell by 3.2", -3.21),
        ("$1.2 million in all", 1_234_567),
        ("about 12k rows", 12_400),
        ("p = 4.4e-107", 4.37e-107),
        ("There are three species.", 3),
        ("CO2 and PM2.5 average 7", 7),
    ],
)
def test_rounding_and_percentages_are_allowed(text, computed):
    assert unsupported_numbers(text, [computed], "") == []


@pytest.mark.parametrize(
    ("text", "computed", "wrong"),
    [
        ("The mean is 5,077 g.", 5076.016, "5,077"),
        ("About 5,000 g.", 5476, "5,000"),
        ("It is 5076.1", 5076.016, "5076.1"),
        ("r = -0.87", 0.87, "-0.87"),
        ("It is 87", 0.87, "87"),
        ("It peaked in 2010", 2007, "2010"),
        ("There are four species.", 3, "four"),
        ("Males weigh twice as much", 2, "twice"),
        ("1.2 billion in all", 1_234_567, "1.2 billion"),
    ],
)
def test_a_number_that_nothing_computed_is_named(text, computed, wrong):
    assert unsupported_numbers(text, [computed], "") == [wrong]


def test_printed_values_count_and_a_range_is_not_a_negative_number():
    assert unsupported_numbers("From 172-231 mm", [], "min 172.0\nmax 231.0") == []


@settings(derandomize=True, max_examples=200)
@given(st.floats(-1e9, 1e9), st.integers(1, 4))
def test_any_rounding_passes_and_a_wrong_last_digit_does_not(value, decimals):
    assert unsupported_numbers(f"It is {value:,.{decimals}f}.", [value], "") == []
    assert unsupported_numbers(f"It is {abs(value) + 2 * 10**-decimals:,.{decimals}f}.", [value], "")
