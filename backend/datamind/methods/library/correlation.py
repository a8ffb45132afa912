"""How closely two numeric columns move together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts.scatter import scatter
from datamind.methods.columns import Floats
from datamind.methods.dependent_rows import layout
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.effective_rows import is_sorted
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT, Z, evidence, margin, t_test
from datamind.methods.stats.extremes import ordinary
from datamind.methods.stats.reversal import find_reversal

_STRENGTHS = {"negligible": "very weak", "small": "weak", "medium": "moderate", "large": "strong"}
_SYMBOLS = {"pearson": "r", "spearman": "Spearman's rho", "kendall": "Kendall's tau"}


def correlation(
    df: pd.DataFrame,
    x: str,
    y: str,
    method: str = "pearson",
    within: str | Sequence[str] = (),
    alpha: float = ALPHA,
    time: str | None = None,
    entity: str | None = None,
    independent: bool = False,
) -> Result:
    """Correlate two columns, and check whether the direction reverses inside the groups of each `within` column."""
    columns.require_choice("method", method, _SYMBOLS)
    columns.require_fraction("alpha", alpha)
    xs, ys = columns.numbers(df, x), columns.numbers(df, y)
    columns.require_different(x, y)
    strata = [columns.groups(df, name) for name in columns.names(within) if name not in (x, y)]
    known = ~(np.isnan(xs) | np.isnan(ys))
    xs, ys, n = xs[known], ys[known], int(known.sum())
    if n < 4:
        raise ValueError(f"A correlation needs four rows with both {x!r} and {y!r}, and the table has {n}.")
    columns.require_variation(xs, x)
    columns.require_variation(ys, y)

    ranked = method != "pearson"
    a, b = (stats.rankdata(xs), stats.rankdata(ys)) if ranked else (xs, ys)
    # Kendall's tau has no residuals, so the guards work on the correlation of the ranks.
    rho = _pearson(a, b)
    r, plain_p = rho, t_test(rho, ((1 - rho**2) / (n - 2)) ** 0.5, n - 2)
    if method == "kendall":
        r, plain_p = map(float, stats.kendalltau(xs, ys))
    # Sorting by a column makes neighbours alike without making them dependent.
    dependence = layout(df, known, time, entity).dependence(a, b, b - rho * b.std() / a.std() * a, not is_sorted(ys))
    p, rows = plain_p, float(n)
    if dependence and not independent and abs(rho) < 1 - 1e-12:
        p = max(plain_p, dependence.worth.p_value(rho**2 * (n - 2) / (1 - rho**2)))
        rows = dependence.worth.freedom + 2
    significant = p < alpha
    low, high = _interval(method, r, rows)
    linear, ratio = _pearson(xs, ys), ys.std() / xs.std()
    slope, slope_half = linear * ratio, margin(ratio * ((1 - linear**2) / (rows - 2)) ** 0.5, rows - 2)
    symbol = _SYMBOLS[method]
    found = evidence(f"{method.capitalize()} correlation", p, symbol, r, r)
    reversal = find_reversal(a, b, rho, (replace(stratum, codes=stratum.codes[known]) for stratum in strata))
    if reversal and not significant and abs(reversal.r) < 0.3:
        reversal = None

    x_name, y_name = words.noun(x), words.noun(y)
    pair = f"{x_name} and {y_name}"
    interval = f"{CONFIDENCE_PERCENT}% CI {words.coefficient(low)} to {words.coefficient(high)}, "
    # A test of the steps of two walks says nothing about the interval of their levels.
    walks = dependence and not independent and dependence.worth.steps_p is not None
    detail = f"{symbol} = {words.coefficient(r)}, {'' if walks else interval}{words.p_value(p)}"
    caveats = Caveats()
    facts: dict[str, object] = {"r": r, "p_value": plain_p, "significant": significant, "r_squared": r**2, "rows": n}
    facts |= {"direction": _sign(r) if r else "none", "r_low": low, "r_high": high}
    facts |= {"adjusted_p_value": p if p != plain_p else None}
    facts |= {"slope": slope, "slope_low": slope - slope_half, "slope_high": slope + slope_half}
    facts |= {"intercept": ys.mean() - slope * xs.mean(), "confidence_percent": CONFIDENCE_PERCENT}
    denial = f"No clear correlation between {pair}"
    if not significant:
        headline = denial
        sentence = f"Across {n:,} rows, there is no evidence of a correlation between {pair} ({detail})."
        if plain_p < alpha:
            sentence += " Unrelated columns often correlate this much when the rows depend on each other."
    else:
        kind = f"{_STRENGTHS[found.magnitude]} {_sign(r)}"
        headline = words.capital(f"{pair} {'rise together' if r > 0 else 'move in opposite directions'}")
        if found.magnitude in ("negligible", "small"):
            headline = words.capital(f"{pair} are {'barely' if abs(r) < 0.1 else 'weakly'} correlated")
        sentence = f"Across {n:,} rows, {pair} have a {kind} correlation ({detail})."
    if reversal:
        by, inside = words.noun(reversal.groups.column), words.coefficient(reversal.r)
        headline = f"The link between {pair} {'reverses' if significant else 'appears only'} within {by}"
        denial = f"No clear overall correlation between {pair}"
        turn = "the direction reverses:" if significant else "however,"
        sentence += f" Within {by}, {turn} the correlation is {_sign(-r)} ({'rho' if ranked else 'r'} = {inside})."
        caveats.add(
            "reversal",
            f"The overall correlation is {'' if significant else 'slightly '}{_sign(r)}, but it is {_sign(-r)} in "
            f"{reversal.scope} of {by} (Simpson's paradox), so the overall figure misleads.",
            reversal_column=reversal.groups.column,
            r_within=reversal.r,
        )
    elif significant and not ranked and found.magnitude != "negligible":
        # A round step of x on the scale of its spread.
        step = 10.0 ** np.floor(np.log10(xs.std() * 3.5))
        sentence += (
            f" On average, each increase of {words.amount(step, x)} in {x_name} goes with "
            f"{'an increase' if r > 0 else 'a decrease'} of {words.amount(abs(slope) * step, y)} in {y_name}."
        )
        facts |= {"x_step": step, "y_change_per_step": abs(slope) * step}

    caveats.left_out(n, len(df))
    caveats.few_rows(n)
    if dependence:
        dependence.note(caveats, adjusted=not independent)
    if not ranked:
        _check_extremes(caveats, xs, ys, r, plain_p < alpha)
    outcome = Outcome(
        method="correlation",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=f"The {found.test} of {words.label(x)} and {words.label(y)}, and a least-squares line.",
        facts=plain_facts(facts | caveats.facts),
        table=table(
            ["Measure", "Estimate", "95% CI low", "95% CI high"],
            [(found.test, r, low, high), ("Slope", slope, slope - slope_half, slope + slope_half)],
            2,
        ),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, lambda figure: scatter(figure, x, y, xs, ys, ranked, reversal.groups if reversal else None))


def _sign(r: float) -> str:
    return "positive" if r > 0 else "negative"


def _interval(method: str, r: float, rows: float) -> tuple[float, float]:
    """Fisher's interval, with Bonett and Wright's errors for ranks."""
    variance = {"pearson": 1, "spearman": 1 + r**2 / 2, "kendall": 0.437}[method]
    half = np.tanh(Z * (variance / max(0.5, rows - (4 if method == "kendall" else 3))) ** 0.5)
    return (r - half) / (1 - r * half), (r + half) / (1 + r * half)


def _pearson(x: Floats, y: Floats) -> float:
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / ((x @ x) ** 0.5 * (y @ y) ** 0.5), -1, 1))


def _check_extremes(caveats: Caveats, x: Floats, y: Floats, r: float, significant: bool) -> None:
    """Say so when a few far rows make the correlation, or hide one."""
    keep = ordinary(x) & ordinary(y)
    x, y, extreme = x[keep], y[keep], int((~keep).sum())
    if not extreme or len(x) < 4 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return
    without = _pearson(x, y)
    made = significant and abs(r) >= 0.1 and without / r < 0.5
    if made or (abs(without - r) > 0.2 and abs(without) > 2 * abs(r)):
        caveats.add(
            "outlier_driven",
            f"Without {words.count(extreme, 'extreme row')}, the correlation would be {words.coefficient(without)}.",
            extreme_rows=extreme,
            r_without_extremes=without,
        )
