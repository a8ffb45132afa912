import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from datamind import methods


def kinds(outcome):
    return [caveat.kind for caveat in outcome.caveats]


def samples(df, value, by):
    return [group.dropna() for _, group in df.groupby(by)[value]]


def test_two_groups_match_welchs_t_test(penguins):
    facts = methods.compare_groups(penguins, "body_mass_g", "sex").outcome.facts
    female, male = samples(penguins, "body_mass_g", "sex")
    expected = stats.ttest_ind(male, female, equal_var=False)
    assert facts["p_value"] == pytest.approx(expected.pvalue, rel=1e-6, abs=0)
    assert (facts["difference_low"], facts["difference_high"]) == pytest.approx(expected.confidence_interval())
    pooled_t = stats.ttest_ind(male, female).statistic
    assert facts["cohens_d"] == pytest.approx(pooled_t * (1 / len(male) + 1 / len(female)) ** 0.5)


@pytest.mark.parametrize(
    ("test", "by", "function"),
    [
        ("student", "sex", stats.ttest_ind),
        ("welch", "sex", lambda *groups: stats.ttest_ind(*groups, equal_var=False)),
        ("mann_whitney", "sex", stats.mannwhitneyu),
        ("ks", "sex", stats.ks_2samp),
        ("anova", "year", stats.f_oneway),
        ("kruskal", "year", stats.kruskal),
    ],
)
@pytest.mark.parametrize("value", ["body_mass_g", "heavy"])
def test_named_tests_match_scipy(penguins, value, test, by, function):
    df = penguins.assign(heavy=1 + (penguins["body_mass_g"] > 4000))
    result, groups = methods.compare_groups(df, value, by, test=test, alpha=0.01), samples(df, value, by)
    expected = function(*groups)
    assert (result["statistic"], result["p_value"]) == pytest.approx(tuple(expected), rel=1e-6, abs=0)
    assert result["significant"] == (expected.pvalue < 0.01)
    first = "female" if by == "sex" else 2007
    assert [result[f"{name}[{first}]"] for name in ("mean", "median", "count")] == pytest.approx(
        groups[0].agg(["mean", "median", "count"]).tolist()
    )


def test_a_rank_test_names_the_group_that_ranks_higher():
    df = pd.DataFrame({"pay": [*range(30), 9000, *range(20, 51)], "team": ["north"] * 31 + ["south"] * 31})
    result = methods.compare_groups(df, "pay", "team", test="mann_whitney")
    assert result.outcome.headline == "Pay tends to be higher for south than for north"
    assert result["rank_biserial"] == pytest.approx(1 - 2 * result["statistic"] / 31**2)
    assert result["rank_biserial_low"] < result["rank_biserial"] < result["rank_biserial_high"]


def test_more_groups_match_welchs_anova(penguins):
    outcome = methods.compare_groups(penguins, "body_mass_g", "species").outcome
    expected = anova_oneway(samples(penguins, "body_mass_g", "species"), use_var="unequal")
    assert outcome.facts["statistic"] == pytest.approx(expected.statistic)
    assert outcome.evidence.p_value == pytest.approx(expected.pvalue, rel=1e-6, abs=0)
    assert outcome.headline == "Gentoo has the highest mean body mass"
    assert "Gentoo (5,076 g)" in outcome.sentence


@pytest.mark.parametrize(
    ("means", "headline"),
    [
        ([50, 50.2, 49.9, 40], "West has the lowest mean pay"),
        ([60, 50.2, 49.9, 50], "North has the highest mean pay"),
        ([60, 55, 50, 45], "North has the highest mean pay"),
        ([51, 50, 40, 40.5], "North has the highest mean pay"),
    ],
)
def test_the_headline_names_the_group_that_stands_apart(means, headline):
    pay = np.add.outer(means, np.linspace(-5, 5, 40)).ravel()
    df = pd.DataFrame({"pay": pay, "area": np.repeat(["North", "South", "East", "West"], 40)}).sample(
        160, random_state=0
    )
    outcome = methods.compare_groups(df, "pay", "area").outcome
    assert outcome.headline == headline
    assert outcome.sentence.index(headline.split()[0]) < outcome.sentence.index(" and ")


def test_a_low_rate_can_stand_apart_too():
    paid = np.concatenate([np.arange(100) < each for each in (82, 79, 40)])
    df = pd.DataFrame({"paid": paid, "plan": np.repeat(["Gold", "Plus", "Trial"], 100)}).sample(300, random_state=0)
    assert methods.compare_groups(df, "paid", "plan").outcome.headline == "Trial has the lowest paid rate"


@pytest.mark.parametrize(("yes", "no"), [(True, False), ("Yes", "No"), (1, 0)])
def test_a_two_valued_column_is_a_rate(yes, no):
    churn = [yes] * 70 + [no] * 30 + [yes] * 40 + [no] * 40 + [None]
    df = pd.DataFrame({"churn": churn, "plan": ["basic"] * 100 + ["plus"] * 81})
    outcome = methods.compare_groups(df, "churn", "plan").outcome
    assert "The churn rate is 70% for basic and 50% for plus" in outcome.sentence
    gap = confint_proportions_2indep(70, 100, 40, 80, method="newcomb")
    assert [outcome.facts["difference_low"], outcome.facts["difference_high"]] == pytest.approx(100 * np.array(gap))
    assert outcome.table.rows[0][3:] == pytest.approx(100 * np.array(proportion_confint(70, 100, method="wilson")))


