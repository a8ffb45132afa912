"""The centre, spread and shape of one numeric column."""

import numpy as np
import pandas as pd
from scipy import ndimage, signal

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts.distribution import histogram
from datamind.methods.columns import Floats
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.extremes import ordinary

_TITLES = {"std": "Standard deviation", "q1": "Lower quartile", "q3": "Upper quartile", "iqr": "Interquartile range"}


def summary(df: pd.DataFrame, column: str) -> Result:
    """Describe a numeric column. The standard deviation, skewness and excess kurtosis are pandas' sample estimates."""
    values = columns.numbers(df, column)
    values = values[~np.isnan(values)]
    low, q1, median, q3, high = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    mean, std = float(values.mean()), float(pd.Series(values).std())
    # pandas reports a skewness of zero for values on a very small scale.
    standard = pd.Series((values - mean) / std if low < high else [], dtype=float)
    skewness = float(np.asarray(standard.skew()))
    statistics = plain_facts(
        {
            "mean": mean,
            "median": median,
            "std": std,
            "min": low,
            "q1": q1,
            "q3": q3,
            "max": high,
            "count": len(values),
            "missing": len(df) - len(values),
            "sum": values.sum(),
            "range": high - low,
            "iqr": q3 - q1,
            "skewness": skewness,
            "kurtosis": standard.kurt(),
        }
    )
    digits = words.digits_to_tell_apart([q1, median, q3])

    def amount(value: float) -> str:
        return words.amount(value, column, digits)

    name = words.noun(column)
    peaks = _two_peaks(values)
    if low == high:
        headline = sentence = f"Every value of {name} is {amount(low)}"
    else:
        headline = f"The median {name} is {amount(median)}"
        middle = f"is {amount(q1)}" if q1 == q3 else f"lies between {amount(q1)} and {amount(q3)}"
        sentence = (
            f"{headline} and the mean is {amount(mean)}. "
            f"Values run from {amount(low)} to {amount(high)}, and the middle half {middle}"
        )
        if peaks:
            headline = f"The distribution of {name} has two peaks"
            sentence += f". The distribution has two peaks, near {amount(peaks[0])} and {amount(peaks[1])}"
        elif len(values) >= 20 and np.any((values > low) & (values < high)):
            sentence += f". The distribution is {_shape(skewness, len(values))}"
            if abs(skewness) >= 1:
                headline += f", with a long tail of {'high' if skewness > 0 else 'low'} values"

    caveats = Caveats()
    caveats.left_out(len(values), len(df))
    caveats.few_rows(len(values))
    usual = values[ordinary(values)]
    if q1 < q3 and abs(usual.mean() - mean) > (q3 - q1) / 2:
        extreme = len(values) - len(usual)
        caveats.add(
            "outlier_driven",
            f"Without {words.count(extreme, 'extreme value')}, the mean would be {amount(usual.mean())}.",
            extreme_values=extreme,
            mean_without_extremes=usual.mean(),
        )
    rows = [(_TITLES.get(key, key.capitalize()), value) for key, value in statistics.items()]
    outcome = Outcome(
        method="summary",
        headline=headline,
        sentence=f"{sentence}.",
        computed=f"Summary statistics of {words.label(column)}, leaving out missing and infinite values.",
        facts=statistics | plain_facts(dict(zip(("lower_peak", "upper_peak"), peaks, strict=False)) | caveats.facts),
        table=table(["Statistic", words.label(column)], rows, len(rows)),
        caveats=caveats.items,
    )
    if low == high:
        return Result(outcome)
    return Result(outcome, lambda figure: histogram(figure, column, values, np.array([q1, median, q3]), mean))


def _shape(skewness: float, count: int) -> str:
    side, tail = ("right", "high") if skewness > 0 else ("left", "low")
    if abs(skewness) >= 1:
        return f"strongly skewed to the {side}, with a long tail of {tail} values"
    if abs(skewness) >= max(0.3, 2 * (6 / count) ** 0.5):
        return f"{'moderately' if abs(skewness) >= 0.5 else 'slightly'} skewed to the {side}"
    return "roughly symmetric" if abs(skewness) < 0.3 else "not clearly skewed"


def _two_peaks(values: Floats) -> tuple[float, ...]:
    """The two peaks of the smoothed histogram, if there are just two and the valley is too deep for chance."""
    sample = values[:: max(1, len(values) // 100_000)]
    distinct = np.unique(sample)
    if len(sample) < 50 or len(distinct) < 15:
        return ()
    low, high = np.quantile(sample, [0.005, 0.995])
    if low == high:
        return ()
    heights, edges = np.histogram(sample, 200, (low, high))
    # Smoothing wider than the gaps between values keeps rounded data from looking like a comb.
    width = max(200 * max(0.04, 0.2 * len(sample) ** -0.25), np.median(np.diff(distinct)) / (edges[1] - edges[0]))
    smooth = ndimage.gaussian_filter1d(heights.astype(float), width, mode="constant") * width * 2 * np.pi**0.5
    found, shape = signal.find_peaks(np.pad(smooth, 1), prominence=0.15 * smooth.max())
    if len(found) != 2:
        return ()
    depth, top = shape["prominences"].min(), smooth[found - 1].min()
    if depth < 0.35 * top or depth < 2.5 * (2 * top - depth) ** 0.5:
        return ()
    return tuple(float(edges[peak - 1] + edges[peak]) / 2 for peak in found)
