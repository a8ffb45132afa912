"""What is compared between groups: the mean of a numeric column, or the rate of one of a column's two values."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from datamind.methods import columns, words
from datamind.methods.columns import Floats
from datamind.methods.outcome import Fact


@dataclass(frozen=True)
class Measure:
    """For a rate, `values` is 1 where the column equals `event` and 0 elsewhere."""

    column: str
    values: Floats
    event: Fact | None = None

    @property
    def is_rate(self) -> bool:
        return self.event is not None

    @property
    def name(self) -> str:
        noun = words.noun(self.column)
        if not self.is_rate:
            return f"mean {noun}"
        if str(self.event).lower() in columns.YES:
            return f"{noun} rate"
        return f"share of {noun} = {words.shorten(str(self.event))}"

    @property
    def title(self) -> str:
        return f"{self.name} (%)" if self.is_rate else f"mean {words.label(self.column)}"

    def level(self, value: float, digits: int = 3) -> str:
        return words.percent(value) if self.is_rate else words.amount(value, self.column, digits)

    def gap(self, value: float) -> str:
        return f"{words.number(value)} percentage points" if self.is_rate else words.amount(value, self.column)


def measure(df: pd.DataFrame, name: str) -> Measure:
    """The event of a rate is the yes of a yes/no column, the larger of two numbers, or else the rarer value."""
    if columns.holds_numbers(columns.series(df, name)):
        values = columns.numbers(df, name)
        low, high = np.nanmin(values), np.nanmax(values)
        if low == high or np.any((values > low) & (values < high)):
            return Measure(name, values)
        event = int(high) if high.is_integer() else float(high)
        return Measure(name, np.where(np.isnan(values), np.nan, values == high), event)
    groups = columns.groups(df, name)
    if len(groups) != 2:
        raise ValueError(
            f"Column {name!r} is not numeric and has {words.count(len(groups), 'different value')}, but a comparison "
            "needs numbers or exactly two values. For two category columns, use association()."
        )
    texts = [groups.text(code).lower() for code in (0, 1)]
    sizes = np.bincount(groups.codes[groups.codes >= 0])
    code = min((0, 1), key=lambda code: (texts[code] not in columns.YES, texts[code] in columns.NO, sizes[code]))
    return Measure(name, np.where(groups.codes < 0, np.nan, groups.codes == code), groups.value(code))