def test_a_rate_of_two_numbers_keeps_their_own_mean():
    df = pd.DataFrame({"grade": [1, 2, 2, 2, 1, 1, 1, 2], "class": list("aaaabbbb")})
    result = methods.compare_groups(df, "grade", "class")
    assert (result["rate_percent[a]"], result["mean[a]"], result["median[b]"]) == (75, 1.75, 1)


def test_many_small_groups_of_noise_do_not_differ(random):
    def p_value():
        df = pd.DataFrame({"shop": random.integers(0, 200, 800), "sales": random.normal(size=800)})
        return methods.compare_groups(df, "sales", "shop").outcome.evidence.p_value

    assert sum(p_value() < 0.05 for _ in range(60)) <= 7


def test_a_gap_that_reverses_within_groups():
    # Charig's kidney stone trial, with every patient counted five times.
    cells = [
        ("open", "small", 81, 87),
        ("open", "large", 192, 263),
        ("key", "small", 234, 270),
        ("key", "large", 55, 80),
    ]
    rows = [(surgery, stone, patient < cured) for surgery, stone, cured, n in cells for patient in range(n)]
    df = pd.DataFrame(rows * 5, columns=["surgery", "stone", "cure"])
    outcome = methods.compare_groups(df, "cure", "surgery", within=["stone"]).outcome
    assert kinds(outcome) == ["reversal"]
    assert "reverses within stone" in outcome.headline
    assert kinds(methods.association(df, "surgery", "cure", within=["stone"]).outcome) == ["reversal"]


def test_correlations_match_scipy(penguins):
    df = penguins.dropna()
    x, y = df["bill_length_mm"], df["body_mass_g"]
    facts = methods.correlation(df, x.name, y.name).outcome.facts
    expected = stats.pearsonr(x, y)
    assert (facts["r"], facts["slope"]) == pytest.approx((expected.statistic, stats.linregress(x, y).slope))
    assert (facts["r_low"], facts["r_high"]) == pytest.approx(expected.confidence_interval())
    assert facts["p_value"] == pytest.approx(expected.pvalue, rel=1e-6, abs=0)
    ranked = methods.correlation(df, x.name, y.name, method="spearman").outcome.facts
    assert (ranked["r"], ranked["p_value"]) == pytest.approx(tuple(stats.spearmanr(x, y)), rel=1e-6, abs=0)
    tau = methods.correlation(df, x.name, y.name, method="kendall")
    assert (tau["r"], tau["p_value"]) == pytest.approx(tuple(stats.kendalltau(x, y)), rel=1e-6, abs=0)
    assert (tau["significant"], tau["direction"]) == (True, "positive")


def test_a_correlation_that_reverses_within_groups(penguins):
    outcome = methods.correlation(penguins, "bill_length_mm", "bill_depth_mm", within=["sex", "species"]).outcome
    assert (kinds(outcome), outcome.facts["reversal_column"]) == (["reversal"], "species")
    assert not methods.correlation(penguins, "flipper_length_mm", "body_mass_g", within="species").outcome.caveats


def test_a_correlation_made_by_one_row_says_so(random):
    df = pd.DataFrame([*random.normal(size=(60, 2)), (40, 40)], columns=["x", "y"])
    assert kinds(methods.correlation(df, "x", "y").outcome) == ["outlier_driven"]


@pytest.mark.parametrize("column", ["x", "y"])
def test_sorting_a_table_does_not_make_its_rows_dependent(random, column):
    df = pd.DataFrame({"x": random.normal(size=300)})
    df["y"] = df["x"] + random.normal(size=300) * 0.4
    assert not methods.correlation(df.sort_values(column), "x", "y").outcome.caveats


def test_an_association_matches_scipy(penguins):
    facts = methods.association(penguins, "species", "island").outcome.facts
    observed = pd.crosstab(penguins["species"], penguins["island"])
    assert facts["statistic"] == pytest.approx(stats.chi2_contingency(observed).statistic)
    assert facts["cramers_v"] == pytest.approx(stats.contingency.association(observed))
    assert (facts["top_first"], facts["top_second"]) == ("Gentoo", "Biscoe")


def test_a_small_table_gets_fishers_exact_test():
    # The lady tasting tea.
    outcome = methods.association(pd.DataFrame({"a": list("mmmmtttt"), "b": list("mmmtmttt")}), "a", "b").outcome
    assert outcome.evidence.p_value == pytest.approx(34 / 70)
    assert "no evidence of" in outcome.sentence
    textbook = stats.chi2_contingency([[3, 1], [1, 3]])
    assert (outcome.facts["statistic"], outcome.facts["p_value"]) == pytest.approx(textbook[:2])
