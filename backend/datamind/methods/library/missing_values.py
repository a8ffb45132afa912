"""Where a table has gaps."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import words
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import names, require_rows, series
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_GROUPS, Result, plain_facts, table


def missing_values(df: pd.DataFrame, columns: str | Sequence[str] | None = None) -> Result:
    """Count the missing values of some columns, or of all, and see whether they fall in the same rows."""
    require_rows(df)
    chosen = list(df.columns) if columns is None else names(columns)
    if not chosen:
        raise ValueError("The list of columns is empty. Name some, or leave it out to check all.")
    gaps_in_row = np.zeros(len(df), dtype=np.int32)
    gaps = {}
    for name in chosen:
        absent = series(df, name).isna().to_numpy()
        gaps[name] = int(absent.sum())
        gaps_in_row += absent
    ranked = sorted(chosen, key=lambda name: -gaps[name])
    affected = [name for name in ranked if gaps[name]]
    shares = {name: 100 * gaps[name] / len(df) for name in chosen}
    rows, shared = int(np.count_nonzero(gaps_in_row)), int((gaps_in_row > 1).sum())
    rows_share = 100 * rows / len(df)
    coincide = len(affected) > 1 and rows == gaps[affected[0]]

    if not affected:
        scope = words.listing([words.noun(name) for name in chosen]) if len(chosen) <= 3 else f"{len(chosen):,} columns"
        headline = "No values are missing" + (f" in {scope}" if columns is not None else "")
        sentence = f"No values are missing in {scope}, over {words.count(len(df), 'row')}."
    elif len(affected) == 1:
        name = words.noun(affected[0])
        headline = f"{words.percent(rows_share)} of {name} values are missing"
        sentence = f"{rows:,} of {len(df):,} rows ({words.percent(rows_share)}) {_have(rows)} no value for {name}."
        sentence += "" if len(chosen) == 1 else f" No other column {'' if columns is None else 'checked '}has gaps."
    else:
        worst = [name for name in affected if gaps[name] == gaps[affected[0]]]
        where = words.listing([words.noun(name) for name in worst]) if len(worst) <= 3 else f"{len(worst):,} columns"
        headline = f"{words.percent(rows_share)} of rows have missing values"
        headline += f", most often in {where}" if len(worst) == 1 else ""
        sentence = (
            f"{rows:,} of {len(df):,} rows ({words.percent(rows_share)}) {_have(rows)} a missing value, in "
            f"{len(affected):,} of {len(chosen):,} columns{'' if columns is None else ' checked'}. "
            f"The most gaps are in {where}: {gaps[worst[0]]:,} "
            f"({words.percent(shares[worst[0]])}){' each' if len(worst) > 1 else ''}. "
        )
        if len(worst) == len(affected) and coincide:
            sentence += "These gaps all fall in the same rows."
        elif coincide:
            sentence += f"The other gaps all fall in rows that also lack {words.noun(worst[0])}."
        elif shared:
            sentence += f"{words.count(shared, 'row')} {_have(shared)} gaps in more than one column."
        else:
            sentence += "No row has more than one gap."

    facts: dict[str, object] = {
        "count": sum(gaps.values()),
        "rows_affected": rows,
        "rows_affected_percent": rows_share,
        "complete_rows": len(df) - rows,
        "has_missing": bool(affected),
        "columns_affected": len(affected),
        "columns_with_missing": ", ".join(str(name) for name in chosen if gaps[name]) or "none",
        "most_missing_column": affected[0] if affected else None,
        "gaps_coincide": coincide if len(affected) > 1 else None,
        "rows_with_several_gaps": shared if len(affected) > 1 else None,
        "columns_tied_for_most": len(worst) if len(affected) > 1 and len(worst) > 1 else None,
        "rows": len(df),
        "columns": len(chosen),
    }
    for name in ranked[:MAX_GROUPS]:
        facts |= {f"missing[{name}]": gaps[name], f"missing_percent[{name}]": shares[name]}

    def draw(figure: Figure) -> None:
        # One bar alone has nothing to be read against, so it gets some complete columns for company.
        pool = affected if len(affected) > 1 else ranked
        shown = pool[: ranking.MAX_BARS if len(affected) > 1 else 6]
        title = f"Missing values by column{frame.part(len(shown), len(pool))}"
        axes = frame.start(figure, "bar", title, "Share of rows with no value", "Column")
        notes = [f"{words.percent(shares[name])} ({words.count(gaps[name], 'row')})" for name in shown]
        notes = [note if gaps[name] else "none" for name, note in zip(shown, notes, strict=True)]
        labels = [words.capital(words.label(name)) for name in shown]
        ranking.bars(axes, labels, [shares[name] for name in shown], notes, suffix="%")

    lines = ((words.label(name), gaps[name], shares[name]) for name in affected)
    outcome = Outcome(
        method="missing_values",
        headline=headline,
        sentence=sentence,
        computed="The number and share of missing values in each column, and the rows that they fall in.",
        facts=plain_facts(facts),
        table=table(["Column", "Missing", "Share (%)"], lines, len(affected)) if affected else None,
    )
    return Result(outcome, draw if affected and len(chosen) > 1 else None)


def _have(rows: int) -> str:
    return "has" if rows == 1 else "have"
