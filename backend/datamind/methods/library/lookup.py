"""The values in the rows that a filter or a ranking left."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from datamind.methods import words
from datamind.methods.columns import cell, holds_numbers, names, series
from datamind.methods.outcome import Fact, Outcome
from datamind.methods.result import MAX_GROUPS, MAX_ROWS, Result, plain_facts, table

_MAX_WORDED = 5
_INFINITIES: dict[Fact, str] = {"inf": "infinity", "-inf": "minus infinity"}


def lookup(df: pd.DataFrame, columns: str | Sequence[str]) -> Result:
    """Read the columns in the table's order. Several values are joined by commas, and a repeated text is given once."""
    chosen = names(columns)
    if not chosen:
        raise ValueError("The list of columns is empty. Name at least one.")
    found = {name: _values(series(df, name)) for name in chosen}
    if not found[chosen[0]]:
        raise ValueError(f"Column {chosen[0]!r} has no value in the {words.count(len(df), 'matching row')}.")
    facts: dict[str, object] = {"value": _joined(found[chosen[0]]), "rows": len(df)}
    facts |= {f"value[{name}]": _joined(values) for name, values in found.items() if values}

    clauses = [_clause(name, values, holds_numbers(df[name])) for name, values in found.items()]
    separator = "; " if any(len(values) > 1 for values in found.values()) else None
    statement = separator.join(clauses) if separator else words.listing(clauses)
    head = df[chosen].head(MAX_ROWS).itertuples(index=False)
    rows = ([None if pd.isna(value) is True else cell(value) for value in row] for row in head)
    outcome = Outcome(
        method="lookup",
        headline=words.capital(clauses[0]),
        sentence=f"{words.capital(statement)}." if len(df) == 1 else f"In the {len(df):,} matching rows, {statement}.",
        computed=f"The {words.listing([words.label(name) for name in chosen])} of the matching rows.",
        facts=plain_facts(facts),
        table=table([words.label(name) for name in chosen], rows, len(df)),
    )
    return Result(outcome)


def _values(column: "pd.Series[Any]") -> list[Fact]:
    """One more than a fact lists, to show that there are more."""
    known = column.dropna()
    distinct = known[~known.astype(str).duplicated()] if known.dtype == object else known.drop_duplicates()
    once = len(distinct) <= 1 or isinstance(cell(known.iloc[0]), str | bool)
    return [cell(value) for value in (distinct if once else known).head(MAX_GROUPS + 1)]


def _joined(values: list[Fact]) -> Fact:
    if len(values) == 1:
        return values[0]
    return ", ".join([*map(str, values[:MAX_GROUPS]), *["…"] * (len(values) > MAX_GROUPS)])


def _clause(column: str, values: list[Fact], numeric: bool) -> str:
    noun = words.noun(column)
    if not values:
        return f"the {noun} is missing"
    texts = [(numeric and _INFINITIES.get(value)) or _text(value, column) for value in values[:_MAX_WORDED]]
    if len(values) == 1:
        return f"the {noun} is {texts[0]}"
    return f"the values of {noun} {'include' if len(values) > _MAX_WORDED else 'are'} {words.listing(texts)}"


def _text(value: Fact, column: str) -> str:
    # An identifier is a name, and takes no thousands marks.
    if isinstance(value, str | bool) or words.noun(column).split()[-1].upper() in ("ID", "CODE", "NUMBER"):
        return words.shorten(str(value))
    return words.amount(value, column, 6)
