"""How often each value of a column occurs."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, ties, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table


def counts(df: pd.DataFrame, column: str) -> Result:
    """Count each value. Shares are of the rows that have a value."""
    groups = columns.groups(df, column)
    sizes = np.bincount(groups.codes[groups.codes >= 0])
    total = int(sizes.sum())
    shares = 100 * sizes / total
    order = np.argsort(-sizes, kind="stable")[:MAX_ROWS]
    most, least = columns.tied(sizes, sizes.max()), columns.tied(sizes, sizes.min())
    name = words.noun(column)

    def size(code: int) -> str:
        return f"{words.count(sizes[code], 'row')} ({words.percent(shares[code])})"

    def place(codes: columns.Ints, rank: str) -> str:
        if len(codes) == 1:
            return f"the {rank} common is {words.shorten(groups.text(codes[0]))}, with {size(codes[0])}"
        return f"{ties.phrase(groups, codes)} tie for {rank} common, with {size(codes[0])} each"

    if len(groups) == 1:
        headline = f"The only value of {name} is {words.shorten(groups.text(0))}"
        sentence = f"{headline}, in {words.count(total, 'row')}."
    elif len(most) == len(groups):
        headline = f"Every value of {name} is {'unique' if sizes[0] == 1 else 'equally common'}"
        sentence = f"Each of the {len(groups):,} values of {name} appears in {size(0)}."
    else:
        if len(most) > 1:
            headline = words.capital(f"{ties.phrase(groups, most)} tie for most common")
        elif sizes.max() <= 1.1 * sizes.min():
            headline = f"Rows are spread almost evenly over {name}"
        else:
            headline = f"The most common value of {name} is {words.shorten(groups.text(most[0]))}"
        sentence = f"Of the {len(groups):,} values of {name}, {place(most, 'most')}; {place(least, 'least')}."

    caveats = Caveats()
    caveats.left_out(total, len(df))
    facts: dict[str, object] = {
        "most_common": ties.fact(groups, most),
        "most_common_count": sizes.max(),
        "most_common_percent": shares.max(),
        "least_common": ties.fact(groups, least),
        "least_common_count": sizes.min(),
        "least_common_percent": shares.min(),
        "distinct": len(groups),
        "count": total,
        "missing": len(df) - total,
        "most_common_ties": len(most) if len(most) > 1 else None,
        "least_common_ties": len(least) if len(least) > 1 else None,
    }
    for code in order:
        facts |= {f"count[{groups.text(code)}]": sizes[code], f"share_percent[{groups.text(code)}]": shares[code]}

    def draw(figure: Figure) -> None:
        shown = order[: ranking.MAX_BARS]
        if len(shown) == len(groups) and not isinstance(groups.value(0), str):
            shown = np.sort(shown)
        title = f"Rows by {name}{frame.part(len(shown), len(groups))}"
        axes = frame.start(figure, "bar", title, "Rows", words.label(column))
        notes = [f"{sizes[code]:,} ({words.percent(shares[code])})" for code in shown]
        ranking.bars(axes, [groups.text(code) for code in shown], sizes[shown].tolist(), notes)

    rows = ((groups.text(code), sizes[code], shares[code]) for code in order)
    outcome = Outcome(
        method="counts",
        headline=headline,
        sentence=sentence,
        computed=f"The number of rows with each value of {words.label(column)}, and its share of rows with a value.",
        facts=plain_facts(facts | caveats.facts),
        table=table([words.label(column), "Rows", "Share (%)"], rows, len(groups)),
        caveats=caveats.items,
    )
    return Result(outcome, draw if len(groups) > 1 and sizes.max() > 1 else None)
