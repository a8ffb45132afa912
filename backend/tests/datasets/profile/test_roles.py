import numpy as np
import pytest

random = np.random.default_rng(0)
ROWS = 400


def some(*choices):
    return [choices[at] for at in random.integers(0, len(choices), ROWS)]


def between(low, high):
    return random.integers(low, high + 1, ROWS)


ROLES = {
    "identifier": {
        "": range(ROWS),
        "position": random.permutation(ROWS) + 1,
        "customerID": between(1, 90),
        "store_id": between(1, 4),
        "flight": between(100, 900),
        "ITEMID": between(1, 90),
        "storeid": between(1, 90).astype(float),
        "Invoice No.": between(50_000, 50_100),
        "zip": between(10_000, 99_999),
        "Post code": some("SW1A 1AA", "M1 1AE", "B33 8TH"),
        "phone": between(2_000_000_000, 9_000_000_000),
        "product_code": between(1000, 9999),
        "tracking": between(10**11, 10**12 - 1),
        "sale_date": 20_240_101 + np.arange(ROWS) % 28,
        "created_at": 1_700_000_000 + 977 * np.arange(ROWS),
        "period": 202_401 + np.arange(ROWS) % 12,
        "asset": [f"P-{n}" for n in range(ROWS)],
        "link": [f"https://example.org/{'long/' * 20}{n}" for n in range(ROWS)],
    },
    "date": {"date": 2000 + np.arange(ROWS) / 12, "time": 1950 + np.arange(ROWS) / 4},
    "measure": {
        "sensor_17": between(100, 900),
        "Invoice ($)": between(100, 900),
        "paid_to_date": 1900 + np.arange(ROWS) / 4,
        "lap_time": 1900 + np.arange(ROWS) ** 0.5,
        "wavelength": 1900 + np.arange(ROWS) / 4,
        "price": between(1900, 2020),
        "cost_per_year": between(1900, 2020),
        "years_employed": between(0, 30),
        "number of children": between(0, 3),
        "siblings": random.poisson(0.5, ROWS),
        "rating": between(1, 4),
        "fern-type": some(0, 0, 0, 0, 0, 0, 1, 3, 12),
        "satisfaction": between(1, 5),
        "group_size": between(1, 4),
        "age": range(ROWS),
        "paid": between(1, 900),
        "uric_acid": between(100, 500),
        "mobile_users": between(1_000_000, 9_000_000),
        "area (zip)": random.random(ROWS),
        "population": between(10**9, 2 * 10**9),
    },
    "category": {
        "sex": some("male", "female"),
        "arm": between(1, 2),
        "Pclass": between(1, 3),
        "Age Group": between(1, 6),
        "month": between(1, 12),
        "day_of_week": between(0, 6),
        "status_code": some(200, 404, 500),
        "country": some(*(f"Country {n}" for n in range(100))),
        "answer": some("I agree with most of what the statement says", "I do not agree with the statement at all"),
        "smoker": some("yes", "no", "unknown"),
    },
    "flag": {
        "churn": some("Yes", "No", None),
        "survived": between(0, 1),
        "member": some(0.0, 1.0, None),
        "active": some(True, False),
    },
    "text": {
        "remark": [f"The parcel came {n} days late and was damaged" for n in range(ROWS)],
        "説明": [f"{'荷物が遅れて届きました' * 3}{n}" for n in range(ROWS)],
    },
    "constant": {"unit": ["kg"] * ROWS, "year": [2020] * ROWS, "ticked": some("x", None)},
}


@pytest.mark.parametrize(("role", "name"), [(role, name) for role, columns in ROLES.items() for name in columns])
def test_role(profile, role, name):
    column = profile({name: ROLES[role][name]}).columns[0]
    assert column.role == role
    assert not column.is_year
    assert (column.numbers is not None) == (column.type in ("integer", "decimal"))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("year", range(1950, 2020)),
        ("YearBuilt", between(1870, 2010).astype(float)),
        ("TIME", some(2012, 2013, 2014)),
        ("census", some(1850, 1860, 1870, 1880)),
        ("model year", between(70, 82)),
    ],
)
def test_years_are_dates_with_numbers(profile, name, cells):
    column = profile({name: cells}).column(name)
    assert (column.role, column.is_year, column.numbers.min) == ("date", True, min(cells))
    assert column.dates.last == str(int(max(cells)))


def test_a_small_summary_table_keeps_its_labels_and_measures(profile):
    result = profile({"region": ["North", "South", "East"], "sold": [3, 1, 2], "id": [7, 8, 9]})
    assert [column.role for column in result.columns] == ["category", "measure", "identifier"]
