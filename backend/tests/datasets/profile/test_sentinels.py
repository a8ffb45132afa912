import numpy as np
import pytest

random = np.random.default_rng(0)
AGES = random.integers(18, 90, 500).tolist()
SCALE = random.integers(1, 6, 500).tolist()
INCOMES = random.lognormal(10, 1, 500).round().tolist()
CELSIUS = random.normal(8, 9, 500).round(1).tolist()


def found(alerts, columns):
    return {(alert.column, alert.clear): alert.values for alert in alerts("sentinel", columns)}


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (AGES, [-999]),
        (AGES, [999] * 4),
        (AGES, [-999, -999, 9999, 9999]),
        (SCALE, [98, 99] * 5),
        (SCALE, [-9] * 10),
        ([0, 1] * 50, [-99] * 3),
        (INCOMES, [-999.0] * 20),
        (CELSIUS, [-9999.0] * 2),
        (CELSIUS, [999.9] * 9),
        (CELSIUS, [-32768.0] * 9),
        (SCALE, [-200] * 4500),
    ],
)
def test_clear_sentinels(alerts, real, codes):
    [alert] = alerts("sentinel", {"x": real + codes})
    assert (alert.clear, alert.values, alert.count) == (True, sorted(set(codes)), len(codes))


@pytest.mark.parametrize(
    ("name", "real", "codes"),
    [
        ("x", AGES, [-1] * 30),
        ("x", INCOMES, [-200.0] * 60),
        ("x", [age for age in AGES if age < 60], [99] * 12),
        ("price", AGES, [999] * 4),
    ],
)
def test_doubtful_sentinels_are_only_suspected(alerts, name, real, codes):
    assert found(alerts, {name: real + codes}) == {(name, False): codes[:1]}


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param(INCOMES + [0.0] * 400, id="a real zero"),
        pytest.param([min(value, 99_999.0) for value in INCOMES], id="a capped maximum"),
        pytest.param([max(value, -10.0) for value in CELSIUS], id="a floor"),
        pytest.param(AGES + [40] * 400, id="a popular value"),
        pytest.param([*range(100)] * 3, id="a scale that ends at 99"),
        pytest.param([-1, 0, 1] * 50, id="a signed scale"),
        pytest.param([19, 29, 49, 999] * 30, id="a price list"),
        pytest.param([*AGES, 1500, 1500], id="a plain outlier"),
        pytest.param([*range(-999, 999, 7)], id="a range that starts at -999"),
    ],
)
def test_real_values_are_left_alone(alerts, cells):
    assert found(alerts, {"x": cells}) == {}


def test_a_code_that_is_clear_in_one_column_is_clear_in_the_next(alerts):
    columns = {"a": SCALE + [-200] * 60, "b": INCOMES + [-200.0] * 60}
    assert found(alerts, columns) == {("a", True): [-200], ("b", True): [-200]}


def test_a_refund_is_not_cleared_by_another_columns_code(alerts):
    columns = {"age": [*AGES, -999, -999], "amount": [*INCOMES, 999.0, -999.0]}
    assert found(alerts, columns) == {("age", True): [-999], ("amount", False): [-999]}


@pytest.mark.parametrize("seed", range(5))
def test_ordinary_distributions_raise_no_alarm(alerts, seed):
    random = np.random.default_rng(seed)
    shapes = [random.normal(0, 1, 300), random.lognormal(0, 1.5, 300), random.standard_t(2, 300), random.random(300)]
    columns = {
        f"x{at}_{scale}": (shape * scale).round() for at, shape in enumerate(shapes) for scale in range(2, 200, 9)
    }
    assert found(alerts, columns) == {}
