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
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.dependence import effective_rows
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT, Z, evidence, margin, t_test
from datamind.methods.stats.extremes import ordinary
from datamind.methods.stats.reversal import find_reversal

_STRENGTHS = {"negligible": "very weak", "small": "weak", "medium": "moderate", "large": "strong"}


def correlation(df: pd.DataFrame, x: str, y: str, method: str = "pearson", within: str | Sequence[str] = ()) -> Result:
    """Correlate two columns, and check whether the direction reverses inside the groups of each `within` column."""
    columns.require_choice("method", method, ("pearson", "spearman"))
    xs, ys = columns.numbers(df, x), columns.numbers(df, y)
    columns.require_different(x, y)
    strata = [columns.groups(df, name) for name in columns.names(within) if name not in (x, y)]
    known = ~(np.isnan(xs) | np.isnan(ys))
    xs, ys, n = xs[known], ys[known], int(known.sum())
    if n < 4:
        raise ValueError(f"A correlation needs four rows with both {x!r} and {y!r}, and the table has {n}.")
    columns.require_variation(xs, x)
    columns.require_variation(ys, y)

    ranked = method == "spearman"
    a, b = (stats.rankdata(xs), stats.rankdata(ys)) if ranked else (xs, ys)
    r = _pearson(a, b)
    independent = effective_rows(a, b, b - r * b.std() / a.std() * a)
    p = t_test(r, ((1 - r**2) / (independent - 2)) ** 0.5, independent - 2)
    # Fisher's interval, with Bonett and Wright's wider error for ranks.
    half = np.tanh(Z * ((1 + ranked * r**2 / 2) / (independent - 3)) ** 0.5)
    low, high = (r - half) / (1 - r * half), (r + half) / (1 + r * half)
    linear, ratio = _pearson(xs, ys) if ranked else r, ys.std() / xs.std()
    slope = linear * ratio
    slope_half = margin(ratio * ((1 - linear**2) / (independent - 2)) ** 0.5, independent - 2)
    symbol = "Spearman's rho" if ranked else "r"
    found = evidence(f"{method.capitalize()} correlation", p, symbol, r, r)
    reversal = find_reversal(a, b, r, (replace(stratum, codes=stratum.codes[known]) for stratum in strata))
    if reversal and p >= ALPHA and abs(reversal.r) < 0.3:
        reversal = None

    x_name, y_name = words.noun(x), words.noun(y)
    pair = f"{x_name} and {y_name}"
    detail = (
        f"{symbol} = {words.coefficient(r)}, {CONFIDENCE_PERCENT}% CI {words.coefficient(low)} to "
        f"{words.coefficient(high)}, {words.p_value(p)}"
    )
    caveats = Caveats()
    facts: dict[str, object] = {"r": r, "p_value": p, "r_low": low, "r_high": high, "r_squared": r**2, "rows": n}
    facts |= {"slope": slope, "slope_low": slope - slope_half, "slope_high": slope + slope_half}
    facts |= {"intercept": ys.mean() - slope * xs.mean(), "confidence_percent": CONFIDENCE_PERCENT}
    if p >= ALPHA:
        headline = f"No clear correlation between {pair}"
        sentence = f"Across {n:,} rows, there is no evidence of a correlation between {pair} ({detail})."
    else:
        kind = f"{_STRENGTHS[found.magnitude]} {_sign(r)}"
        headline = words.capital(f"{pair} {'rise together' if r > 0 else 'move in opposite directions'}")
        if found.magnitude in ("negligible", "small"):
            headline = words.capital(f"{pair} are {'barely' if abs(r) < 0.1 else 'weakly'} correlated")
        sentence = f"Across {n:,} rows, {pair} have a {kind} correlation ({detail})."
    if reversal:
        by, inside = words.noun(reversal.groups.column), words.coefficient(reversal.r)
        headline = f"The link between {pair} {'reverses' if p < ALPHA else 'appears only'} within {by}"
        turn = "the direction reverses:" if p < ALPHA else "however,"
        sentence += f" Within {by}, {turn} the correlation is {_sign(-r)} ({symbol} = {inside})."
        caveats.add(
            "reversal",
            f"The overall correlation is {'' if p < ALPHA else 'slightly '}{_sign(r)}, but it is {_sign(-r)} in "
            f"{reversal.scope} of {by} (Simpson's paradox), so the overall figure misleads.",
            reversal_column=reversal.groups.column,
            r_within=reversal.r,
        )
    elif p < ALPHA and not ranked and found.magnitude != "negligible":
        # A round step of x on the scale of its spread.
        step = 10.0 ** np.floor(np.log10(xs.std() * 3.5))
        sentence += (
            f" On average, each increase of {words.amount(step, x)} in {x_name} goes with "
            f"{'an increase' if r > 0 else 'a decrease'} of {words.amount(abs(slope) * step, y)} in {y_name}."
        )
        facts |= {"x_step": step, "y_change_per_step": abs(slope) * step}

    caveats.left_out(n, len(df))
    caveats.few_rows(n)
    if independent < n:
        caveats.add(
            "dependent_rows",
            f"Neighbouring rows resemble each other, as in a time series, so they count as about "
            f"{round(independent):,} independent rows. The p-value and the interval allow for that.",
            effective_rows=round(independent),
        )
    if not ranked:
        _check_extremes(caveats, xs, ys, r, p < ALPHA)
    outcome = Outcome(
        method="correlation",
        headline=headline,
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
