import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest

from datamind.errors import InvalidSetting
from datamind.knowledge.skills.calculator import calculate, written
from datamind.knowledge.skills.clock import find_zone
from datamind.knowledge.skills.text import count_text
from datamind.knowledge.skills.units import convert


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.1+0.2", "0.3"),
        ("$1,250.5 × 4 ÷ 2 =", "2501"),
        ("15% of 80", "12"),
        ("80 * (1 + 15%)", "92"),
        ("15% − 5%", "0.1"),
        ("100 + 15% of 80", "112"),
        ("-7 % 3", "2"),
        ("-2^2 + 2**3^2", "508"),
        ("10² + 1½", "101.5"),
        ("１２ x ３", "36"),
        ("2(3 + 4)", "14"),
        ("1.5 million / 3k", "500"),
        ("1/3", "0.333333333333333"),
        ("floor(1/3*3)", "1"),
        ("sqrt(2)^2 - 2", "0"),
        ("log(1000) + log(8, 2) + ln(e)", "7"),
        ("round(2.5) + round(1,234.565, 2) + round(2.675,2)", "1240.25"),
        ("max(1,250, 3) + min(4,5) + sqrt(10,000)", "1354"),
        ("2^64", "18446744073709551616"),
        ("2^200", "1.60693804425899e+60"),
    ],
)
def test_arithmetic_as_people_type_it(expression, expected):
    assert written(calculate(expression)) == expected


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1,5 + 2", "decimals with a point"),
        ("1.250,50", "decimals with a point"),
        ("max(100,200)", "one number or several"),
        ("80 + 15%", r"write 80 \* \(1 \+ 15%\)"),
        ("6/2(1+2)", "divisor"),
        ("$5 + €3", "one currency"),
        ("2025-03-01 - 2025-01-01", "looks like a date"),
        ("1 250 + 3", "Found '250'"),
        ("9^9^9^9", "too large"),
        ("1e999", "too large"),
        ("0.1^9999999", "too small"),
        ("0/0", "divides by zero"),
        ("sqrt(-1)", "no real value"),
        ("log(0)", "no real value"),
        ("sqrt(1, 2)", "comma"),
        ("round(1, 2, 3)", "does not take 3"),
        ("(1 + 2", "closing bracket"),
        ("__import__('os')", "Found '_'"),
        pytest.param("(" * 400 + "1" + ")" * 400, "nested", id="deep"),
    ],
)
def test_the_calculator_refuses_with_the_cause(expression, cause):
    with pytest.raises(InvalidSetting, match=cause):
        calculate(expression)


def test_the_calculator_agrees_with_exact_fractions():
    chance = random.Random(0)
    for _ in range(200):
        a, b, c, d = cents = [Fraction(chance.randrange(1, 10**8), 100) for _ in range(4)]
        expression = "{:,.2f} - {:,.2f} / {:,.2f} * -{:,.2f}".format(*map(float, cents))
        assert float(calculate(expression)) == pytest.approx(float(a - b / c * -d), rel=1e-14)


def test_any_input_gives_a_finite_number_or_a_refusal():
    chance = random.Random(0)
    parts = [
        *"0019.,+-*/^%()() e²½$٣",
        "1e299",
        "0.5",
        "of",
        "k",
        "round(",
        "log(",
        "exp(",
        "pow(",
        "max(",
        ", ",
        "mod",
    ]
    for _ in range(5000):
        with suppress(InvalidSetting):
            assert calculate("".join(chance.choices(parts, k=chance.randint(1, 7)))).is_finite()


