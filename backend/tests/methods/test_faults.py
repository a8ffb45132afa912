"""The methods that measure what cleaning repairs."""

import pandas as pd
import pytest

from datamind import methods
from tests.methods.test_every_method import unsupported_numbers

TABLE = pd.DataFrame(
    {
        "depth": [-999, 2, 4, None, 6],
        "city": ["Oslo", "Oslo ", "oslo", "Bergen", None],
        "price": ["1.5", " 2", "ask", "1e3", None],
        "until": ["1 Sept 2020", "31 December 9999", "30 February 2020", "soon", None],
    }
)


@pytest.mark.parametrize(
    ("method", "arguments", "facts"),
    [
        ("sentinels", ("depth", -999), {"count": 1, "mean_with[depth]": -246.75, "mean_without[depth]": 4}),
        ("sentinels", ("depth", [-1, 99]), {"count": 0}),
        ("spellings", ("city", ["oslo"], ["Oslo"]), {"count": 1, "labels": 3, "labels_merged": 2}),
        ("spellings", ("city", ["OSLO"], ["Oslo"]), {"count": 0}),
        ("stray_spaces", (["city", "price"],), {"count": 2, "false_values": 1}),
        ("stray_spaces", ("until",), {"count": 0}),
        ("stored_as_text", ("price",), {"count": 1, "convertible": 3}),
        ("stored_as_text", ("until", "%d %B %Y"), {"count": 2, "convertible": 2}),
    ],
)
def test_a_fault_is_counted_and_its_sentence_rests_on_the_facts(method, arguments, facts):
    outcome = getattr(methods, method)(TABLE, *arguments).outcome
    assert {name: outcome.facts[name] for name in facts} == facts
    assert unsupported_numbers(outcome) == []
