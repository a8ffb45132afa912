"""How much of a table meets a condition: its share of the rows, or of a column's total."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.columns import Floats, Groups
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_GROUPS, Result, plain_facts, table
from datamind.methods.standings import ORDERS, rank
from datamind.methods.stats.differences import wilson
from datamind.methods.stats.evidence import CONFIDENCE_PERCENT


def share(
    df: pd.DataFrame,
    where: "pd.Series[Any]",
    label: str,
    column: str | None = None,
    by: str | None = None,
    order: str = "highest",
) -> Result:
    """`label` is the condition in words, such as "age is over 30". With `by`, rank the groups by their own share."""
    columns.require_rows(df)
    columns.require_choice("order", order, ORDERS)
    hits = _hits(df, where)
    weights = np.ones(len(df)) if column is None else columns.numbers(df, column)
    if by is not None:
        return _by_group(hits, weights, label, column, columns.groups(df, by), order)
    return _of_rows(hits, label) if column is None else _of_total(hits, weights, label, column)


def _hits(df: pd.DataFrame, where: "pd.Series[Any]") -> Floats:
    """1 where the condition holds. Where it is unknown it does not, as in a pandas filter."""
    if not isinstance(where, pd.Series) or infer_dtype(where) != "boolean":
        raise ValueError('where must be a column of True and False, such as df["age"] > 30.')
    if not where.index.equals(df.index):
        if not (where.index.is_unique and df.index.isin(where.index).all()):
            raise ValueError("where does not cover the rows of the table. Compute it from the same table.")
        where = where.loc[df.index]
    return np.asarray(where.astype("boolean").fillna(False), dtype=np.float64)


def _of_rows(hits: Floats, label: str) -> Result:
    count, rows = int(hits.sum()), len(hits)
    percent = 100 * count / rows
    low, high = (100 * end for end in wilson(count / rows, rows))
    caveats = Caveats()
    caveats.few_rows(rows)
    facts = {"share_percent": percent, "proportion": count / rows, "count": count, "rows": rows, "condition": label}
    facts |= {"share_low_percent": low, "share_high_percent": high, "confidence_percent": CONFIDENCE_PERCENT}
    outcome = Outcome(
        method="share",
        headline=words.capital(f"{label} in {words.percent(percent)} of rows"),
        sentence=(
            f"{words.capital(label)} in {count:,} of {words.count(rows, 'row')}, or {words.percent(percent)} "
            f"({CONFIDENCE_PERCENT}% CI {words.percent(low)} to {words.percent(high)})."
        ),
        computed=f"The number of rows where {label}, as a share of all rows, with a Wilson interval.",
        facts=plain_facts(facts | caveats.facts),
        caveats=caveats.items,
    )
    return Result(outcome)


def _of_total(hits: Floats, weights: Floats, label: str, column: str) -> Result:
    part, total = float(np.nansum(hits * weights)), float(np.nansum(weights))
    if total == 0:
        raise ValueError(f"Column {column!r} adds up to zero, so nothing can be a share of it. Choose another column.")
    percent = 100 * part / total
    caveats = Caveats()
    caveats.left_out(int((~np.isnan(weights)).sum()), len(weights))
    headline = f"Rows where {label} make up {words.percent(percent)} of {_total(column)}"
    sentence = f"{headline}: {words.amount(part, column, 4)} of {words.amount(total, column, 4)}."
    if np.nanmin(weights) < 0 < np.nanmax(weights):
        sentence += " Some values are negative, so this is a share of the net total."
    facts = {"share_percent": percent, "proportion": part / total, "part": part, "total": total}
    facts |= {"count": int(hits.sum()), "rows": len(hits)}
    outcome = Outcome(
        method="share",
        headline=headline,
        sentence=sentence,
        computed=f"The sum of {words.label(column)} where {label}, as a share of its sum over all rows.",
        facts=plain_facts(facts | {"condition": label} | caveats.facts),
        caveats=caveats.items,
    )
    return Result(outcome)


def _by_group(hits: Floats, weights: Floats, label: str, column: str | None, groups: Groups, order: str) -> Result:
    known = (groups.codes >= 0) & ~np.isnan(weights)
    codes, hits, weights = groups.codes[known], hits[known], weights[known]
    sizes = np.bincount(codes, minlength=len(groups))
    parts, totals = np.bincount(codes, hits * weights, len(groups)), np.bincount(codes, weights, len(groups))
    percents = 100 * parts / np.where(totals == 0, np.nan, totals)
    whole = "rows" if column is None else _total(column)
    standings = rank(groups, percents, f"share of {whole} where {label}", order)
    headline, sentence = standings.wording(words.percent)

    caveats = Caveats()
    caveats.left_out(len(codes), len(known))
    standings.check_leader(caveats, sizes)
    facts = standings.facts("share_percent") | {"condition": label}
    for code in standings.ranked[:MAX_GROUPS]:
        facts[f"proportion[{groups.text(code)}]"] = percents[code] / 100
        facts[f"{'count' if column is None else 'part'}[{groups.text(code)}]"] = columns.cell(parts[code])
    titles = [words.label(groups.column), "Share (%)", "Matching", "Total"]
    cells = [percents, parts, totals]
    if column is None:
        titles += ["95% CI low", "95% CI high"]
        cells += [100 * end for end in wilson(percents / 100, np.maximum(sizes, 1))]
    rows = ([groups.text(code), *(columns.cell(each[code]) for each in cells)] for code in standings.ranked)
    outcome = Outcome(
        method="share",
        headline=headline,
        sentence=sentence,
        computed=f"The {standings.name}, within each value of {words.label(groups.column)}, {order} first.",
        facts=plain_facts(facts | caveats.facts),
        table=table(titles, rows, len(standings.ranked)),
        caveats=caveats.items,
    )
    if len(standings.ranked) == 1:
        return Result(outcome)
    return Result(outcome, lambda figure: standings.draw(figure, f"Share of the group's {whole}", words.percent, "%"))


def _total(column: str) -> str:
    noun = words.noun(column)
    return noun if noun.lower().startswith("total") else f"total {noun}"
