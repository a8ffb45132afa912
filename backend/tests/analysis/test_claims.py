"""What a wording may claim besides its numbers."""

import pytest

from datamind.analysis.checking.claims import false_claims

GROUPS = "The mean mass is highest for Gentoo (5,076 g) and lowest for Adelie (3,701 g)."
MEANS = {"mean[Gentoo]": 5076.02, "mean[Adelie]": 3700.66, "highest_value": 5076.02}
LINK = "Length and mass have a strong positive correlation (r = 0.87)."
NOTHING = "No row repeats another; the table has 344 rows."


def claims(draft, plain):
    return list(false_claims(draft, plain, "How does it vary?", MEANS if plain == GROUPS else {}))


@pytest.mark.parametrize(
    ("draft", "plain"),
    [
        ("Gentoos are the heaviest, at 5,076 g, and Adelie the lightest, at 3,701 g.", GROUPS),
        ("Mass runs from 3,701 g for Adelie to 5,076 g for Gentoo.", GROUPS),
        ("Mass rises strongly with length (r = 0.87).", LINK),
        ("None of the 344 rows is repeated.", NOTHING),
    ],
)
def test_a_faithful_wording_passes(draft, plain):
    assert claims(draft, plain) == []


@pytest.mark.parametrize(
    ("draft", "plain", "problem"),
    [
        ("Adelie weigh 5,076 g. Then Gentoo weigh 3,701 g.", GROUPS, "3,701 belongs to Adelie"),
        ("Gentoo is the lightest, and Adelie the heaviest.", GROUPS, "Gentoo is the highest"),
        ("The mean is 5,076 g for Emperor.", GROUPS, '"Emperor" is not in the result'),
        ("Length and mass are negatively correlated.", LINK, "opposite"),
        ("The correlation is weak.", LINK, "opposite"),
        ("Greater length causes greater mass.", LINK, "claims a cause"),
        ("Length is not related to mass.", LINK, "denies"),
        ("Rows are repeated among the 344.", NOTHING, "denies"),
    ],
)
def test_an_unfaithful_one_is_named(draft, plain, problem):
    assert any(problem in claim for claim in claims(draft, plain))


@pytest.mark.parametrize(("first", "second", "passes"), [(217, 190, True), (190, 217, False)])
def test_two_figures_between_two_groups_cannot_be_swapped(first, second, passes):
    plain, facts = "The mean is 217 mm for Gentoo and 190 mm for Adelie.", {"mean[Gentoo]": 217, "mean[Adelie]": 190}
    draft = f"Gentoo averages {first} mm against {second} mm for Adelie."
    assert (list(false_claims(draft, plain, "", facts)) == []) == passes


@pytest.mark.parametrize(("claim", "passes"), [("78% of the variation", True), ("why flippers differ", False)])
def test_explaining_a_share_of_the_variation_claims_no_cause(claim, passes):
    plain = "Species accounts for 78% of the variation."
    assert (list(false_claims(f"Species explains {claim}.", plain, "", {})) == []) == passes
