"""Numbers or dates that a few odd cells keep as text."""

from collections.abc import Sequence
from datetime import datetime

import pandas as pd

from datamind.methods import text_patterns, words
from datamind.methods.columns import names, series
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table


def stored_as_text(df: pd.DataFrame, columns: str | Sequence[str], date_format: str | None = None) -> Result:
    """Count the cells that read as numbers, or as dates in `date_format`, and those that do not.

    No cell is quoted: the odd ones are often remarks, which may name people.
    """
    chosen, kind = names(columns), "date" if date_format else "number"
    if not chosen:
        raise ValueError("The list of columns is empty. Name at least one.")
    lines = []
    for name in chosen:
        counts = series(df, name).value_counts()
        fitting = int(counts[_fits(counts.index.astype(str).str.strip(), date_format)].sum())
        lines.append((name, fitting, int(counts.sum()) - fitting))
    lines.sort(key=lambda line: -line[2])
    fitting, odd = sum(line[1] for line in lines), sum(line[2] for line in lines)
    facts: dict[str, object] = {"count": odd, "convertible": fitting, "columns": len(chosen)}
    facts |= {f"count[{name}]": misfits for name, _, misfits in lines[:MAX_ROWS]}
    where = words.noun(chosen[0]) if len(chosen) == 1 else words.count(len(chosen), "column")
    loss = (
        f"Converting turns the other {odd:,} into {'a gap' if odd == 1 else 'gaps'}." if odd else "No other is filled."
    )
    rows = ((words.label(name), *figures) for name, *figures in lines)
    outcome = Outcome(
        method="stored_as_text",
        headline=f"{words.capital(kind)}s are held as text in {where}" if fitting else f"No {kind}s are in {where}",
        sentence=f"In {where}, the text of {words.count(fitting, 'cell')} reads as a {kind}. {loss}",
        computed=f"The cells whose text reads as a {kind}, and the filled cells whose text does not.",
        facts=plain_facts(facts),
        table=table(["Column", f"{kind}s", "Other text"], rows, len(lines)) if len(lines) > 1 else None,
    )
    return Result(outcome)


def _fits(texts: "pd.Index[str]", date_format: str | None) -> list[bool]:
    if date_format is None:
        return list(texts.str.fullmatch(text_patterns.NUMBER))
    shaped = texts.str.fullmatch(text_patterns.date_pattern(date_format))
    short, form = (
        texts.str.replace(text_patterns.MONTH_NAME, r"\1", regex=True),
        text_patterns.with_short_months(date_format),
    )
    parsed = pd.to_datetime(short, format=form, errors="coerce").notna()
    # pandas stops at the year 2262, so what it turns down gets a second look.
    return [bool(fits and (ok or _is_date(text, form))) for text, fits, ok in zip(short, shaped, parsed, strict=True)]


def _is_date(text: str, date_format: str) -> bool:
    try:
        datetime.strptime(text, date_format)
    except ValueError:
        return False
    return True
