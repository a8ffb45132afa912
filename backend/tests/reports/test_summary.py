import pytest

from datamind.methods.outcome import Caveat
from datamind.reports import build_report
from tests.reports.samples import dataset, finding, unanswered

SUPPORTED = finding("Price falls with units", strength=0.6, text="Each unit takes 3 off the price (p < 0.001).")
NO_EFFECT = finding("No clear trend in price", verdict="not_supported")
UNCHECKED = finding("", verdict="unchecked", question="Do ads help?", text="Ads add 99.", wording="model")


def summary(*findings):
    return build_report(dataset(), findings, model="none").summary


def test_the_summary_gives_what_was_found_and_quotes_nothing_unchecked():
    small = [Caveat(kind="small_sample", text="Only 9 rows.")]
    findings = [
        UNCHECKED,
        NO_EFFECT,
        unanswered("failed", "It broke."),
        finding("3% of rows have gaps", category="preprocessing"),
        SUPPORTED.model_copy(update={"caveats": small}),
    ]
    assert str(summary(*findings)).splitlines() == [
        "The analysis found 1 relationship that is unlikely to be chance and large enough to matter. "
        "It does not prove a cause.",
        "- Price falls with units (small sample). Each unit takes 3 off the price.",
        "No clear effect: No clear trend in price.",
        "Data quality: 3% of rows have gaps.",
        "Coverage: DataMind answered 4 of 5 questions. "
        "This summary leaves out 1 answer whose method nothing confirmed.",
    ]


@pytest.mark.parametrize(
    ("findings", "opening"),
    [
        ([], "No question was answered."),
        ([UNCHECKED], "No answer could be checked"),
        ([finding()], "The findings describe this table."),
        ([NO_EFFECT], "The analysis found no relationship"),
    ],
)
def test_a_summary_with_little_to_say_says_so(findings, opening):
    assert summary(*findings).opening.startswith(opening)


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("They go together (r = -0.58, 95% CI -0.65 to -0.51, p < 0.001).", "They go together (r = -0.58)."),
        ("A gap of 1,375 g (95% CI 1,240 to 1,510 g, p = 0.004). Wide.", "A gap of 1,375 g. Wide."),
        ("Highest for A (217 mm) and 95% of B (p).", "Highest for A (217 mm) and 95% of B (p)."),
    ],
)
def test_the_summary_drops_the_small_print_and_keeps_the_figures(text, figures):
    assert summary(finding(strength=0.5, text=text)).points[0].figures == figures


def test_findings_past_the_key_ones_are_named_or_counted():
    found = summary(*(finding(f"F{at}", strength=0.5) for at in range(11)))
    assert [point.place for point in found.points] == [1, 2, 3, 4, 5]
    assert "Also found: F5. F6. F7. F8. The report has 2 more." in str(found)


def test_nothing_is_said_twice():
    again = SUPPORTED.model_copy(update={"run_id": "another", "question": "Do more units cost less?"})
    total = finding("The total is 9", text="The total is 9.")

    assert str(summary(SUPPORTED, again)).count("Price falls with units") == 1
    assert str(summary(total)).count("The total is 9") == 1
