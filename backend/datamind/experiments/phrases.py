"""The results in words, for the page and the terminal alike."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from datamind.experiments.metrics import METRICS, Metric
from datamind.experiments.paired import MIN_TABLES, Difference, Reading
from datamind.experiments.results import Comparison, Results
from datamind.methods.words import count, listing, number

# Below this many tables, even the expanded interval misses more often than it should.
FEW_TABLES = 10
# A judge that gives nearly everything one score has not told findings apart.
UNIFORM_SHARE = 0.9
CACHE_GAP_POINTS = 10
HEADING_CHARACTERS = 10

READINGS: dict[Reading, str] = {
    "better": "better",
    "worse": "worse",
    "higher": "higher",
    "lower": "lower",
    "unclear": "unclear",
    "identical": "always equal",
    "constant": "constant gap",
    "too_few": "too few",
    "undefined": "undefined",
}
NOTHING = "–"


def level(metric: Metric, value: float | None) -> str:
    return NOTHING if value is None else number(value) + "%" * metric.percent


def signed(value: float) -> str:
    return f"{'+' if value > 0 else '−' if value < 0 else ''}{number(abs(value), 2 if abs(value) < 1 else 3)}"


def change(difference: Difference) -> str:
    return NOTHING if difference.mean is None else signed(difference.mean) + " pts" * difference.metric.percent


def interval(difference: Difference) -> str:
    return " to ".join(map(signed, difference.interval)) if difference.interval else NOTHING


def reading(difference: Difference) -> str:
    if difference.reading == "undefined":
        return f"undefined: {difference.metric.undefined_when}"
    return READINGS[difference.reading]


def headings(comparison: Comparison) -> tuple[str, str, str]:
    """What heads the two conditions' columns, and a key where their names are too long for that."""
    reference, other = comparison.reference.name, comparison.other.name
    if max(len(reference), len(other)) <= HEADING_CHARACTERS:
        return reference, other, ""
    return "A", "B", f"A is {reference}, and B is {other}."


def conclusion(comparison: Comparison, primary: str) -> str:
    difference, other, reference = comparison.differences[primary], comparison.other.name, comparison.reference.name
    metric, tables = difference.metric, count(len(difference.pairs), "table")
    if not difference.pairs:
        return f"{metric.label}: no conclusion about {other}, since no finished pair of trials defines it."
    start = (
        f"{metric.label}: {level(metric, difference.other)} with {other} and "
        f"{level(metric, difference.reference)} with {reference}, over {tables}."
    )
    gap = f"The difference is {change(difference)}"
    match difference.reading:
        case "too_few":
            return f"{start} {gap}, but an interval needs {MIN_TABLES} tables or more, so no conclusion is drawn."
        case "identical":
            return f"{start} The two were equal in every table: no measurable difference."
        case "constant":
            return f"{start} {gap} in every table, which leaves no spread to draw an interval from."
        case "unclear":
            return f"{start} {gap} (95% interval {interval(difference)}): no measurable difference."
    return f"{start} {gap} (95% interval {interval(difference)}), so {other} did {difference.reading}."


def cautions(results: Results) -> list[str]:
    """What a reader must know before believing the figures."""
    design, found = results.design, []
    if not results.finished:
        found.append(
            f"This experiment is unfinished: {len(results.trials)} of {len(design.schedule())} trials ran, and "
            "findings may be unjudged. Run the same command to go on."
        )
    if MIN_TABLES <= len(design.tested) < FEW_TABLES:
        found.append(
            f"With {len(design.tested)} tables the intervals are rough, and only a large, steady difference can show."
        )
    if any(condition.strategy == "code" for condition in design.conditions):
        found.append("A model's own script is never marked supported, and one that runs can still be wrong.")
    return [*found, *_about_recall(results), *_about_time(results), *_about_the_judge(results)]


def _about_recall(results: Results) -> Iterator[str]:
    tried = {slot.table for slot in results.trials if slot.condition.recall}
    used = {slot.table for slot, values in results.values.items() if values["recalled"]}
    if tried and not used:
        yield "Nothing was recalled in any trial, so this says nothing about what recall can do."
    elif idle := sorted(tried - used):
        yield f"No question used recall in {listing(idle)}. Those pairs count, and pull the differences towards zero."


def _about_time(results: Results) -> Iterator[str]:
    cached = [(slot.turn, share) for slot, values in results.values.items() if (share := values["cached"]) is not None]
    first, later = [share for turn, share in cached if not turn], [share for turn, share in cached if turn]
    if first and later and fmean(later) - fmean(first) > CACHE_GAP_POINTS:
        yield (
            f"The model's cache served {fmean(first):.0f}% of the prompt tokens in a table's first trial, and "
            f"{fmean(later):.0f}% in its later ones. Times and cached prices depend on the order; token counts do not."
        )


def _about_the_judge(results: Results) -> Iterator[str]:
    scores = [each.scores for each in results.judgements.values() if each.scores]
    if unscored := len(results.judgements) - len(scores):
        yield f"The judge gave no usable score for {unscored} of {count(len(results.judgements), 'finding')}."
    if not scores:
        return
    if any(condition.model == results.design.judge for condition in results.design.conditions):
        yield "The judge is also a model under test, and may favour its own wording."
    for metric in (each for each in METRICS.values() if each.model_labelled):
        ((score, times),) = Counter(getattr(each, metric.name) for each in scores).most_common(1)
        if times >= UNIFORM_SHARE * len(scores):
            yield f"The judge gave {times} of {len(scores)} findings a {score} for {metric.name}, so it says little."
