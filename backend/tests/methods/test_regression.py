import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as formulas
from sklearn import linear_model, metrics
from sklearn.model_selection import train_test_split

from datamind import methods

MASS = "body_mass_g"


def split(df, target, features, **options):
    df = df.dropna(subset=[target, *features])
    return train_test_split(pd.get_dummies(df[features], drop_first=True), df[target], **options)


def test_a_linear_model_matches_scikit_learn(penguins):
    features = ["flipper_length_mm", "species", "sex"]
    x, x_test, y, y_test = split(penguins, MASS, features, test_size=0.3, random_state=7)
    model = linear_model.LinearRegression().fit(x, y)
    result = methods.regression(penguins, MASS, features, test_size=0.3, seed=7)
    assert result["r_squared"] == pytest.approx(model.score(x_test, y_test))
    assert result["rmse"] == pytest.approx(metrics.root_mean_squared_error(y_test, model.predict(x_test)))
    assert [result[f"coefficient[{name}]"] for name in x] == pytest.approx(model.coef_)
    assert (result["train_rows"], result["test_rows"]) == (len(y), len(y_test))


def test_without_a_split_it_matches_statsmodels(penguins):
    expected = formulas.ols(f"{MASS} ~ bill_depth_mm + island", penguins).fit()
    result = methods.regression(penguins, MASS, ["bill_depth_mm", "island"], test_size=None)
    assert (result["r_squared"], result["intercept"]) == pytest.approx((expected.rsquared, expected.params.iloc[0]))
    assert result["p_value[bill_depth_mm]"] == pytest.approx(expected.pvalues["bill_depth_mm"], rel=1e-6, abs=0)
    assert result["p_value[island]"] == pytest.approx(expected.wald_test_terms(scalar=True).pvalues[1], rel=1e-6, abs=0)
    assert result.outcome.table.rows[0][2:4] == pytest.approx(expected.conf_int().loc["bill_depth_mm"].tolist())


def test_a_logistic_model_matches_scikit_learn(penguins):
    features = ["bill_length_mm", "bill_depth_mm"]
    x, x_test, y, y_test = split(penguins, "sex", features, test_size=0.2, random_state=42)
    model = linear_model.LogisticRegression(max_iter=1000).fit(x, y)
    result = methods.regression(penguins, "sex", features, model="logistic")
    assert result["accuracy"] == model.score(x_test, y_test) > result["baseline_accuracy"]
    assert result["f1"] == pytest.approx(metrics.f1_score(y_test, model.predict(x_test), pos_label="male"))
    assert result["auc"] == pytest.approx(metrics.roc_auc_score(y_test, model.predict_proba(x_test)[:, 1]))
    expected = formulas.logit("y ~ bill_length_mm + bill_depth_mm", x.assign(y=(y == "male") * 1)).fit(disp=False)
    assert result["p_value[bill_depth_mm]"] == pytest.approx(expected.pvalues["bill_depth_mm"], rel=1e-4, abs=0)


def test_standardised_coefficients_are_in_the_features_own_units(penguins):
    features = ["bill_depth_mm", MASS]
    x, _, y, _ = split(penguins, "sex", features, test_size=0.2, random_state=42)
    model = linear_model.LogisticRegression().fit((x - x.mean()) / x.std(ddof=0), y)
    result = methods.regression(penguins, "sex", features, model="logistic", standardize=True)
    odds = result["intercept"] + x @ [result[f"coefficient[{name}]"] for name in features]
    assert odds.tolist() == pytest.approx(model.decision_function((x - x.mean()) / x.std(ddof=0)))


def test_features_on_very_different_scales_both_count(random):
    df = pd.DataFrame({"tiny": random.normal(size=100) * 1e-4, "huge": random.normal(size=100) * 1e9})
    df["y"] = 2e4 * df["tiny"] + 1e-9 * df["huge"]
    assert methods.regression(df, "y", ["tiny", "huge"])["coefficient[tiny]"] == pytest.approx(2e4)


def test_repeated_features_get_no_p_values(penguins):
    result = methods.regression(penguins.assign(kg=penguins[MASS] / 1000), "bill_length_mm", [MASS, "kg"])
    assert "p_value[kg]" not in result.outcome.facts
    assert "cannot be tested" in result.outcome.sentence


def test_a_model_of_noise_says_that_it_is_no_better_than_the_mean():
    df = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 12))).add_prefix("c")
    outcome = methods.regression(df, "c0", list(df.columns[1:])).outcome
    assert "no better than its mean" in outcome.headline
    assert [caveat.kind for caveat in outcome.caveats] == ["small_sample"]
