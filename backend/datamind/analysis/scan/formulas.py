"""Find the columns that are sums or products of others."""

from collections.abc import Iterator

import numpy as np

from datamind.analysis.scan.variables import Number
from datamind.methods.columns import Floats

_MAX_ROWS = 1500
_MAX_TERMS = 6
_MIN_ROWS_A_TERM = 5
_EXACT = 0.998
# A discount or a rounding may blur a formula whose weights are all one.
_NEARLY = 0.95
_NEAR_ONE = 0.12


def formulas(numbers: list[Number]) -> Iterator[tuple[str, list[str]]]:
    """Each such column with its terms. A difference shows as the sum that it belongs to, and a ratio as the product."""
    if len(numbers) < 3:
        return
    plain = np.column_stack([each.values[:: 1 + len(each.values) // _MAX_ROWS] for each in numbers])
    # A product is a sum of logarithms.
    for table in (plain, np.log(np.where(plain > 0, plain, np.nan))):
        counts = (~np.isnan(table)).sum(axis=0)
        centred = np.nan_to_num(table - np.nansum(table, axis=0) / np.maximum(counts, 1))
        scaled = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
        for result in np.flatnonzero(counts >= len(table) / 2).tolist():
            if terms := _terms(table, result, _likely_terms(scaled.T @ scaled, result)):
                yield numbers[result].name, [numbers[term].name for term in terms]


def _likely_terms(correlations: Floats, result: int) -> list[int]:
    """Forward selection: each next column explains the most of what is left."""
    chosen: list[int] = []
    while len(chosen) < _MAX_TERMS:
        spare = np.diag(correlations)
        gains = np.where(spare > 1e-9, correlations[result] ** 2 / np.maximum(spare, 1e-9), 0)
        gains[result] = 0
        best = int(gains.argmax())
        if gains[best] <= max(1e-6, 0.02 * spare[result]):
            break
        chosen.append(best)
        correlations = correlations - np.outer(correlations[best], correlations[best]) / spare[best]
    return chosen


def _terms(table: Floats, result: int, terms: list[int]) -> list[int]:
    """The terms that matter, if they give the result. Weak ones are dropped one at a time until they do."""
    while len(terms) >= 2:
        rows = table[:, [result, *terms]]
        rows = rows[~np.isnan(rows).any(axis=1)]
        if len(rows) >= _MIN_ROWS_A_TERM * len(terms) and rows.std(axis=0).all():
            rows = rows - rows.mean(axis=0)
            weights = np.linalg.lstsq(rows[:, 1:], rows[:, 0])[0]
            explained = 1 - (rows[:, 0] - rows[:, 1:] @ weights).var() / rows[:, 0].var()
            sizes = weights * rows[:, 1:].std(axis=0) / rows[:, 0].std()
            if explained < _NEARLY:
                return []
            if (explained >= _EXACT and sizes.min() > 0.01) or np.abs(weights - 1).max() <= _NEAR_ONE:
                return terms
            terms = [term for at, term in enumerate(terms) if at != np.abs(sizes).argmin()]
        else:
            terms = terms[:-1]
    return []
