"""What a rewording of a method's sentence must keep, and may not add."""

import pytest

from datamind.analysis.checking.units import invented_units
from datamind.analysis.checking.wording import (
    borrowed_subjects,
    dropped_figures,
    foreign_labels,
    misread_figures,
    own_comparisons,
)

LINK = "Across 342 rows, length and mass are linked (r = 0.87, 95% CI 0.84 to 0.89, p < 0.001). Each mm adds 49.7 g."
SEGMENT = "For sex = male, the mean bill length is 51.1 mm, against 46.6 mm for the other rows (p < 0.001)."


@pytest.mark.parametrize(
    ("draft", "sentence", "problems"),
    [
        ("Longer birds are heavier (r = 0.87).", LINK, []),
        ("Each mm goes with 49.7 g more.", LINK, []),
        ("Males have 51 mm, and the rest 47 mm.", SEGMENT, []),
        ("Males have longer bills, at 51.1 mm.", SEGMENT, ["It leaves out 46.6."]),
    ],
)
def test_the_main_figures_stay(draft, sentence, problems):
    assert list(dropped_figures(draft, sentence)) == problems


def test_a_label_that_the_result_lacks_is_named(penguins):
    draft = "Males have 51.1 mm, and females 46.6 mm."
    assert list(foreign_labels(draft, SEGMENT, penguins.profile)) == ['"females" is not in the result.']


@pytest.mark.parametrize(
    ("draft", "facts", "passes"),
    [
        ("The correlation is 0.58.", {"correlation": -0.58}, False),
        ("There is a negative correlation of 0.58.", {"correlation": -0.58}, True),
        ("40% were returned.", {"share_percent": 0.4}, False),
        ("0.4% were returned.", {"share_percent": 0.4}, True),
        ("40% were returned.", {"share": 0.4}, True),
    ],
)
def test_a_figure_keeps_its_sign_and_its_scale(draft, facts, passes):
    assert (list(misread_figures(draft, facts)) == []) == passes


@pytest.mark.parametrize(("source", "problems"), [("", ['"deliveries" is not in the result.']), ("delivery cost", [])])
def test_the_subject_of_the_prompts_examples_is_not_the_tables(penguins, source, problems):
    assert list(borrowed_subjects("Gentoo deliveries cost the most.", source, penguins.profile)) == problems


@pytest.mark.parametrize(
    ("draft", "source", "passes"),
    [
        ("Income rises by $16,109.", "Income rises by 16,109.", False),
        ("Income rises by $16,109.", "income_usd: 16109", True),
        ("Each 1 cm adds 0.4.", "Each increase of 1 in length adds 0.4.", False),
        ("They weigh 4,202 grams, in 3 groups.", "mean: 4202", True),
        ("They weigh 4,202 kg.", "mean: 4202", False),
        ("That is a 72.8% gap.", "The gap is 72.8 percentage points.", False),
        ("It is 83%, or 72.8 points more.", "It is 83%, which is 72.8 percentage points more.", True),
    ],
)
def test_a_figure_gets_no_unit_that_the_table_does_not_give(penguins, draft, source, passes):
    assert (list(invented_units(draft, source, penguins.profile)) == []) == passes


@pytest.mark.parametrize(
    ("draft", "passes"),
    [
        ("The gap is -306, with men earning 306 more.", False),
        ("Pay is higher for men, at 6380.", False),
        ("Men earn 6380 and women 6686, among those with more than 5 years.", True),
    ],
)
def test_a_scripts_figures_get_no_comparison_that_it_did_not_print(draft, passes):
    assert (list(own_comparisons(draft, "men: 6380\nwomen: 6686\ngap: -306")) == []) == passes
