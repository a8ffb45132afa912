"""Values that lie far from the rest of their column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame
from datamind.methods.charts.distribution import MAX_PANELS, Spread, boxes
from datamind.methods.columns import Floats, cell, names, numbers
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.extremes import bounds, outlier_threshold


def outliers(
    df: pd.DataFrame,
    columns: str | Sequence[str],
    rule: str = "iqr",
    threshold: float | None = None,
    population: bool = True,
) -> Result:
    """Count values beyond Tukey's fences (`iqr`), or with a large z-score (`zscore`).

    A z-score divides by the population standard deviation, as SciPy's does, or else by the sample's.
    """
    threshold = outlier_threshold(rule, threshold)
    if not columns:
        raise ValueError("The list of columns is empty. Name at least one numeric column.")
    spreads, details, flagged = [], {}, np.zeros(len(df), dtype=bool)
    for name in names(columns):
        values = numbers(df, name)
        known = values[~np.isnan(values)]
        spread = _spread(name, known, *bounds(known, rule, threshold, population))
        details[name] = _facts(spread) | _details(spread, known, len(df))
        flagged |= (values < spread.lower) | (values > spread.upper)
        spreads.append(spread)
    spreads.sort(key=lambda spread: -len(spread.beyond))
    top, total, rows = spreads[0], sum(len(spread.beyond) for spread in spreads), int(flagged.sum())
    affected = sum(len(spread.beyond) > 0 for spread in spreads)
    limit = words.number(threshold, 6)
    unit = "interquartile range{} beyond the quartiles" if rule == "iqr" else "standard deviation{} from the mean"
    estimate = "sample " if rule == "zscore" and not population else ""
    test = f"more than {limit} {estimate}{unit.format('s' * (threshold != 1))}"

    facts: dict[str, object] = {"count": total, "has_outliers": total > 0, "rows_left": len(df) - rows}
    if len(spreads) == 1:
        headline, sentence = _one_column(top, test)
        facts |= details[top.column] | {
            "above": (top.beyond > top.upper).sum(),
            "below": (top.beyond < top.lower).sum(),
            "most_extreme": _most_extreme(top) if total else None,
            "values": top.count,
        }
    else:
        facts |= {"rows_affected": rows, "rows_affected_percent": 100 * rows / len(df)}
        facts |= {"columns_affected": affected, "columns": len(spreads)}
        headline, sentence = _several_columns(spreads, test, rows, 100 * rows / len(df))
        for spread in spreads[:MAX_ROWS]:
            facts |= {f"{key}[{spread.column}]": value for key, value in details[spread.column].items()}
    facts["threshold"] = threshold

    caveats = Caveats()
    caveats.few_rows(min(spread.count for spread in spreads))
    if len(spreads) == 1:
        caveats.left_out(top.count, len(df))

    def draw(figure: Figure) -> None:
        shown = spreads[:MAX_PANELS]
        subject = f"in {words.noun(top.column)}" if len(spreads) == 1 else "by column"
        by_rule = f"{limit} × IQR rule" if rule == "iqr" else f"z-score beyond {limit}"
        boxes(figure, f"Outliers {subject}, {by_rule}{frame.part(len(shown), len(spreads))}", shown)

    lines = ((words.label(spread.column), *_facts(spread).values()) for spread in spreads)
    outcome = Outcome(
        method="outliers",
        headline=headline,
        sentence=sentence,
        computed=f"The number of values {test}, leaving out missing and infinite values.",
        facts=plain_facts(facts | caveats.facts),
        table=table(["Column", "Outliers", "Share (%)", "Lower bound", "Upper bound"], lines, len(spreads)),
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _spread(name: str, values: Floats, lower: float, upper: float) -> Spread:
    quartiles = np.quantile(values, [0.25, 0.5, 0.75])
    inside = (values >= lower) & (values <= upper)
    ends = values.min(where=inside, initial=quartiles[0]), values.max(where=inside, initial=quartiles[2])
    return Spread(name, len(values), quartiles, ends, lower, upper, values[~inside])


def _share(spread: Spread) -> float:
    return 100 * len(spread.beyond) / spread.count


def _facts(spread: Spread) -> dict[str, object]:
    return {
        "count": len(spread.beyond),
        "share_percent": _share(spread),
        "lower_bound": spread.lower,
        "upper_bound": spread.upper,
    }


def _details(spread: Spread, values: Floats, rows: int) -> dict[str, object]:
    """The outliers themselves, and what removing them would change."""
    beyond = np.sort(spread.beyond)
    rest = pd.Series(values[(values >= spread.lower) & (values <= spread.upper)])
    listed = [str(cell(value)) for value in beyond[:MAX_ROWS]] + ["…"] * (len(beyond) > MAX_ROWS)
    return {
        "has_outliers": len(beyond) > 0,
        "lowest_outlier": beyond[0] if len(beyond) else None,
        "highest_outlier": beyond[-1] if len(beyond) else None,
        "outlier_values": ", ".join(listed) or "none",
        "mean_of_outliers": beyond.mean() if len(beyond) else None,
        "rows_left": rows - len(beyond),
        "mean_with_outliers": values.mean(),
        "median_with_outliers": spread.quartiles[1],
        "std_with_outliers": pd.Series(values).std(),
        "mean_without_outliers": rest.mean(),
        "median_without_outliers": rest.median(),
        "std_without_outliers": rest.std(),
    }


def _most_extreme(spread: Spread) -> float:
    return float(spread.beyond[np.argmax(np.maximum(spread.beyond - spread.upper, spread.lower - spread.beyond))])


def _one_column(spread: Spread, test: str) -> tuple[str, str]:
    name, count = words.noun(spread.column), len(spread.beyond)
    digits = words.digits_to_tell_apart([spread.lower, spread.upper, *([_most_extreme(spread)] if count else [])])
    lower, upper = (words.amount(bound, spread.column, digits) for bound in (spread.lower, spread.upper))
    if not count:
        return f"No outliers in {name}", f"No value of {name} lies {test}, that is, below {lower} or above {upper}."
    above = int((spread.beyond > spread.upper).sum())
    sides = [(above, f"above {upper}"), (count - above, f"below {lower}")]
    where = " and ".join(side if n == count else f"{n:,} {side}" for n, side in sides if n)
    extreme = words.amount(_most_extreme(spread), spread.column, digits)
    sentence = (
        f"Of {spread.count:,} values of {name}, {count:,} ({words.percent(_share(spread))}) "
        f"{'lies' if count == 1 else 'lie'} {test}: {'all ' if count > 1 and above in (0, count) else ''}{where}. "
        f"{'It' if count == 1 else 'The most extreme'} is {extreme}."
    )
    if spread.lower == spread.upper:
        sentence += f" At least half of the values are {upper}, so this rule flags every other value."
    return f"{words.count(count, 'outlier')} in {name}", sentence


def _several_columns(spreads: list[Spread], test: str, rows: int, share: float) -> tuple[str, str]:
    affected = [spread for spread in spreads if len(spread.beyond)]
    if not affected:
        nouns = [words.noun(spread.column) for spread in spreads]
        scope = words.listing(nouns, "or") if len(nouns) <= 4 else f"the {len(nouns):,} columns checked"
        return f"No outliers in the {len(spreads):,} columns checked", f"No value of {scope} lies {test}."
    total, top = sum(len(spread.beyond) for spread in affected), affected[0]
    if len(affected) == 1:
        headline = f"{words.count(total, 'outlier')}, only in {words.noun(top.column)}"
    else:
        headline = f"Outliers in {len(affected):,} of {len(spreads):,} columns"
        headline += f", most in {words.noun(top.column)}" if len(top.beyond) > len(affected[1].beyond) else ""
    named = words.listing([f"{words.noun(spread.column)} ({len(spread.beyond):,})" for spread in affected[:3]])
    sentence = (
        f"Across {len(spreads):,} columns, {words.count(total, 'value')} in {words.count(rows, 'row')} "
        f"({words.percent(share)} of rows) {'lies' if total == 1 else 'lie'} {test}. "
        f"{'The largest counts are' if len(affected) > 3 else 'It is' if total == 1 else 'They are'} in {named}."
    )
    return headline, sentence
