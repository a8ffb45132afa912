"""A preparation step: the table without the rows that an outlier rule flags."""

import numpy as np
import pandas as pd

from datamind.methods import columns
from datamind.methods.stats.extremes import bounds, outlier_threshold


def without_outliers(
    df: pd.DataFrame, column: str, rule: str = "iqr", threshold: float | None = None, population: bool = True
) -> pd.DataFrame:
    """Drop the rows that `outliers` counts. Rows with no value stay."""
    values = columns.numbers(df, column)
    lower, upper = bounds(values[~np.isnan(values)], rule, outlier_threshold(rule, threshold), population)
    return df[~((values < lower) | (values > upper))].copy()
