"""A table's feature columns as the matrix that a model fits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from datamind.methods import columns, words
from datamind.methods.columns import Floats, Ints

_MAX_CATEGORIES = 200


@dataclass(frozen=True)
class Design:
    """`terms` names the columns of `x` as `get_dummies` would, and `blocks` holds each feature's positions in it."""

    x: Floats
    rows: NDArray[np.bool_]
    terms: list[str]
    labels: list[str]
    blocks: dict[str, Ints]


def design(df: pd.DataFrame, features: list[str], usable: NDArray[np.bool_]) -> Design:
    """The usable rows that have every feature. Text becomes a 0/1 column for each category but the first."""
    numeric = {name: columns.numbers(df, name) for name in features if not _is_text(df, name)}
    rows = usable.copy()
    for name in features:
        rows &= ~np.isnan(numeric[name]) if name in numeric else df[name].notna().to_numpy()
    if not rows.any():
        raise ValueError("No row has the target and every feature. Fill the gaps, or choose other features.")

    parts: list[tuple[str, str, Floats]] = []
    blocks = {}
    for name in features:
        start = len(parts)
        if name in numeric:
            parts.append((str(name), words.label(name), numeric[name][rows]))
        else:
            parts += _indicators(columns.groups(df.loc[rows, [name]], name))
        blocks[name] = np.arange(start, len(parts))
    if not any(np.ptp(values) for _, _, values in parts):
        raise ValueError("No feature varies in the complete rows. Choose other features.")
    terms, labels, values = zip(*parts, strict=True)
    return Design(np.column_stack(values), rows, list(terms), list(labels), blocks)


def _is_text(df: pd.DataFrame, name: str) -> bool:
    column = columns.series(df, name)
    return not (columns.holds_numbers(column) or columns.holds_dates(column) or column.dtype.kind == "m")


def _indicators(groups: columns.Groups) -> list[tuple[str, str, Floats]]:
    name = groups.column
    if len(groups) > _MAX_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has {len(groups):,} different values, and the limit for a text feature is "
            f"{_MAX_CATEGORIES}. Group it, or leave it out."
        )
    return [
        (
            f"{name}_{groups.text(code)}",
            f"{words.noun(name)}: {groups.text(code)} against {groups.text(0)}",
            (groups.codes == code).astype(float),
        )
        for code in range(1, len(groups))
    ]
