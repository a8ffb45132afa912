"""What a model predicted, against what was true."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import style, words
from datamind.methods.charts import frame
from datamind.methods.charts.shares import shares
from datamind.methods.columns import Floats, Groups

_MAX_POINTS = 3000


def against_actual(figure: Figure, target: str, actual: Floats, predicted: Floats) -> None:
    picked = np.random.default_rng(0).permutation(len(actual))[:_MAX_POINTS]
    title = f"Actual against predicted {words.noun(target)}{frame.part(len(picked), len(actual), 'sample of')}"
    axes = frame.start(figure, "scatter", title, f"Predicted {words.label(target)}", f"Actual {words.label(target)}")
    size = 5 if len(picked) < 1000 else 3
    axes.plot(
        predicted[picked], actual[picked], "o", color=style.ACCENT, markersize=size, markeredgewidth=0, alpha=0.55
    )
    ends = [predicted[picked].min(), predicted[picked].max()]
    axes.plot(ends, ends, color=style.INK, linewidth=1.6, label="Perfect prediction")
    frame.key(axes)
    frame.scale(axes.xaxis, column=target)
    frame.scale(axes.yaxis, column=target)


def by_class(figure: Figure, target: str, classes: list[str], actual: Floats, predicted: Floats) -> None:
    """The confusion matrix, as the share of each true class that got each prediction."""
    k, levels, name = len(classes), pd.Index(classes), words.noun(target)
    first = Groups(f"actual {name}", actual.astype(np.intp), levels)
    second = Groups(f"predicted {name}", predicted.astype(np.intp), levels)
    shares(figure, first, second, np.bincount(first.codes * k + second.codes, minlength=k * k).reshape(k, k))
