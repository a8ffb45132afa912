import pytest

from datamind.methods import words


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("body_mass_g", "body mass (g)"),
        ("lifeExp", "life exp"),
        ("customerID", "customer ID"),
        ("StreamingTV", "streaming TV"),
        ("HTTPStatus", "HTTP status"),
        ("Sepal.Length", "sepal length"),
        ("ORDER_DATE", "order date"),
        ("Unit  price", "Unit price"),
        ("Weight (kg)", "Weight (kg)"),
        ("price_in_usd", "price (USD)"),
        ("price_per_kg", "price per kg"),
        ("tenure_days", "tenure (days)"),
        ("sick_days", "sick days"),
        ("temp_min", "temp min"),
        ("pH", "pH"),
        ("GDP", "GDP"),
        ("地域", "地域"),
    ],
)
def test_column_names_become_readable(name, expected):
    assert words.label(name) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [(5076.016, "5,076"), (43.92, "43.9"), (0.00123456, "0.00123"), (-0.0, "0"), (999.96, "1,000"), (2e-9, "2e-09")],
)
def test_numbers_are_rounded_for_reading(value, expected):
    assert words.number(value) == expected


def test_units_follow_the_number_and_years_have_no_mark():
    assert words.amount(5076.016, "body_mass_g") == "5,076 g"
    assert words.amount(2008, "year_built") == "2008"


def test_close_values_get_enough_digits_to_differ():
    assert words.digits_to_tell_apart([1016.6, 1016.9]) == 5


def test_a_share_is_not_rounded_to_none_or_all():
    assert [words.percent(value) for value in (0.004, 99.98, 100, 0)] == ["0.004%", "99.98%", "100%", "0%"]


def test_shortened_names_keep_the_ends_that_tell_them_apart():
    assert words.shorten("Customer satisfaction survey, wave 12", 24) == "Customer satisf…wave 12"
