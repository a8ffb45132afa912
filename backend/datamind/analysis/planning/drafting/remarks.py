"""Set aside what a question says around its task: how to round, what not to do, and how to judge a result."""

import re
from dataclasses import dataclass
from typing import Literal

from datamind.analysis.planning.drafting.draft import C, Draft, Match, N, V
from datamind.analysis.planning.drafting.gaps import Uncovered

OUTLIERS = r"outliers?|outlying|extreme values?|anomal\w+|fences?"
_RESULT = r"p value|p|r|\| r \||skew\w*|kurtosis|correlations?|coefficient|statistic"


@dataclass(frozen=True)
class Choices:
    """The settings that a question gives for its methods."""

    alpha: float | None
    outlier_rule: Literal["iqr", "zscore"]
    outlier_threshold: float
    test_size: float | None
    seed: int | None


def take_remarks(draft: Draft) -> Choices:
    draft.take(
        rf"(?:(?:up )?to |with |at |in )?(?:[<>]?= )?(?:{N}|first|second|third|fourth) (?:decimals?|d p|dp)\b(?: \w+)?"
    )
    draft.take(rf"(?:to )?nearest (?:{N}|\w+)|round(?:ed|ing)?(?: off)?")
    _take_prohibitions(draft)
    _take_idle_figures(draft)
    alpha = _take_alpha(draft)
    test_size, seed = _take_split(draft)
    rule, threshold = _take_outlier_rule(draft)
    _take_rules_for_judging(draft)
    return Choices(alpha, rule, threshold, test_size, seed)


def _take_prohibitions(draft: Draft) -> None:
    draft.rewrite(
        rf"(?:do|should|must) not (?:include|count|consider|use)(?=.*(?:{V}|without {C}|{C} [<>=]))",
        lambda _: "exclude",
    )

    def idle(match: Match) -> str | None:
        """A plan does nothing unasked, so most prohibitions hold already. One with a label or a figure may not."""
        return None if any(draft.mention(each).firm for each in re.findall(rf"{V}|{N}", match[0])) else ""

    draft.rewrite(r"(?:^|(?<=[,;] )|(?<=and )|(?<=but ))(?:do not|never|avoid|no need|there is no need)\b.*", idle)
    draft.rewrite(r"(?:should|must|shall) not be \w+ed\b.*|, not (?!(?:missing|null)).*", idle)
    draft.rewrite(r"(?:without|with no) (?:any )?(?:\w+ing|filter\w*|modif\w+|transform\w+)\b.*", idle)
    draft.rewrite(r"^note that\b.*", idle)


def _take_idle_figures(draft: Draft) -> None:
    """The size of the table, and the range that an answer will have anyway."""
    draft.rewrite(rf"all ({N})", lambda match: "all" if draft.number(match[1]) == draft.profile.row_count else None)
    kinds = "(?<=fraction )|(?<=number )|(?<=proportion )|(?<=float )|(?<=percentage )"
    draft.take(rf"(?:{kinds})(?:between|from) {N} (?:and|to) {N}")  # as a fraction between 0 and 1
    draft.take(rf"(?:(?<=hour )|(?<=month )|(?<=day ))\( (?:in )?{N} (?:to {N}|hour format) \)|linear interpolation")


def _take_alpha(draft: Draft) -> float | None:
    level = r"significance level|level of significance|alpha(?: level| value)?|α|significance threshold"
    given = draft.take(rf"(?:{level})(?: \( (?:alpha|α) \))?(?: [a-z=(]+){{0,3}} ({N})( %)?(?: \( {N} % \))?")
    given += draft.take(rf"({N})( %)? (?:{level}|level|significance)")
    given += re.finditer(rf"\bp(?: value)?(?: [a-z]+){{0,8}} [<>]=? ({N})( %)?", draft.text)
    levels = [draft.number(match[1]) / (100 if match[2] else 1) for match in given]
    if draft.find("confidence intervals?"):
        raise Uncovered("a confidence interval on its own")
    levels += [round(1 - draft.number(match[1]) / 100, 6) for match in draft.take(rf"({N}) % confidence level")]
    return next((level for level in levels if 0 < level < 0.5), None)


