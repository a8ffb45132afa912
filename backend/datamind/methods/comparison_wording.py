"""The headline and the sentence of a comparison of groups."""

from datamind.methods import ties, words
from datamind.methods.columns import Floats, Groups, Ints
from datamind.methods.measure import Measure
from datamind.methods.outcome import Evidence
from datamind.methods.stats.differences import Comparison
from datamind.methods.stats.evidence import CONFIDENCE_PERCENT

_SIZES = {"negligible": "very small", "small": "small", "medium": "moderate", "large": "large"}


def denial(name: str, groups: Groups) -> str:
    return f"No clear difference in {name} by {words.noun(groups.column)}"


def of_means(
    what: Measure, groups: Groups, top: Ints, bottom: Ints, result: Comparison, significant: bool, low_apart: bool
) -> tuple[str, str]:
    """With `low_apart`, the lowest group is the news, and the highest only one of several that are alike."""
    digits = words.digits_to_tell_apart(result.estimate[[0, -1]])
    found, statistics, by = result.evidence, result.statistics, words.noun(groups.column)
    high, low = what.level(result.estimate[0], digits), what.level(result.estimate[-1], digits)
    first, last, p = ties.phrase(groups, top), ties.phrase(groups, bottom), words.p_value(found.p_value)
    two = len(result.estimate) == 2
    if not significant or top[0] == bottom[0]:
        span = (
            f"is {high} for {first} and {low} for {last}"
            if two
            else f"runs from {low} for {last} to {high} for {first}"
        )
        span = f"is {high} in every group" if top[0] == bottom[0] else span
        return (
            denial(what.name, groups),
            f"There is no evidence that the {what.name} differs by {by} ({p}). It {span}.",
        )

    size = _SIZES[found.magnitude]
    if two:
        headline = f"The {what.name} is {'slightly ' * (size == 'very small')}higher for {first} than for {last}"
        interval = ""
        if "difference_low" in statistics:
            ends = words.number(statistics["difference_low"]), words.number(statistics["difference_high"])
            interval = f"{CONFIDENCE_PERCENT}% CI {ends[0]} to {ends[1]}, "
        gap = f"a gap of {what.gap(result.estimate[0] - result.estimate[1])} ({interval}{p})"
        sentence = f"The {what.name} is {high} for {first} and {low} for {last}, {gap}."
        if "cohens_d" in statistics:
            sentence += f" That is a {size} difference (Cohen's d = {words.coefficient(statistics['cohens_d'])})."
        return headline, sentence

    headline = words.capital(f"{first} {'has' if len(top) == 1 else 'tie for'} the highest {what.name}")
    sentence = f"The {what.name} is highest for {first} ({high}) and lowest for {last} ({low}). "
    if low_apart:
        headline = words.capital(f"{last} has the lowest {what.name}")
        sentence = f"The {what.name} is lowest for {last} ({low}) and highest for {first} ({high}). "
    if size == "very small":
        headline = f"The {what.name} differs only slightly by {by}"
    if what.is_rate:
        return headline, sentence + f"The differences by {by} are larger than chance would explain ({p})."
    explained = words.percent(statistics["explained_percent"])
    return headline, sentence + f"Differences by {by} account for {explained} of the variation ({p})."


def of_ranks(
    column: str, groups: Groups, ends: Ints, medians: Floats, found: Evidence, significant: bool, directed: bool
) -> tuple[str, str]:
    """`ends` holds the groups with the highest and the lowest mean rank. Only a `directed` test says which leads."""
    name, by, digits = words.noun(column), words.noun(groups.column), words.digits_to_tell_apart(medians)
    (first, last), (high, low) = map(groups.phrase, ends), (words.amount(each, column, digits) for each in medians)
    detail = f"{found.test}, {found.effect_name} = {words.coefficient(found.effect)}, {words.p_value(found.p_value)}"
    levels = f"The median is {high} for {first} and {low} for {last}."
    if not significant:
        return (
            denial(name, groups),
            f"There is no evidence that the distribution of {name} differs by {by} ({detail}). {levels}",
        )
    headline = f"The distribution of {name} differs between {first} and {last}"
    if directed:
        headline = words.capital(f"{name} tends to be higher for {first} than for {last}")
    return headline, f"The distribution of {name} differs by {by} ({detail}). {levels}"
