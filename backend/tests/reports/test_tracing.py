import pytest

from datamind.analysis.finding import Finding
from datamind.methods.outcome import Evidence, Table
from datamind.reports.tracing import trace


def sources(text, **parts):
    finding = Finding(run_id="1", question="?", category="eda", origin="user", status="succeeded", text=text, **parts)
    passages = trace(finding)
    assert "".join(passage.text for passage in passages) == text
    return [(passage.text, [source.name for source in passage.sources]) for passage in passages if passage.sources]


def test_a_rounded_number_leads_to_its_fact():
    facts = {"mean": 4201.754, "share": 0.442, "label": "4,202"}
    assert sources("The mean is 4,202 g, in 44.2% of rows, since 2007.", facts=facts) == [
        ("4,202", ["mean"]),
        ("44.2%", ["share"]),
    ]


def test_the_words_around_a_number_choose_between_equal_facts():
    found = sources("The far north has 12, and the south has 12.", facts={"n[South]": 12, "n[FarNorth]": 12})
    assert found == [("12", ["n[FarNorth]"]), ("12", ["n[South]"])]


def test_a_number_that_no_fact_holds_leads_to_its_cell():
    table = Table(columns=["City", "Sales"], rows=[["Oslo", 17.26]], total_rows=1)
    assert sources("Oslo sold 17.3.", tables=[table]) == [("17.3", ["Oslo: Sales"])]


def test_a_convention_is_not_taken_for_a_fact_that_is_close_to_it():
    evidence = Evidence(test="t", p_value=1e-9, effect_name="d", effect=2, strength=0.7, magnitude="large")
    found = sources("It differs (95% CI given; p < 0.001).", facts={"share": 0.95, "slope": 0.001}, evidence=evidence)
    assert found == [("0.001", ["p-value"])]


@pytest.mark.parametrize(
    "name", ["2024-01-01", "01:01", "1 May 2024", "Q1 2024", "alert(1)", "tax 1%", "1-24", "class = 1", "class 1"]
)
def test_digits_in_a_date_a_column_or_a_label_lead_nowhere(name):
    facts = {"p_value": 0.8778, "groups": 1, "rows": 2024, "mean[1-24]": 24}
    found = sources(f"For {name} there are 2,024 rows.", facts=facts, columns=["alert(1)", "Tax 1%", "class"])
    assert found == [("2,024", ["rows"])]


def test_coarse_rounding_claims_only_a_fact_that_the_words_name():
    facts = {"r": 0.71, "mean": 3.2}
    assert sources("It rose in 1 of 3 shops, and the mean is 3.", facts=facts) == [("3", ["mean"])]


def test_an_exact_fact_goes_before_one_that_only_rounds_to_it():
    assert sources("Values start at 0.01.", facts={"skewness": 0.007, "min": 0.01}) == [("0.01", ["min"])]
