"""Tell a few far values from the body of a column."""

import numpy as np
from numpy.typing import NDArray

from datamind.methods.columns import Floats


def ordinary(values: Floats) -> NDArray[np.bool_]:
    """False beyond Tukey's outer fences, unless so many values are there that they are a population of their own."""
    q1, q3 = np.quantile(values[:: max(1, len(values) // 200_000)], [0.25, 0.75])
    inside: NDArray[np.bool_] = (values >= q1 - 3 * (q3 - q1)) & (values <= q3 + 3 * (q3 - q1))
    few = (~inside).sum() <= max(2, 0.05 * len(values))
    return inside if q1 < q3 and few else np.ones(len(values), dtype=bool)
