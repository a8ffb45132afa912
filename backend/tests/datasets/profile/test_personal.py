from datetime import date

import pytest

PERSONAL = [
    ("contact", ["ann@example.org", "bo@example.com"], "e-mail"),
    ("notes", ["Please write to ann@example.org about the refund", "No answer so far from the shop"], "e-mail"),
    ("a", ["+44 20 7946 0958", "(202) 555-0143"], "phone"),
    ("Phone number", [2025550143, 2025550178], "phone"),
    ("a", ["12 Mill Lane", "4 North Station Road, Leeds"], "street"),
    ("billing address", ["Hauptstraße 5", "Am Markt 12"], "street"),
    ("a", ["123-45-6789", "234-56-7890"], "national id"),
    ("SSN", [123456789, 234567890], "national id"),
    ("a", ["4111 1111 1111 1111", "5555 5555 5555 4444", "3782 822463 10005"], "card"),
    ("a", [4111111111111111, 5555555555554444, 378282246310005], "card"),
    ("a", ["GB82 WEST 1234 5698 7654 32", "DE89370400440532013000", "NL91ABNA0417164300"], "bank account"),
    ("a", ["192.0.2.1", "198.51.100.7"], "IP"),
    ("a", ["2001:db8::1", "2001:db8::8a2e:370:7334"], "IP"),
    ("lastName", ["Okafor", "Nguyen"], "names"),
    ("Name", ["Okafor, Mr. Chidi", "Berg, Miss. Liv"], "names"),
    ("assigned_to", ["Chidi Okafor", "Liv van Berg"], "names"),
    ("a", ["Maria Okafor", "John Berg", "Liv Berg"], "names"),
    ("Date of birth", [date(1980, 1, 2), date(1991, 3, 4)], "birth"),
]
IMPERSONAL = [
    ("name", ["United States", "New Zealand", "Costa Rica"]),
    ("product name", ["Green Tea", "Olive Oil"]),
    ("customer", ["Acme Ltd", "Globex Corp"]),
    ("customer type", ["Walk In", "Club Member"]),
    ("PhoneService", ["Yes", "No"]),
    ("phone", ["Pixel 8", "Galaxy S24"]),
    ("email", ["yes", "no"]),
    ("version", ["1.2.0.4", "1.3.0.1"]),
    ("Invoice ID", ["750-67-8428", "226-31-3081"]),
    ("a", [4111111111111112, 5555555555554445, 378282246310006]),
]


@pytest.mark.parametrize(("name", "cells", "kind"), PERSONAL)
def test_personal_data_is_marked_without_being_quoted(profile, name, cells, kind):
    result = profile({name: cells})
    [alert] = [alert for alert in result.alerts if alert.kind == "personal_data"]
    assert result.column(name).personal
    assert result.column(name).role in ("identifier", "text", "date")
    assert kind in alert.text
    assert str(cells[0]) not in alert.model_dump_json()


@pytest.mark.parametrize(("name", "cells"), IMPERSONAL)
def test_look_alikes_are_not_personal(profile, name, cells):
    assert not profile({name: cells}).column(name).personal


def test_a_few_people_who_recur_are_a_personal_category(profile):
    result = profile({"agent": ["Liv Berg", "Chidi Okafor"] * 20 + ["LIV BERG"]})
    assert (result.column("agent").role, result.column("agent").personal) == ("category", True)
    assert not any("Liv" in alert.text for alert in result.alerts)
