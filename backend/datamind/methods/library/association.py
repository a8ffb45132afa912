"""Whether two category columns are related."""

import numpy as np
import pandas as pd

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts.shares import shares
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.contingency import independence
from datamind.methods.stats.evidence import ALPHA

_MAX_CATEGORIES = 2000
_STRENGTHS = {"negligible": "barely", "small": "weakly", "medium": "moderately", "large": "strongly"}


def association(df: pd.DataFrame, first: str, second: str) -> Result:
    """Test two columns for independence, and name the combination that most exceeds what independence predicts."""
    a, b = columns.groups(df, first), columns.groups(df, second)
    columns.require_different(first, second)
    known = (a.codes >= 0) & (b.codes >= 0)
    for groups in (a, b):
        present = np.count_nonzero(np.bincount(groups.codes[known]))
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
    observed = np.bincount(a.codes[known] * len(b) + b.codes[known], minlength=len(a) * len(b)).reshape(len(a), -1)
    test, n = independence(observed), int(known.sum())
    found = test.evidence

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

    pair = f"{words.noun(first)} and {words.noun(second)}"
    detail = f"Cramér's V = {words.coefficient(found.effect)}, {words.p_value(found.p_value)}"
    if found.p_value < ALPHA:
        headline = words.capital(f"{pair} are {_STRENGTHS[found.magnitude]} associated")
        sentence = (
            f"{headline} ({detail}). The combination that stands out most is {a.phrase(i)} with {b.phrase(j)}: "
            f"{words.percent(inside)} of the rows for {a.phrase(i)}, against {words.percent(overall)} of all rows."
        )
    else:
        headline = f"No clear association between {pair}"
        sentence = f"Across {n:,} rows, there is no evidence of an association between {pair} ({detail})."

    caveats = Caveats()
    caveats.left_out(n, len(df))
    if test.sparse:
        caveats.add("small_sample", "Many combinations have very few rows, so their shares are uncertain.")
    facts = {
        "cramers_v": found.effect,
        "p_value": found.p_value,
        "chi_square": test.chi_square,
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
        sentence=sentence,
        computed=f"The rows in each combination of {pair}, with Cramér's V, tested for independence ({found.test}).",
        facts=plain_facts(facts | caveats.facts),
        table=table(titles, rows, int(np.count_nonzero(expected))),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, lambda figure: shares(figure, a, b, observed))
