"""One label written in several ways."""

from collections.abc import Sequence

import pandas as pd

from datamind.methods import words
from datamind.methods.columns import series
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table


def spellings(df: pd.DataFrame, column: str, variants: Sequence[str], usual: Sequence[str]) -> Result:
    """Count the cells that hold each variant of a label. `usual` gives that label, for each variant in turn."""
    if isinstance(variants, str) or isinstance(usual, str) or len(variants) != len(usual):
        raise ValueError("The variants and the usual spellings must be two lists of the same length.")
    tally = series(df, column).value_counts()
    counts = tally.groupby(tally.index.astype(str).str.strip()).sum()
    meant = dict(zip(variants, usual, strict=True))
    found = sorted((variant for variant in meant if variant in counts.index), key=lambda variant: -counts[variant])
    cells, name = int(counts[found].sum()), words.noun(column)
    merged = len({meant[label] if label in found else label for label in counts.index})
    facts: dict[str, object] = {"count": cells, "labels": len(counts), "labels_merged": merged}
    if found:
        example = {"variant": words.shorten(found[0]), "usual": words.shorten(meant[found[0]])}
        facts |= example
        headline = f"{words.capital(name)} seems to spell some labels in several ways"
        sentence = (
            f"In {name}, {words.count(cells, 'cell')} {'uses' if cells == 1 else 'use'} a rarer spelling, such as "
            f'"{example["variant"]}" for "{example["usual"]}". Merging would take it from {len(counts):,} labels '
            f"to {merged:,}."
        )
    else:
        headline, sentence = f"{words.capital(name)} has none of the variants", f"No cell of {name} holds a variant."
    lines = ((variant, counts[variant], meant[variant], counts.get(meant[variant], 0)) for variant in found)
    outcome = Outcome(
        method="spellings",
        headline=headline,
        sentence=sentence,
        computed=f"The cells of {name} that hold each spelling, ignoring spaces at either end.",
        facts=plain_facts(facts),
        table=table(["Variant", "Cells", "Usual spelling", "Its cells"], lines, len(found)) if found else None,
    )
    return Result(outcome)
