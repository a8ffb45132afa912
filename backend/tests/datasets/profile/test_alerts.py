import numpy as np
import pytest

NUMBERS = [f"{n}.5" for n in range(100)]


def test_a_clean_table_has_no_alerts(profile):
    random = np.random.default_rng(0)
    columns = {
        "id": range(2000),
        "height": random.normal(170, 8, 2000),
        "blood": random.choice(["A+", "A-", "AB+", "AB-"], 2000),
        "level": random.choice([f"level {n}" for n in range(25)], 2000),
    }
    assert profile(columns).alerts == []


@pytest.mark.parametrize(
    ("kind", "cells", "count", "text"),
    [
        ("missing", [1.5, None, 2.5, 3.5], 1, "x is missing in 1 of 4 rows (25.0%)."),
        ("duplicates", [1.5, 1.5, 1.5, 2.5], 2, "The table has 2 exact repeats of an earlier row (50.0% of its rows)."),
        ("constant", ["a", "a"], 2, "x has the same value in every row."),
        ("near_constant", ["a"] * 99 + ["b"], 99, "x has the same value in 99.0% of its filled rows."),
        ("stray_spaces", ["a ", "a ", "\u00a0b", "c d"], 3, "x has 3 cells with spaces before or after the text."),
    ],
)
def test_an_alert_is_a_plain_sentence(alerts, kind, cells, count, text):
    assert [(alert.count, alert.text) for alert in alerts(kind, {"x": cells})] == [(count, text)]


def test_a_long_tail_is_reported_unless_a_sentinel_causes_it(profile):
    usual = np.linspace(10, 20, 100).tolist()
    assert [alert.kind for alert in profile({"x": [*usual, 700.0]}).alerts] == ["skew", "outliers"]
    assert [alert.kind for alert in profile({"x": [*usual, -999.0]}).alerts] == ["sentinel"]


@pytest.mark.parametrize(
    ("usual", "others", "clear"),
    [
        ("New York", ["new york", "New-York", "NewYork", "NEW  YORK "], True),
        ("St. Louis", ["St Louis"], True),
        ("level 1", ["Level1"], True),
        ("Zürich", ["ZÜRICH"], True),
        ("Acme", ["Ａｃｍｅ"], True),
        ("M", ["m"], True),
        ("MW", ["mW"], False),
        ("NA", ["N/A"], False),
        ("Marketing", ["Marketng", "Markteing"], False),
    ],
)
def test_spellings_are_grouped_commonest_first(alerts, usual, others, clear):
    [alert] = alerts("spelling_variants", {"x": others + [usual] * 60 + ["Other"] * 30})
    assert (alert.groups, alert.count, alert.clear) == ([[usual, *others]], len(others), clear)


def test_spellings_are_found_among_many_labels(alerts):
    labels = [f"Town {n}" for n in range(500)] * 3 + ["TOWN 7"]
    assert [alert.groups for alert in alerts("spelling_variants", {"x": labels})] == [[["Town 7", "TOWN 7"]]]


@pytest.mark.parametrize(
    "pair",
    [
        "level 1|level 2",
        "level 1|level 11",
        "A+|A-",
        "A|A-",
        "C|C#",
        "1.5 l|15 l",
        "1-2|12",
        "area 102|area 10²",
        "<5|>5",
        "Ireland|Iceland",
        "Stage II|Stage III",
        "Austria|Australia",
        "Martin|Martina",
        "-|.",
    ],
)
def test_different_labels_stay_apart(alerts, pair):
    common, rare = pair.split("|")
    assert alerts("spelling_variants", {"x": [common] * 100 + [rare]}) == []


@pytest.mark.parametrize(("misfits", "clear"), [(["?", "?", "n/a"], True), (["?"] * 80, True), (["<0.1"], False)])
def test_numbers_with_a_few_misfits(profile, misfits, clear):
    result = profile({"x": NUMBERS + misfits})
    [alert] = [alert for alert in result.alerts if alert.kind == "numbers_as_text"]
    assert (alert.values, alert.count, alert.clear) == (list(dict.fromkeys(misfits)), len(misfits), clear)
    assert result.column("x").role == "text"


def test_dates_with_a_few_misfits(alerts):
    [alert] = alerts("dates_as_text", {"x": [f"{day}/03/2024" for day in range(1, 31)] + ["31/02/2024"]})
    assert (alert.values, alert.date_format, alert.clear) == (["31/02/2024"], "%d/%m/%Y", False)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", [f"{n:03}" for n in range(300)] + ["?"]),
        ("order_id", [str(n) for n in range(100)] + ["C7"]),
        ("x", ["0", "1", "2"] * 40 + ["3+"]),
        ("x", NUMBERS + [f"lot {n}" for n in range(30)]),
        ("x", [f"{day}/03/2024" for day in range(1, 13)] + ["?"]),
    ],
)
def test_codes_scales_and_ambiguous_dates_are_not_offered_for_conversion(profile, name, cells):
    assert not [alert for alert in profile({name: cells}).alerts if alert.kind.endswith("_as_text")]
