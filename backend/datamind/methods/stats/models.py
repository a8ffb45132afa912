"""Linear and logistic models: scikit-learn fits and scores them, and statsmodels tests their coefficients."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from datamind.methods.columns import Floats, Ints

_MAX_ITERATIONS = 1000


@dataclass(frozen=True)
class Fit:
    """`coefficients` starts with the intercept, and is empty for more than two classes."""

    scores: dict[str, float]
    coefficients: Floats
    predicted: Floats
    converged: bool = True


@dataclass(frozen=True)
class Inference:
    """Each coefficient's p-value and interval, and the joint p-value of each block of columns."""

    p_values: Floats
    intervals: Floats
    joint: list[float]


def split(rows: int, test_size: float | None, seed: int, classes: Floats | None = None) -> tuple[Ints, Ints]:
    """The positions to fit on and to score on. Both parts get the same shares of any `classes`."""
    from sklearn.model_selection import train_test_split

    if test_size is None:
        return np.arange(rows), np.arange(rows)
    train, test = train_test_split(np.arange(rows), test_size=test_size, random_state=seed, stratify=classes)
    return train, test


def fit_linear(x: Floats, y: Floats, train: Ints, test: Ints) -> Fit:
    from sklearn import linear_model, metrics

    # The solver drops directions that are tiny beside the largest, so columns go in on one scale.
    scale = _scale(x[train])
    model = linear_model.LinearRegression().fit(x[train] / scale, y[train])
    actual, predicted = y[test], model.predict(x[test] / scale)
    mse = metrics.mean_squared_error(actual, predicted)
    scores = {
        "r_squared": metrics.r2_score(actual, predicted),
        "mse": mse,
        "rmse": mse**0.5,
        "mae": metrics.mean_absolute_error(actual, predicted),
        "baseline_rmse": np.mean((actual - y[train].mean()) ** 2) ** 0.5,
    }
    return Fit(scores, np.array([model.intercept_, *model.coef_ / scale]), predicted)


def fit_logistic(x: Floats, y: Floats, train: Ints, test: Ints, standardize: bool) -> Fit:
    """`y` numbers the classes from zero. Of two, class 1 is the event."""
    from sklearn import exceptions, linear_model, metrics

    centre, scale = (x[train].mean(axis=0), _scale(x[train])) if standardize else (0.0, 1.0)
    x = (x - centre) / scale
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", exceptions.ConvergenceWarning)
        warnings.simplefilter("ignore", UserWarning)
        model = linear_model.LogisticRegression(max_iter=_MAX_ITERATIONS).fit(x[train], y[train])
    actual, predicted = y[test], model.predict(x[test])
    commonest = np.bincount(y[train].astype(int)).argmax()
    scores = {"accuracy": np.mean(actual == predicted), "baseline_accuracy": np.mean(actual == commonest)}
    converged = bool(model.n_iter_.max() < _MAX_ITERATIONS)
    if y.max() > 1:
        return Fit(scores, np.empty(0), predicted, converged)
    for name in ("precision", "recall", "f1"):
        scores[name] = getattr(metrics, f"{name}_score")(actual, predicted, zero_division=0)
    if actual.min() < actual.max():
        scores["auc"] = metrics.roc_auc_score(actual, model.decision_function(x[test]))
    slopes = model.coef_[0] / scale
    return Fit(scores, np.array([model.intercept_[0] - np.sum(slopes * centre), *slopes]), predicted, converged)


def infer(x: Floats, y: Floats, logistic: bool, blocks: list[Ints]) -> Inference | None:
    """Wald tests from a fit without a penalty. None where columns repeat each other, or separate the classes."""
    from statsmodels.discrete.discrete_model import Logit
    from statsmodels.regression.linear_model import OLS

    scale = _scale(x)
    design = np.column_stack([np.ones(len(x)), (x - x.mean(axis=0)) / scale])
    # A category that the split left out of the training rows has nothing to test.
    varies = np.array([True, *(np.ptp(x, axis=0) > 0)])
    if len(x) <= varies.sum() or np.linalg.matrix_rank(design[:, varies]) < varies.sum():
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            fit: Any = Logit(y, design[:, varies]).fit(disp=False) if logistic else OLS(y, design[:, varies]).fit()
        except np.linalg.LinAlgError:
            return None
        if logistic and not fit.mle_retvals["converged"]:
            return None
        p_values, intervals = np.full(len(varies), np.nan), np.full((len(varies), 2), np.nan)
        p_values[varies], intervals[varies] = fit.pvalues, fit.conf_int()
        joint = [_joint(fit, np.cumsum(varies)[block + 1][varies[block + 1]] - 1, logistic) for block in blocks]
    return Inference(p_values[1:], intervals[1:] / scale[:, None], joint)


def _joint(fit: Any, positions: Ints, logistic: bool) -> float:
    if len(positions) < 2:
        return float(fit.pvalues[positions[0]]) if len(positions) else np.nan
    estimate, k = fit.params[positions], len(positions)
    wald = estimate @ np.linalg.pinv(fit.cov_params()[np.ix_(positions, positions)]) @ estimate
    return float(stats.chi2.sf(wald, k) if logistic else stats.f.sf(wald / k, k, fit.df_resid))


def _scale(x: Floats) -> Floats:
    return np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
