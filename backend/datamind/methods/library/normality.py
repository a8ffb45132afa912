"""Whether a numeric column could come from a normal distribution."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts.distribution import against_normal
from datamind.methods.columns import Floats
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.statistic import Statistic, skew_direction

# Each test's name, and the fewest values it works on.
_TESTS = {
    "shapiro": ("Shapiro-Wilk test", 3),
    "dagostino": ("D'Agostino-Pearson test", 8),
    "ks": ("Kolmogorov-Smirnov test", 4),
    "anderson": ("Anderson-Darling test", 4),
    "jarque_bera": ("Jarque-Bera test", 4),
}
# Stephens' critical values for a normal distribution with an estimated mean and variance.
_ANDERSON = {0.15: 0.561, 0.1: 0.631, 0.05: 0.752, 0.025: 0.873, 0.01: 1.035}
_MANY_ROWS = 1000


def normality(df: pd.DataFrame, column: str, test: str = "shapiro", alpha: float = 0.05) -> Result:
    """`is_normal` says that the test does not reject normality at `alpha`. The shape is pandas' sample estimate."""
    columns.require_choice("test", test, _TESTS)
    columns.require_fraction("alpha", alpha)
    values = columns.numbers(df, column)
    values = values[~np.isnan(values)]
    (title, fewest), n = _TESTS[test], len(values)
    if n < fewest:
        raise ValueError(f"The {title} needs {fewest} values of {column!r}, and the table has {n}.")
    columns.require_variation(values, column)
    measures = [Statistic(name, column) for name in ("mean", "median", "std", "skewness", "kurtosis")]
    shape = {what.name: float(value) for what in measures if (value := what.of(pd.Series(values))) is not None}

    # Every test ignores location and scale, and SciPy's arithmetic is safest near 1.
    standard = (values - shape["mean"]) / shape["std"]
    found = _run(test, standard, alpha)
    if test == "anderson":
        normal = found["statistic"] < found["critical_value"]
        limit = words.number(found["critical_value"])
        detail = f"statistic {words.number(found['statistic'])} against a critical value of {limit}"
    else:
        normal, detail = found["p_value"] >= alpha, words.p_value(found["p_value"])

    name = words.noun(column)
    if normal:
        headline = words.capital(f"{name} is consistent with a normal distribution")
        sentence = f"Across {n:,} values, there is no evidence that {name} is not normal ({title}, {detail})."
    else:
        headline = words.capital(f"{name} is not normally distributed")
        sentence = f"Across {n:,} values, {name} is not normally distributed ({title}, {detail})."
    sentence += _shape(shape)
    if normal and test == "ks" and (strict := _lilliefors(standard)) < alpha:
        sentence += (
            f" This test is lenient: with Lilliefors' correction it rejects normality ({words.p_value(strict)})."
        )
        found["adjusted_p_value"] = strict
    if not normal and n >= _MANY_ROWS and abs(shape["skewness"]) < 0.3 and abs(shape["kurtosis"]) < 0.5:
        sentence += " With this many values, the test detects even a slight departure."

    caveats = Caveats()
    caveats.left_out(n, len(df))
    caveats.few_rows(n)
    facts = {"is_normal": normal, **found, **shape, "skew_direction": skew_direction(shape["skewness"])}
    rows = [(words.capital(words.noun(key)).replace("P value", "p-value"), value) for key, value in found.items()]
    rows += [(what.short.capitalize(), shape[what.name]) for what in measures if what.name in shape]
    outcome = Outcome(
        method="normality",
        headline=headline,
        sentence=sentence,
        computed=f"The {title} of {words.label(column)} against a normal distribution, at the {alpha:g} level.",
        facts=plain_facts(facts | {"rows": n} | caveats.facts),
        table=table(["Measure", "Value"], rows, len(rows)),
        caveats=caveats.items,
    )
    return Result(outcome, lambda figure: against_normal(figure, column, values))


def _run(test: str, standard: Floats, alpha: float) -> dict[str, float]:
    with warnings.catch_warnings():
        # SciPy warns about very small and very large samples, which the result reports in its own words.
        warnings.simplefilter("ignore")
        if test == "anderson":
            if alpha not in _ANDERSON:
                raise ValueError(f"The Anderson-Darling test needs an alpha of {', '.join(map(str, _ANDERSON))}.")
            n = len(standard)
            critical = round(_ANDERSON[alpha] / (1 + 0.75 / n + 2.25 / n**2), 3)
            return {"statistic": float(stats.anderson(standard).statistic), "critical_value": critical}
        functions = {"shapiro": stats.shapiro, "dagostino": stats.normaltest, "jarque_bera": stats.jarque_bera}
        result = stats.kstest(standard, "norm") if test == "ks" else functions[test](standard)
    return {"statistic": float(result.statistic), "p_value": float(result.pvalue)}


def _lilliefors(values: Floats) -> float:
    from statsmodels.stats.diagnostic import lilliefors

    return float(lilliefors(values)[1])


def _shape(shape: dict[str, float]) -> str:
    direction = skew_direction(shape["skewness"])
    lean = "roughly symmetric" if direction == "symmetric" else f"skewed to the {direction}"
    text = f" It is {lean} (skewness {words.coefficient(shape['skewness'])})"
    if abs(kurtosis := shape.get("kurtosis", 0)) >= 0.5:
        text += f", with {'heavy' if kurtosis > 0 else 'light'} tails (excess kurtosis {words.coefficient(kurtosis)})"
    return f"{text}."
