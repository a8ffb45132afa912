"""One statistic of a column, for the whole table or ranked by group."""

from typing import Any

import numpy as np
import pandas as pd

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.standings import ORDERS, Standings, rank
from datamind.methods.statistic import Statistic

_STATISTICS = ("count", "distinct", "sum", "mean", "median", "min", "max", "range", "std", "variance")


def aggregate(
    df: pd.DataFrame,
    statistic: str,
    column: str | None = None,
    by: str | None = None,
    order: str = "highest",
    top: int | None = None,
    min_rows: int | None = None,
) -> Result:
    """Compute a statistic. With `by`, rank the groups that have `min_rows` values, and name the `top` ones."""
    columns.require_choice("statistic", statistic, _STATISTICS)
    columns.require_choice("order", order, ORDERS)
    columns.require_count("top", top)
    columns.require_count("min_rows", min_rows)
    what = Statistic(statistic, column)
    values = what.read(df)
    if by is None:
        return _overall(what, values)
    if columns.holds_dates(values) and not what.counts:
        raise ValueError(f"Column {column!r} holds dates, which cannot be ranked by group. Use describe() with `by`.")
    groups = columns.groups(df, by)
    keys = pd.Categorical.from_codes(groups.codes, pd.RangeIndex(len(groups)))  # type: ignore[arg-type]
    grouped = values.groupby(pd.CategoricalIndex(keys), observed=False)
    function = {"distinct": "nunique", "variance": "var"}.get(statistic, statistic)
    results = grouped.max() - grouped.min() if statistic == "range" else grouped.agg(function)
    sizes = np.asarray(grouped.count(), dtype=np.intp)
    # pandas sums a group without values to zero, which would win "lowest".
    enough = sizes >= (min_rows or (0 if what.counts else 1))
    standings = rank(groups, np.where(enough, results.to_numpy(dtype=float), np.nan), what.title, order)

    caveats = Caveats()
    caveats.left_out(int((groups.codes >= 0).sum() if statistic == "count" else sizes.sum()), len(values))
    if statistic in ("mean", "median", "std", "variance"):
        standings.check_leader(caveats, sizes)
    return _ranked(what, standings, sizes, caveats, top, min_rows)


def _overall(what: Statistic, values: "pd.Series[Any]") -> Result:
    value, used = what.of(values), int(values.count())
    if value is None:
        raise ValueError(f"The {what.title} cannot be computed from {words.count(used, 'value')}.")
    caveats = Caveats()
    headline = f"The {what.subject(value)} is {what.amount(value)}"
    basis = ""
    if what.name != "count":
        caveats.left_out(used, len(values))
        basis = f", over {words.count(used, 'row')}"
    skipped = "" if what.column is None else ", leaving out missing values"
    outcome = Outcome(
        method="aggregate",
        headline=headline,
        sentence=f"{headline}{basis}.",
        computed=f"The {what.label}{skipped}.",
        facts=plain_facts({"value": value, "rows": used} | caveats.facts),
        caveats=caveats.items,
    )
    return Result(outcome)


def _ranked(
    what: Statistic, standings: Standings, sizes: columns.Ints, caveats: Caveats, top: int | None, min_rows: int | None
) -> Result:
    groups, results, digits = standings.groups, standings.results, standings.digits
    headline, sentence = standings.wording(lambda value: what.amount(value, digits), top)
    facts = standings.facts(what.name, top) | {"min_rows": min_rows}
    if what.counts:
        facts = {name: columns.cell(fact) if isinstance(fact, float) else fact for name, fact in facts.items()}
    scope = f" with at least {words.count(min_rows, 'row')}" if min_rows else ""
    if min_rows:
        sentence += f" Only groups{scope} are ranked."
    width = 2 if what.name == "count" else 3
    rows = ((groups.text(code), columns.cell(results[code]), sizes[code])[:width] for code in standings.ranked)
    outcome = Outcome(
        method="aggregate",
        headline=headline,
        sentence=sentence,
        computed=f"The {what.label} for each value of {words.label(groups.column)}{scope}, {standings.order} first.",
        facts=plain_facts(facts | caveats.facts),
        table=table([words.label(groups.column), what.label, "Rows"][:width], rows, len(standings.ranked)),
        caveats=caveats.items,
    )
    if len(standings.ranked) == 1:
        return Result(outcome)
    return Result(outcome, lambda figure: standings.draw(figure, what.label, lambda value: words.number(value, digits)))
