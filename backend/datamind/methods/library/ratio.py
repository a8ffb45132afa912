"""One column's total over another's, for the whole table or ranked by group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.columns import Floats, Groups
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.standings import ORDERS, rank


@dataclass(frozen=True)
class _Terms:
    """The two columns' names, and their values in the rows that have both."""

    names: tuple[str, str]
    above: Floats
    below: Floats
    percent: bool

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    @property
    def key(self) -> str:
        return "ratio_percent" if self.percent else "ratio"

    @property
    def title(self) -> str:
        return "ratio of {} to {}".format(*map(words.noun, self.names))

    @property
    def computed(self) -> str:
        division = "The total of {} divided by the total of {}".format(*map(words.label, self.names))
        return f"{division}{', as a percentage' if self.percent else ''}, over the rows that have both"

    def amount(self, value: float, digits: int = 3) -> str:
        return words.number(value, digits) + ("%" if self.percent else "")


def ratio(
    df: pd.DataFrame,
    numerator: str,
    denominator: str,
    by: str | None = None,
    percent: bool = False,
    order: str = "highest",
    top: int | None = None,
) -> Result:
    """Divide one total by another, as a margin does. The mean of the rows' own ratios is a different figure."""
    columns.require_different(numerator, denominator)
    columns.require_choice("order", order, ORDERS)
    columns.require_count("top", top)
    above, below = columns.numbers(df, numerator), columns.numbers(df, denominator)
    groups = None if by is None else columns.groups(df, by)
    known = ~(np.isnan(above) | np.isnan(below))
    if groups is not None:
        known &= groups.codes >= 0
    if not known.any():
        raise ValueError(f"No usable row has both {numerator!r} and {denominator!r}. Check the missing values.")
    terms, caveats = _Terms((numerator, denominator), above[known], below[known], percent), Caveats()
    caveats.left_out(int(known.sum()), len(df))
    if groups is None:
        return _overall(terms, caveats)
    return _ranked(terms, Groups(groups.column, groups.codes[known], groups.levels), caveats, order, top)


def _totals(terms: _Terms, codes: columns.Ints, size: int) -> tuple[Floats, Floats, Floats]:
    """Each group's two totals, and their ratio. That is NaN where the divisor is zero but for rounding."""
    above, below, gross = (
        np.bincount(codes, values, size).astype(float) for values in (terms.above, terms.below, np.abs(terms.below))
    )
    divides = np.abs(below) > 1e-12 * gross
    if not divides.any():
        raise ValueError(f"Column {terms.names[1]!r} adds up to zero, so it cannot divide. Choose another column.")
    return above, below, terms.scale * above / np.where(divides, below, np.nan)


def _overall(terms: _Terms, caveats: Caveats) -> Result:
    rows = len(terms.above)
    above, below, value = (each[0] for each in _totals(terms, np.zeros(rows, dtype=np.intp), 1))
    headline = f"The {terms.title} is {terms.amount(value)}"
    totals = f"{words.amount(above, terms.names[0], 4)} over a total of {words.amount(below, terms.names[1], 4)}"
    facts = {"value": value, terms.key: value, "numerator": above, "denominator": below, "rows": rows}
    outcome = Outcome(
        method="ratio",
        headline=headline,
        sentence=f"{headline}: a total of {totals}, in {words.count(rows, 'row')}.",
        computed=f"{terms.computed}.",
        facts=plain_facts(facts | caveats.facts),
        caveats=caveats.items,
    )
    return Result(outcome)


def _ranked(terms: _Terms, groups: Groups, caveats: Caveats, order: str, top: int | None) -> Result:
    above, below, ratios = _totals(terms, groups.codes, len(groups))
    sizes = np.bincount(groups.codes, minlength=len(groups))
    standings = rank(groups, ratios, terms.title, order)
    standings.check_leader(caveats, sizes)
    if unranked := int((np.isnan(ratios) & (sizes > 0)).sum()):
        text = f"The total {words.noun(terms.names[1])} is zero in {words.count(unranked, 'group')}, left out here."
        caveats.add("missing_data", text, groups_left_out=unranked)

    def amount(value: float) -> str:
        return terms.amount(value, standings.digits)

    headline, sentence = standings.wording(amount, top)
    by, heading = words.label(groups.column), f"{terms.title} (%)" if terms.percent else terms.title
    rows = ((groups.text(code), ratios[code], above[code], below[code]) for code in standings.ranked)
    outcome = Outcome(
        method="ratio",
        headline=headline,
        sentence=sentence,
        computed=f"{terms.computed}, for each value of {by}, {order} first.",
        facts=plain_facts(standings.facts(terms.key, top) | caveats.facts),
        table=table(
            [by, heading, *(f"total {words.label(name)}" for name in terms.names)], rows, len(standings.ranked)
        ),
        caveats=caveats.items,
    )
    if len(standings.ranked) == 1:
        return Result(outcome)
    return Result(outcome, lambda figure: standings.draw(figure, heading, amount))
