"""Whether two category columns are related."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts.shares import shares
from datamind.methods.columns import Groups, Ints
from datamind.methods.dependent_rows import layout
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.contingency import independence
from datamind.methods.stats.effective_rows import is_arranged
from datamind.methods.stats.evidence import ALPHA
from datamind.methods.stats.reversal import find_reversal

_MAX_CATEGORIES = 2000
_STRENGTHS = {"negligible": "barely", "small": "weakly", "medium": "moderately", "large": "strongly"}


def association(
    df: pd.DataFrame,
    first: str,
    second: str,
    within: str | Sequence[str] = (),
    alpha: float = ALPHA,
    time: str | None = None,
    entity: str | None = None,
    independent: bool = False,
    correction: bool = True,
) -> Result:
    """Test two columns for independence, and name the combination that most exceeds what independence predicts."""
    a, b = columns.groups(df, first), columns.groups(df, second)
    columns.require_different(first, second)
    columns.require_fraction("alpha", alpha)
    strata = [columns.groups(df, name) for name in columns.names(within) if name not in (first, second)]
    known = (a.codes >= 0) & (b.codes >= 0)
    observed = _count(replace(a, codes=a.codes[known]), replace(b, codes=b.codes[known]))
    test, n = independence(observed, correction), int(known.sum())
    found = test.evidence
    if independent:
        found = found.model_copy(update={"test": "chi-square test", "p_value": test.chi_square_p})

    across, down = observed.sum(axis=1), observed.sum(axis=0)
    expected = np.outer(across / n, down)
    # Adjusted residuals rank cells by how surprising they are, so that a lucky rare cell does not lead.
    error = np.sqrt(expected * np.outer(1 - across / n, 1 - down / n))
    excess = np.divide(observed - expected, error, out=np.full(expected.shape, -np.inf), where=error > 0)
    lift = observed / np.maximum(expected, 1e-12)
    order = np.lexsort((-lift.ravel(), -excess.round(9).ravel()))[: min(MAX_ROWS, int(np.count_nonzero(expected)))]
    cells = [divmod(int(cell), len(b)) for cell in order]
    i, j = cells[0]
    inside, overall = 100 * observed[i, j] / across[i], 100 * down[j] / n

    # The guards look at the combination that stands out.
    x, y = (a.codes[known] == i).astype(float), (b.codes[known] == j).astype(float)
    residuals = y - np.where(x == 1, y[x == 1].mean(), y[x == 0].mean())
    row_order = not is_arranged(a.codes[known] * len(b) + b.codes[known])
    dependence = layout(df, known, time, entity).dependence(x, y, residuals, row_order)
    if dependence and not independent:
        p = dependence.worth.p_value(test.chi_square / test.freedom, test.freedom)
        found = found.model_copy(update={"p_value": max(p, found.p_value)})
    significant = found.p_value < alpha

    one, other = a.phrase(i), b.phrase(j)
    if one == other:
        one, other = f"{words.noun(first)} = {one}", f"{words.noun(second)} = {other}"
    pair = f"{words.noun(first)} and {words.noun(second)}"
    detail = f"Cramér's V = {words.coefficient(found.effect)}, {words.p_value(found.p_value)}"
    denial = f"No clear association between {pair}"
    if significant:
        link = words.capital(f"{pair} are {_STRENGTHS[found.magnitude]} associated")
        headline = link if found.magnitude == "negligible" else f"{link}: {one} goes with {other}"
        sentence = (
            f"{link} ({detail}). The combination that stands out most is {one} with {other}: "
            f"{words.percent(inside)} of the rows for {one}, against {words.percent(overall)} of all rows."
        )
    else:
        headline = denial
        sentence = f"Across {n:,} rows, there is no evidence of an association between {pair} ({detail})."

    caveats = Caveats()
    candidates = (replace(stratum, codes=stratum.codes[known]) for stratum in strata)
    if significant and (reversal := find_reversal(x, y, 1, candidates)):
        by = words.noun(reversal.groups.column)
        headline = f"The link between {pair} reverses within {by}"
        sentence += f" Within {by}, the direction reverses."
        caveats.add(
            "reversal",
            f"Overall {one} goes with {other}, but the opposite holds in {reversal.scope} of {by} "
            "(Simpson's paradox), so the overall link misleads.",
            reversal_column=reversal.groups.column,
        )
    if dependence:
        dependence.note(caveats, adjusted=not independent)
    caveats.left_out(n, len(df))
    if test.sparse:
        caveats.add("small_sample", "Many combinations have very few rows, so their shares are uncertain.")
    else:
        caveats.few_rows(n)
    facts = {
        "cramers_v": found.effect,
        "statistic": test.chi_square,
        "p_value": test.chi_square_p,
        "adjusted_p_value": found.p_value if found.p_value != test.chi_square_p else None,
        "significant": significant,
        "degrees_of_freedom": test.freedom,
        "rows": n,
        "top_first": a.value(i),
        "top_second": b.value(j),
        "top_count": observed[i, j],
        "top_expected": expected[i, j],
        "top_share_percent": inside,
        "overall_share_percent": overall,
    }
    rows = ((a.text(i), b.text(j), observed[i, j], expected[i, j], 100 * observed[i, j] / across[i]) for i, j in cells)
    titles = [words.label(first), words.label(second), "Rows", "Expected rows", f"Share of {words.noun(first)} (%)"]
    outcome = Outcome(
        method="association",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=f"The rows in each combination of {pair}, with Cramér's V, tested for independence ({found.test}).",
        facts=plain_facts(facts | caveats.facts),
        table=table(titles, rows, int(np.count_nonzero(expected))),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, lambda figure: shares(figure, a, b, observed, (i, j)))


def _count(a: Groups, b: Groups) -> Ints:
    """The rows in each combination. Neither column has missing codes."""
    for groups in (a, b):
        present = np.count_nonzero(np.bincount(groups.codes))
        if present < 2:
            raise ValueError(
                f"Column {groups.column!r} has {words.count(int(present), 'value')} in the rows where both columns "
                "are filled. Choose a column with at least two."
            )
        if len(groups) > _MAX_CATEGORIES:
            raise ValueError(
                f"Column {groups.column!r} has {len(groups):,} different values, and the limit for categories is "
                f"{_MAX_CATEGORIES:,}. Group or bin it first."
            )
    return np.bincount(a.codes * len(b) + b.codes, minlength=len(a) * len(b)).reshape(len(a), -1)
