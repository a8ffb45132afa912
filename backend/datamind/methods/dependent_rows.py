"""The guard against rows that are not independent: time series, and several rows for one entity."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.columns import Floats, Ints
from datamind.methods.stats.effective_rows import Worth, clustered, serial

# Below this, the loss is within the noise of estimating it.
_NOTICEABLE_LOSS = 0.15


@dataclass(frozen=True)
class Dependence:
    worth: Worth
    cause: str

    def note(self, caveats: Caveats, adjusted: bool) -> None:
        rows = round(self.worth.effective)
        remedy = "The test allows for that." if adjusted else "The test does not allow for that, so it is too hopeful."
        text = f"{self.cause}, so they count as about {rows:,} independent rows. {remedy}"
        caveats.add("dependent_rows", text, effective_rows=rows)


@dataclass(frozen=True)
class Layout:
    """When each row in use was recorded, and whose it is, as codes. Either may be unknown."""

    time: str | None
    times: Ints | None
    entity: str | None
    entities: Ints | None

    def dependence(self, x: Floats, y: Floats, residuals: Floats, row_order: bool, terms: int = 1) -> Dependence | None:
        """The cause that costs most rows. `row_order` says that the table's own order may be one of time."""
        found: list[tuple[Worth | None, str]] = []
        if self.entities is not None:
            cause = f"Rows with the same {words.noun(self.entity)} resemble each other"
            found.append((clustered(x, residuals, self.entities), cause))
        if self.times is not None:
            # Rows that share a time go in random order, so that the table's sorting cannot pass for dependence.
            chance = np.random.default_rng(0).random(len(x))
            order = np.lexsort([chance, self.times, *([] if self.entities is None else [self.entities])])
            cause = f"Rows that are close in {words.noun(self.time)} resemble each other"
            found.append((serial(x[order], y[order], residuals[order], in_time=True, terms=terms), cause))
        if row_order:
            cause = "Neighbouring rows resemble each other, as in a time series"
            found.append((serial(x, y, residuals, in_time=False, terms=terms), cause))
        real = [Dependence(w, cause) for w, cause in found if w and w.effective < (1 - _NOTICEABLE_LOSS) * w.rows]
        return min(real, key=lambda each: each.worth.effective, default=None)


def layout(df: pd.DataFrame, used: NDArray[np.bool_], time: str | None, entity: str | None) -> Layout:
    times = entities = None
    if time is not None:
        times = columns.groups(df, time).codes[used]
    if entity is not None:
        codes = columns.groups(df, entity).codes[used]
        # A row without an entity is its own.
        entities = np.unique(np.where(codes < 0, -1 - np.arange(len(codes)), codes), return_inverse=True)[1]
    return Layout(time, times, entity, entities)
