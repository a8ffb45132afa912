"""Tested analyses for scripts: `methods.show(methods.summary(df, "price"))`.

The names load on first use, so that `outcome` and `words` can be imported without pandas, SciPy or matplotlib.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Result",
    "aggregate",
    "association",
    "compare_groups",
    "correlation",
    "counts",
    "curve",
    "describe",
    "difference",
    "drivers",
    "duplicates",
    "lookup",
    "missing_values",
    "normality",
    "outliers",
    "ratio",
    "regression",
    "seasonality",
    "segments",
    "sentinels",
    "share",
    "show",
    "spellings",
    "spike",
    "stored_as_text",
    "stray_spaces",
    "summary",
    "trend",
    "without_outliers",
]

if TYPE_CHECKING:
    from datamind.methods.library.aggregate import aggregate
    from datamind.methods.library.association import association
    from datamind.methods.library.compare_groups import compare_groups
    from datamind.methods.library.correlation import correlation
    from datamind.methods.library.counts import counts
    from datamind.methods.library.curve import curve
    from datamind.methods.library.describe import describe
    from datamind.methods.library.difference import difference
    from datamind.methods.library.drivers import drivers
    from datamind.methods.library.duplicates import duplicates
    from datamind.methods.library.lookup import lookup
    from datamind.methods.library.missing_values import missing_values
    from datamind.methods.library.normality import normality
    from datamind.methods.library.outliers import outliers
    from datamind.methods.library.ratio import ratio
    from datamind.methods.library.regression import regression
    from datamind.methods.library.seasonality import seasonality
    from datamind.methods.library.segments import segments
    from datamind.methods.library.sentinels import sentinels
    from datamind.methods.library.share import share
    from datamind.methods.library.spellings import spellings
    from datamind.methods.library.spike import spike
    from datamind.methods.library.stored_as_text import stored_as_text
    from datamind.methods.library.stray_spaces import stray_spaces
    from datamind.methods.library.summary import summary
    from datamind.methods.library.trend import trend
    from datamind.methods.library.without_outliers import without_outliers
    from datamind.methods.result import Result, show
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"datamind.methods has no {name!r}. It has: {', '.join(__all__)}.")
        module = "result" if name in ("Result", "show") else f"library.{name}"
        return getattr(import_module(f"{__name__}.{module}"), name)
