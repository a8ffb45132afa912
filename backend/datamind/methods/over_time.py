"""What the methods about time follow: the mean or the rate of a column, or the number of rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from datamind.methods import columns, periods, words
from datamind.methods.caveats import Caveats
from datamind.methods.columns import Floats, Groups
from datamind.methods.measure import Measure, measure


@dataclass(frozen=True)
class Followed:
    """The usable rows. Without `what`, the rows are counted. A rate's `values` are 0 or 100."""

    time: str
    times: NDArray[Any]
    what: Measure | None
    values: Floats | None
    groups: Groups | None
    table_rows: int

    @property
    def counting(self) -> bool:
        return self.what is None

    @property
    def key(self) -> str:
        """How the facts name a level."""
        return "count" if self.what is None else "rate_percent" if self.what.is_rate else "mean"

    def subject(self, period: str) -> str:
        if self.what is None:
            return f"the number of rows per {period}"
        return f"the {self.what.name}" if self.what.is_rate else self.what.name

    def axis(self, period: str) -> str:
        return self.what.title if self.what else f"rows per {period}"

    def title(self, period: str) -> str:
        return f"{self.what.name} by {period}" if self.what else f"rows per {period}"

    def level(self, value: float, digits: int = 3) -> str:
        return self.what.level(value, digits) if self.what else words.number(value, digits)

    def gap(self, value: float) -> str:
        return self.what.gap(value) if self.what else words.number(value)

    def caveats(self) -> Caveats:
        caveats = Caveats()
        caveats.left_out(len(self.times), self.table_rows)
        return caveats


def follow(df: pd.DataFrame, time: str, value: str | None, by: str | None = None) -> Followed:
    times = periods.read_times(df, time)
    known = ~pd.isna(times)
    what, values, groups = None, None, None
    if value is not None:
        columns.require_different(time, value)
        what = measure(df, value)
        known &= ~np.isnan(what.values)
    if by is not None:
        for other in filter(None, (time, value)):
            columns.require_different(other, by)
        groups = columns.groups(df, by)
        known &= groups.codes >= 0
        groups = replace(groups, codes=groups.codes[known])
    if not known.any():
        raise ValueError(f"No row has a usable {time!r} to follow over time. Check the missing values.")
    if what:
        columns.require_variation(what.values[known], what.column)
        values = what.values[known] * (100 if what.is_rate else 1)
    return Followed(time, times[known], what, values, groups, len(df))
