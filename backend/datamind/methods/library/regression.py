"""Predict one column from others, and score the prediction on rows that the model has not seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import predictions
from datamind.methods.columns import Floats
from datamind.methods.design import Design, design
from datamind.methods.outcome import Outcome, Table
from datamind.methods.result import MAX_GROUPS, Result, plain_facts, table
from datamind.methods.stats import models
from datamind.methods.stats.dependence import autocorrelation
from datamind.methods.stats.effective_rows import is_sorted
from datamind.methods.stats.evidence import ALPHA

_MAX_CLASSES = 30
_ROWS_PER_TERM = 10
_FEW_TEST_ROWS = 30


def regression(
    df: pd.DataFrame,
    target: str,
    features: str | Sequence[str],
    model: str = "linear",
    test_size: float | None = 0.2,
    seed: int = 42,
    stratify: bool = False,
    standardize: bool = False,
) -> Result:
    """Fit on the complete rows, less a share `test_size` that is held out for the scores. None scores on all rows.

    Text is encoded as `get_dummies(drop_first=True)` does, and rows are split by `train_test_split(random_state=seed)`.
    The logistic model is `LogisticRegression(max_iter=1000)`. It can `stratify` the split by the target and
    `standardize` the features on the training rows, and its coefficients stay in the features' own units.

    Coefficients come from the training rows, and are absent for more than two classes. Their p-values come from a fit
    without a penalty. That of a text column tests all of its categories together.
    """
    columns.require_choice("model", model, ("linear", "logistic"))
    if test_size is not None:
        columns.require_fraction("test_size", test_size)
    chosen, logistic = columns.names(features), model == "logistic"
    if not chosen or target in chosen:
        raise ValueError(f"The features must be one or more columns other than the target, {target!r}.")
    y, classes = _classes(df, target) if logistic else (columns.numbers(df, target), [])
    inputs = design(df, chosen, ~np.isnan(y))
    x, y = inputs.x, y[inputs.rows]
    held_out = int(np.ceil(len(y) * (test_size or 0)))
    if len(y) - held_out < 3 or held_out == 1:
        raise ValueError(f"The table has only {words.count(len(y), 'complete row')}, too few to fit and score a model.")
    if (stratify or standardize) and not logistic:
        raise ValueError("Only the logistic model takes `stratify` and `standardize`.")
    train, test = models.split(len(y), test_size, seed, y if stratify else None)
    if y[train].min() == y[train].max():
        raise ValueError(f"Column {target!r} has one value in all the training rows. Choose a target that varies.")

    fit = models.fit_logistic(x, y, train, test, standardize) if logistic else models.fit_linear(x, y, train, test)
    tests = models.infer(x[train], y[train], logistic, list(inputs.blocks.values())) if len(classes) <= 2 else None
    facts: dict[str, object] = {**fit.scores, "train_rows": len(train), "test_rows": len(test)}
    facts |= _coefficient_facts(inputs, fit, tests)
    scope = (
        f"On {words.count(len(test), 'held-out row')}" if test_size else f"On the {len(test):,} rows it was fitted to"
    )
    subject = words.listing([words.noun(name) for name in chosen]) if len(chosen) <= 4 else f"{len(chosen)} features"
    wording = _logistic_wording if logistic else _linear_wording
    headline, score, percents = wording(target, fit.scores)
    sentence = f"{scope}, a {model} regression of {words.noun(target)} on {subject} {score}."
    if len(classes) == 2:
        facts["positive_class"] = classes[1]
    sentence += _terms_sentence(chosen, tests) if len(classes) <= 2 else ""
    if not fit.converged:
        sentence += " The fit did not settle, so scaling the features may change it."

    caveats = _caveats(len(df), inputs, len(train), len(test) if test_size else None)
    if not (logistic or is_sorted(y)) and autocorrelation(y - fit.coefficients[0] - x @ fit.coefficients[1:]) > 0.75:
        text = "Neighbouring rows have similar errors, as in a time series, so the scores and p-values are too hopeful."
        caveats.add("dependent_rows", text)

    def draw(figure: Figure) -> None:
        if logistic:
            predictions.by_class(figure, target, classes, y[test], fit.predicted)
        else:
            predictions.against_actual(figure, target, y[test], fit.predicted)

    outcome = Outcome(
        method="regression",
        headline=headline,
        sentence=sentence,
        computed=_computed(model, target, inputs, test_size, seed)
        + " The split keeps the shares of the classes." * (stratify and bool(test_size))
        + " The features were standardised on the training rows, and the coefficients are in their own units."
        * standardize,
        facts=plain_facts(facts | percents | {"features": len(chosen)} | caveats.facts),
        table=_table(inputs, fit, tests, logistic),
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _classes(df: pd.DataFrame, target: str) -> tuple[Floats, list[str]]:
    """The classes in sorted order, as in scikit-learn, so that the event is 1, True or yes."""
    groups = columns.groups(df, target)
    if len(groups) > _MAX_CLASSES:
        raise ValueError(
            f"Column {target!r} has {len(groups):,} different values, too many for classes. Use the linear model, "
            "or bin it first."
        )
    return np.where(groups.codes < 0, np.nan, groups.codes), [groups.text(code) for code in range(len(groups))]


def _coefficient_facts(inputs: Design, fit: models.Fit, tests: models.Inference | None) -> dict[str, object]:
    if not len(fit.coefficients):
        return {}
    facts: dict[str, object] = {"intercept": fit.coefficients[0]}
    terms = inputs.terms[:MAX_GROUPS]
    facts |= {f"coefficient[{term}]": value for term, value in zip(terms, fit.coefficients[1:], strict=False)}
    for name, block in inputs.blocks.items():
        if len(block) == 1:
            facts[f"coefficient[{name}]"] = fit.coefficients[1 + block[0]]
    if tests:
        for name, p in [*zip(inputs.blocks, tests.joint, strict=True), *zip(terms, tests.p_values, strict=False)]:
            facts |= {} if np.isnan(p) else {f"p_value[{name}]": p, f"significant[{name}]": p < ALPHA}
    return facts


def _linear_wording(target: str, scores: dict[str, float]) -> tuple[str, str, dict[str, float]]:
    name, explained = words.noun(target), 100 * scores["r_squared"]
    rmse, baseline = (words.amount(scores[key], target) for key in ("rmse", "baseline_rmse"))
    headline = f"The model explains {words.percent(explained)} of the variation in {name}"
    if explained <= 0 or scores["rmse"] >= scores["baseline_rmse"]:
        headline = f"The model predicts {name} no better than its mean"
    score = (
        f"has an R² of {words.coefficient(scores['r_squared'])} and a typical error (RMSE) of {rmse}, against "
        f"{baseline} for always predicting the mean"
    )
    return headline, score, {"explained_percent": explained}


def _logistic_wording(target: str, scores: dict[str, float]) -> tuple[str, str, dict[str, float]]:
    name, accuracy, baseline = words.noun(target), 100 * scores["accuracy"], 100 * scores["baseline_accuracy"]
    headline = f"The model predicts {name} with {words.percent(accuracy)} accuracy"
    if accuracy <= baseline:
        headline = f"The model predicts {name} no better than its most common value"
    auc = f" (AUC {words.coefficient(scores['auc'])})" if "auc" in scores else ""
    score = (
        f"is right {words.percent(accuracy)} of the time{auc}, against {words.percent(baseline)} for always "
        "predicting the most common value"
    )
    return headline, score, {"accuracy_percent": accuracy, "baseline_accuracy_percent": baseline}


def _terms_sentence(features: list[str], tests: models.Inference | None) -> str:
    if tests is None:
        return " The coefficients cannot be tested: the features repeat each other or fix the target."
    found = [words.noun(name) for p, name in zip(tests.joint, features, strict=True) if p < ALPHA]
    if len(features) == 1:
        return f" The link is {'' if found else 'not '}statistically significant."
    if len(found) in (0, len(features)):
        return f" {'Every' if found else 'No'} feature is statistically significant, given the others."
    named = words.listing(found if len(found) <= 5 else [*found[:4], "more"])
    return f" Given the other features, {named} {'is' if len(found) == 1 else 'are'} statistically significant."


def _caveats(total: int, inputs: Design, train: int, test: int | None) -> Caveats:
    caveats = Caveats()
    caveats.left_out(len(inputs.x), total)
    if train < _ROWS_PER_TERM * len(inputs.terms):
        text = f"The model fits {words.count(len(inputs.terms), 'coefficient')} to only {train:,} rows."
        caveats.add("small_sample", text, coefficients=len(inputs.terms))
    elif test is not None and test < _FEW_TEST_ROWS:
        caveats.add("small_sample", f"The scores rest on only {test} rows, and another split may change them.")
    return caveats


def _computed(model: str, target: str, inputs: Design, test_size: float | None, seed: int) -> str:
    features = words.listing([words.label(name) for name in inputs.blocks])
    text = f"A {model} regression of {words.label(target)} on {features}, over the complete rows, "
    if test_size:
        text += f"scored on a random {words.percent(100 * test_size)} of them that was held out (seed {seed})."
    else:
        text += "scored on the same rows."
    return text + " The fit has scikit-learn's default penalty; the p-values have none." * (model == "logistic")


def _table(inputs: Design, fit: models.Fit, tests: models.Inference | None, logistic: bool) -> Table | None:
    if not len(fit.coefficients):
        return None
    titles = ["Term", "Coefficient (log odds)" if logistic else "Coefficient"]
    cells = [fit.coefficients[1:]]
    # An interval from the fit without a penalty would not be centred on a penalised coefficient.
    if tests and not logistic:
        titles, cells = [*titles, "95% CI low", "95% CI high"], [*cells, *tests.intervals.T]
    if tests:
        titles, cells = [*titles, "P-value"], [*cells, tests.p_values]
    intercept = ("Intercept", fit.coefficients[0], *[None] * (len(cells) - 1))
    rows = [*zip(map(words.capital, inputs.labels), *cells, strict=True), intercept]
    return table(titles, rows, len(rows))
