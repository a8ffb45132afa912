"""Numbers that stand for "no value", and what they do to a mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datamind.methods import words
from datamind.methods.columns import names, numbers, require_rows
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table


@dataclass(frozen=True)
class _Coded:
    name: str
    count: int
    mean_with: float
    mean_without: float | None


def sentinels(df: pd.DataFrame, columns: str | Sequence[str], codes: float | Sequence[float]) -> Result:
    """Count the cells that hold one of the codes, and give each column's mean with them and without."""
    require_rows(df)
    values = [codes] if isinstance(codes, int | float) else list(codes)
    if not names(columns) or not values or not all(isinstance(value, int | float) for value in values):
        raise ValueError("The columns and the codes are both needed, and each code is a number such as -999.")
    found = [_examine(df, name, values) for name in names(columns)]
    affected = sorted((each for each in found if each.count), key=lambda each: -each.count)
    total, listed = sum(each.count for each in affected), words.listing([f"{value:.10g}" for value in values], "or")
    facts: dict[str, object] = {"count": total, "codes": listed, "columns_affected": len(affected), "rows": len(df)}
    for each in affected[:MAX_ROWS]:
        facts |= {
            f"count[{each.name}]": each.count,
            f"mean_with[{each.name}]": each.mean_with,
            f"mean_without[{each.name}]": each.mean_without,
        }

    if affected:
        worst = affected[0]
        where = words.noun(worst.name) if len(affected) == 1 else words.count(len(affected), "column")
        headline = f"{listed} looks like a code for a missing value in {where}"
        sentence = f"The value {listed} fills {words.count(total, 'cell')} of {where}."
        if worst.mean_without is not None:
            digits = words.digits_to_tell_apart((worst.mean_with, worst.mean_without))
            sentence += (
                f" Counted as a number, it makes the mean of {words.noun(worst.name)} "
                f"{words.number(worst.mean_with, digits)}; without it, the mean is "
                f"{words.number(worst.mean_without, digits)}."
            )
        facts["most_affected"] = worst.name
    else:
        headline, sentence = f"No cell holds {listed}", f"No cell of the columns checked holds {listed}."

    lines = ((words.label(each.name), each.count, each.mean_with, each.mean_without) for each in affected)
    outcome = Outcome(
        method="sentinels",
        headline=headline,
        sentence=sentence,
        computed=f"The cells that hold {listed}, and each column's mean with and without them.",
        facts=plain_facts(facts),
        table=table(["Column", "Cells", "Mean with", "Mean without"], lines, len(affected)) if affected else None,
    )
    return Result(outcome)


def _examine(df: pd.DataFrame, name: str, codes: Sequence[float]) -> _Coded:
    values = numbers(df, name)
    values = values[~np.isnan(values)]
    real = values[~np.isin(values, np.array(codes, dtype=np.float64))]
    return _Coded(name, len(values) - len(real), float(values.mean()), float(real.mean()) if len(real) else None)
