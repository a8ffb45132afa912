"""Rows that repeat an earlier row in every column."""

import numpy as np
import pandas as pd

from datamind.methods import columns, words
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result


def duplicates(df: pd.DataFrame) -> Result:
    """Count the rows that `df.drop_duplicates()` would remove."""
    columns.require_rows(df)
    copies = _copies(df)
    count = int((copies - 1).sum())
    share = 100 * count / len(df)
    facts: dict[str, bool | int | float | str] = {
        "count": count,
        "share_percent": share,
        "rows": len(df),
        "distinct_rows": len(df) - count,
    }
    if count:
        facts |= {"repeated_rows": len(copies), "most_copies": int(copies.max())}
        headline = f"{words.count(count, 'row')} {'is a duplicate' if count == 1 else 'are duplicates'}"
        sentence = (
            f"Of {len(df):,} rows, {count:,} ({words.percent(share)}) {'repeats' if count == 1 else 'repeat'} an "
            f"earlier row in every column. Removing the repeats would leave {words.count(len(df) - count, 'row')}. "
            "A repeat can be real, as when an order holds the same item twice."
        )
    else:
        headline = "There are no duplicate rows"
        sentence = f"No row repeats another in every column; the table has {words.count(len(df), 'row')}."
    computed = "The number of rows that equal an earlier row in every column. Missing values count as equal."
    return Result(Outcome(method="duplicates", headline=headline, sentence=sentence, computed=computed, facts=facts))


def _copies(df: pd.DataFrame) -> columns.Ints:
    """How often each repeated row occurs. A row drops out once it is unique, so most columns are barely read."""
    rows, keys = np.arange(len(df)), np.zeros(len(df), dtype=np.intp)
    for position in np.argsort([dtype.kind != "f" for dtype in df.dtypes], kind="stable"):
        column = df.iloc[:, position].take(rows)
        try:
            codes, levels = column.factorize()
        except TypeError:
            # Lists and dictionaries cannot be hashed.
            codes, levels = column.astype(str).factorize()
        keys = pd.factorize(keys * (len(levels) + 1) + codes + 1)[0] if keys.any() else codes + 1
        repeated = np.bincount(keys)[keys] > 1
        rows, keys = rows[repeated], keys[repeated]
    copies = np.bincount(keys)
    return copies[copies > 1]