@pytest.mark.parametrize(
    ("value", "source", "target", "expected"),
    [
        (10, "pounds", "KG", 4.5359237),
        (32, "°F", "Celsius", 0),
        (100, "degrees celsius", "F", 212),
        (0, "℃", "K", 273.15),
        (36, "km/h", "metres per second", 10),
        (1, "mph", "kph", 1.609344),
        (1.5, "GB", "mb", 1500),
        (1, "GiB", "MiB", 1024),
        (8, "Gb", "GB", 1),
        (80, "Mbps", "MB/s", 10),
        (1, "sq. ft.", "inches²", 144),
        (2, "Hectares", "m2", 20000),
        (1, "cubic metre", "litres", 1000),
        (1, "US gallon", "fl oz", 128),
        (1, "nautical mile", "m", 1852),
        (1, "kwh", "newton metres", 3600000),
        (2, "weeks", "hrs", 336),
    ],
)
def test_units_as_people_type_them(value, source, target, expected):
    assert convert(value, source, target).value == expected


def test_units_are_spelled_in_the_plural_except_after_one():
    spelled = {
        (1, "ft", "in"): ("foot", "inches"),
        (2, "sq ft", "m2"): ("square feet", "square meters"),
        (70, "F", "C"): ("degrees Fahrenheit", "degrees Celsius"),
        (8, "Mbps", "MB/s"): ("megabits per second", "megabyte per second"),
        (5, "kHz", "Hz"): ("kilohertz", "hertz"),
    }
    for asked, names in spelled.items():
        done = convert(*asked)
        assert (done.from_unit, done.to_unit) == names


@pytest.mark.parametrize(
    ("value", "source", "target", "cause"),
    [
        (1, "USD", "EUR", "currency"),
        (1, "pounds", "euros", "currency"),
        (1, "£", "kg", "currency"),
        (1, "kg", "miles", "kilogram and mile measure different things"),
        (1, "GB", "%", "different things"),
        (1, "bananas", "kg", "not a unit"),
        (1, "m**9**9**9", "m", "not a unit"),
        (1, "m/", "m", "not a unit"),
        (-300, "C", "F", "absolute zero"),
        (1e308, "km", "mm", "too large"),
    ],
)
def test_a_conversion_is_refused_with_the_cause(value, source, target, cause):
    with pytest.raises(InvalidSetting, match=cause):
        convert(value, source, target)


@pytest.mark.parametrize(
    ("name", "hours"), [("asia/tokyo", 9), ("New York", -5), ("utc", 0), ("PST", -8), ("GMT+2", 2), ("-03:30", -3.5)]
)
def test_a_zone_by_name_city_or_offset(name, hours):
    assert find_zone(name).utcoffset(datetime(2025, 1, 15)) == timedelta(hours=hours)


async def test_the_time_is_now_in_the_zone_that_was_asked_for(tools):
    before = datetime.now(UTC).replace(microsecond=0)
    result = await tools("get_current_time", timezone="Tokyo")

    assert before <= datetime.fromisoformat(result["time"]) <= datetime.now(UTC)
    assert (result["time"][-6:], result["timezone"]) == ("+09:00", "Asia/Tokyo")
    with pytest.raises(InvalidSetting, match="Did you mean Europe/Paris"):
        await tools("get_current_time", timezone="Europe/Pariss")


def test_text_is_counted():
    counts = count_text("Dr. Lee's refund was 1,250.50. The refund isn't late!\r\n\r\nRefund sent", 1)

    assert (counts.words, counts.sentences, counts.lines, counts.paragraphs) == (11, 3, 3, 2)
    assert [(each.term, each.count) for each in counts.top_terms] == [("refund", 3)]


def test_chinese_is_counted_by_its_characters():
    counts = count_text("退款政策很简单。VIP客户的退款更快！", 1)

    assert (counts.words, counts.cjk_characters, counts.sentences) == (15, 14, 2)
    assert [(each.term, each.count) for each in counts.top_terms] == [("退款", 2)]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("calculator", {"expression": "15% of 80"}, "15% of 80 = 12"),
        ("unit_convert", {"value": 10, "from_unit": "kg", "to_unit": "lbs"}, "10 kilograms = 22.0462 pounds"),
        ("analyze_text", {"text": ""}, "The text has 0 words, 0 characters, 0 sentences."),
    ],
)
async def test_evidence_explains_itself(tools, name, arguments, expected):
    assert [each.text for each in (await tools.toolbox.call(name, arguments)).result.evidence()] == [expected]
