"""Text with white space before or after it."""

from collections.abc import Sequence

import pandas as pd

from datamind.methods import words
from datamind.methods.columns import names, series
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table


def stray_spaces(df: pd.DataFrame, columns: str | Sequence[str]) -> Result:
    """Count the padded cells of each column, and its distinct values before and after trimming."""
    if not names(columns):
        raise ValueError("The list of columns is empty. Name at least one.")
    lines = []
    for name in names(columns):
        counts = series(df, name).value_counts()
        texts = counts.index.astype(str)
        trimmed = texts.str.strip()
        if padded := int(counts[texts != trimmed].sum()):
            lines.append((name, padded, len(texts), trimmed[trimmed != ""].nunique()))
    lines.sort(key=lambda line: -line[1])
    total, false_values = sum(line[1] for line in lines), sum(line[2] - line[3] for line in lines)
    facts: dict[str, object] = {"count": total, "columns_affected": len(lines), "false_values": false_values}
    facts |= {f"count[{name}]": padded for name, padded, *_ in lines[:MAX_ROWS]}
    if lines:
        where = words.noun(lines[0][0]) if len(lines) == 1 else words.count(len(lines), "column")
        headline = f"Text is padded with spaces in {where}"
        effect = f"removes {words.count(false_values, 'distinct value')}" if false_values else "merges no values"
        sentence = f"Spaces come before or after the text in {words.count(total, 'cell')} of {where}. "
        sentence += f"Trimming them {effect}."
    else:
        headline, sentence = "No text is padded with spaces", "No cell checked has spaces before or after its text."
    rows = ((words.label(name), *figures) for name, *figures in lines)
    outcome = Outcome(
        method="stray_spaces",
        headline=headline,
        sentence=sentence,
        computed="The cells with white space at either end, and the distinct values before and after trimming.",
        facts=plain_facts(facts),
        table=table(["Column", "Padded cells", "Distinct", "Once trimmed"], rows, len(lines)) if lines else None,
    )
    return Result(outcome)