def _take_split(draft: Draft) -> tuple[float | None, int | None]:
    seeds = draft.take(rf"(?:random state|random seed|seed)(?: [a-z=(]+){{0,5}} ({N})")
    shares = [draft.number(match[1]) for match in draft.take(rf"test size(?: [a-z=]+){{0,3}} ({N})(?: %)?")]

    def split(match: Match) -> str:
        def pair(found: Match) -> str:
            first, second = (abs(draft.number(each)) for each in found.groups())
            if first + second not in (1, 10, 100):
                return found[0]
            shares.append(min(first, second) / (first + second))
            return ""

        def percentage(found: Match) -> str:
            shares.append(min(draft.number(found[1]), 100 - draft.number(found[1])) / 100)
            return ""

        line = re.sub(rf"({N})(?: %)? (?:[:/]|to) ({N})(?: %)?", pair, match[0])
        return " ".join(re.sub(r"\bratio\b", "", re.sub(rf"({N}) (?:%|percent)", percentage, line)).split())

    draft.rewrite(
        r"^.*\b(?:split\w*|train(?:ing)? (?:set|data)|test(?:ing)? (?:set|data)|held out|hold out)\b.*", split
    )
    sizes = {round(share if share < 1 else share / 100, 6) for share in shares}
    if len(sizes) > 1:
        raise Uncovered("more than one split of the rows")
    return next(iter(sizes), None), int(draft.number(seeds[0][1])) if seeds else None


def _take_outlier_rule(draft: Draft) -> tuple[Literal["iqr", "zscore"], float]:
    by_score = draft.said(rf"z scores?|zscores?|{N} (?:times )?standard deviations?|sigma")
    if not draft.said(OUTLIERS):
        return "iqr", 1.5
    if by_score and draft.said("iqr|interquartile"):
        raise Uncovered("two rules for outliers")
    figures: list[float] = []

    def definition(match: Match) -> str:
        """Keep the columns and the verbs of a definition, and take its figures and statistics."""

        def figure(each: Match) -> str:
            if each["column"] or not 0 < abs(value := draft.number(each["number"])) <= 10:
                return each[0]
            figures.append(abs(value))
            return ""

        line = re.sub(rf"{N} (?:th|st|rd) (?:and {N} th )?percentiles?|q [13]|(?:first|third) quartile", "", match[0])
        line = re.sub(rf"(?P<column>{C} [<>]=? )?(?P<number>{N})(?: times)?(?: standard deviations?)?", figure, line)
        if "iqr" in line or "interquartile" in line:
            line = re.sub(r"\bdifference between|quartiles?|interquartile range|\biqr\b", "", line)
        return " ".join(re.sub(r"(?:from|of|[<>]|around) mean\b", "", line).split())

    rule_words = rf"z scores?|zscores?|iqr|interquartile|threshold|{N} (?:times )?standard deviations?|q [13]|sigma"
    draft.rewrite(rf"^.*\b(?:{rule_words})\b.*", definition)
    if len(set(figures)) > 1:
        raise Uncovered("more than one threshold for outliers")
    return "zscore" if by_score else "iqr", figures[0] if figures else 3 if by_score else 1.5


def _take_rules_for_judging(draft: Draft) -> None:
    """Such as "call it strong if r is above 0.7". `labels` reads them from the question itself."""

    def rule(match: Match) -> str | None:
        line, limit = match[0], 3 if re.search("skew|kurtosis", match[0]) else 1
        figures = re.findall(rf"({C} [<>]?= |{C} [<>] )?({N})", line)
        if not any(not column and abs(draft.number(each)) <= limit for column, each in figures):
            return None
        if match.start() and re.match(r"(?:if|consider|assume|when|otherwise|report|for)\b", line):
            return " ".join(re.findall(V, line))
        return " ".join(re.sub(N, lambda each: "" if abs(draft.number(each[0])) <= limit else each[0], line).split())

    draft.rewrite(rf"^(?=.*(?<!\w)(?:{_RESULT})(?!\w)).*(?:[<>]|between|close to|around|about|near|ranges?).*", rule)
    draft.take(
        r"(?<=\n)if (?:(?:absolute value of )?(?:r|p)|coefficient|correlation|it is|they are|there is (?:no )?tie)\b.*"
    )
    draft.take(r"(?<=\n).*\b(?:null|alternative) hypothesis (?:is|states|for|that)\b[^CVN\n]*$")
