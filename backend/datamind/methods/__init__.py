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
    "duplicates",
    "missing_values",
    "outliers",
    "show",
    "summary",
    "trend",
]

if TYPE_CHECKING:
    from datamind.methods.library.aggregate import aggregate
    from datamind.methods.library.association import association
    from datamind.methods.library.compare_groups import compare_groups
    from datamind.methods.library.correlation import correlation
    from datamind.methods.library.counts import counts
    from datamind.methods.library.duplicates import duplicates
    from datamind.methods.library.missing_values import missing_values
    from datamind.methods.library.outliers import outliers
    from datamind.methods.library.summary import summary
    from datamind.methods.library.trend import trend
    from datamind.methods.result import Result, show
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"datamind.methods has no {name!r}. It has: {', '.join(__all__)}.")
        module = "result" if name in ("Result", "show") else f"library.{name}"
        return getattr(import_module(f"{__name__}.{module}"), name)
