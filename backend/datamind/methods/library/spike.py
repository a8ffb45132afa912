"""The period that stands out from those around it, and the group in which it does."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import words
from datamind.methods.charts import frame
from datamind.methods.charts.series import marked_series
from datamind.methods.outcome import Outcome
from datamind.methods.over_time import follow
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.evidence import ALPHA
from datamind.methods.stats.peaks import MIN_PERIODS, find_peak, peak_timeline
from datamind.methods.stats.period_levels import levels


def spike(df: pd.DataFrame, time: str, value: str | None = None, by: str | None = None) -> Result:
    """Find the clearest spike or dip in `value` or, without it, in the number of rows. With `by`, in any one group.

    It is a run of one to nine periods that stands apart from those on both sides, so a step, a trend and the first or
    last two periods never count. Where periods hold three rows or more, ranks are tested, so one far value is no spike.
    """
    followed = follow(df, time, value, by)
    groups = followed.groups
    codes = groups.codes if groups else None
    line = peak_timeline(followed.times, followed.counting, codes)
    peak, period = find_peak(line, followed.values, codes), line.period.name
    if peak is None:
        raise ValueError(
            f"Column {time!r} gives no series of {MIN_PERIODS} or more {period}s that goes both up and down. "
            "Look at the trend instead."
        )
    data, p, subject = peak.data, peak.evidence.p_value, followed.subject(period)
    first, last = data.used[peak.window][[0, -1]]
    when, rises = line.when(first, last), peak.level > peak.usual
    whose = f" for {groups.phrase(peak.group)}" if groups else ""
    digits = words.digits_to_tell_apart([peak.level, peak.usual])
    level, usual = followed.level(peak.level, digits), followed.level(peak.usual, digits)
    contrast = f"{level} {when}, against {usual} in the {period}s before and after"
    facts: dict[str, object] = {
        "stands_out": p < ALPHA,
        "kind": "spike" if rises else "dip",
        "group": groups.value(peak.group) if groups else None,
        "first_period": line.name(first),
        "last_period": line.name(last),
        "value": peak.level,
        "usual_value": peak.usual,
        "p_value": p,
        "period": period,
        "rows": data.sizes[peak.window].sum(),
        "rate_of": followed.what and followed.what.event,
    }
    denial = f"No {period} stands out in {subject}"
    if p < ALPHA:
        headline = words.capital(f"{subject}{whose} {'spiked' if rises else 'dipped'} {when}")
        sentence = f"{words.capital(subject)}{whose} was {contrast} ({words.p_value(p)})."
        if groups:
            rest = levels(line, followed.values, groups.codes != peak.group)
            during, around = (np.isin(rest.used, data.used[part]) for part in (peak.window, peak.flanks))
            if during.any() and around.any():
                then, before = (np.average(rest.values[part], weights=rest.weights[part]) for part in (during, around))
                sentence += f" For all other rows it was {followed.level(then)} against {followed.level(before)}."
                facts |= {"others_value": then, "others_usual_value": before}
    else:
        subject = subject.removesuffix(f" per {period}")
        headline = denial
        sentence = (
            f"No {period} stands out by more than chance in {subject} ({words.p_value(p)}). "
            f"The furthest out was{f',{whose},' if whose else ''} {contrast}."
        )

    def draw(figure: Figure) -> None:
        title = f"{followed.title(period)}{whose}"
        axes = frame.start(figure, "line", title, words.label(time), followed.axis(period))
        name = "Furthest out (within chance)" if p >= ALPHA else "Spike" if rises else "Dip"
        marked_series(axes, data, peak.window, name, peak.usual)

    caveats = followed.caveats()
    nearby = range(peak.flanks[0], peak.flanks[-1] + 1)
    rows = ((line.name(data.used[at]), data.values[at]) for at in nearby)
    outcome = Outcome(
        method="spike",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=(
            f"{words.capital(subject)} by {words.label(time)}{f', for each {words.noun(by)}' if by else ''}. Each run "
            f"of {period}s is set against those before and after it, and the p-value allows for that search."
        ),
        facts=plain_facts(facts | caveats.facts),
        table=table([period, followed.axis(period)], rows, len(nearby)),
        evidence=peak.evidence,
        caveats=caveats.items,
    )
    return Result(outcome, draw)
