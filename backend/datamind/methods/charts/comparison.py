"""The means or rates of groups, with their intervals."""

import numpy as np
from matplotlib.figure import Figure

from datamind.methods import style, words
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import Floats, Groups, Ints
from datamind.methods.measure import Measure
from datamind.methods.stats.differences import Comparison
from datamind.methods.stats.evidence import CONFIDENCE_PERCENT


def comparison(
    figure: Figure, what: Measure, groups: Groups, ranked: Ints, result: Comparison, members: list[Floats]
) -> None:
    shown, title = np.arange(len(ranked)), f"{what.name} by {words.noun(groups.column)}"
    if len(ranked) > ranking.MAX_BARS:
        each = ranking.MAX_BARS // 2
        shown = np.concatenate([shown[:each], shown[-each:]])
        title += frame.part(each, len(ranked), "highest and lowest")
    elif not isinstance(groups.value(ranked[0]), str):
        shown = np.argsort(ranked)
    x_label = f"{what.name if what.is_rate else what.title}, with {CONFIDENCE_PERCENT}% confidence interval"
    x_label = words.label(what.column) if members else x_label
    axes = frame.start(figure, "bar" if what.is_rate else "dot plot", title, x_label, words.label(groups.column))
    names = [groups.text(code) for code in ranked[shown]]
    digits = words.digits_to_tell_apart(result.estimate[[0, -1]])
    notes = [what.level(level, digits) for level in result.estimate[shown]]
    estimates = result.estimate[shown], result.low[shown], result.high[shown]
    if what.is_rate:
        ranking.rates(axes, names, *estimates, notes)
    else:
        ranking.means(axes, names, *estimates, notes, members and [members[index] for index in shown])
    if len(shown) < len(ranked):
        axes.axhline(len(shown) / 2 - 0.5, color=style.GREY, linestyle=":")
