"""The settings that a question gives for its methods: a significance level, a split, a rule for outliers."""

import re
from dataclasses import dataclass
from typing import Literal

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import OUTLIERS, C, Match, N, is_denied, tidy

OutlierRule = Literal["iqr", "zscore"]

_THRESHOLDS: dict[OutlierRule, float] = {"iqr": 1.5, "zscore": 3}
_MAX_THRESHOLD = 10
_LEVEL = r"significance level|level of significance|alpha(?: level| value)?|α|significance threshold"
_Z_SCORE = rf"z scores?|zscores?|z(?= [|<>])|{N} (?:times )?(?:sample |population )?standard deviations?|sigma"
_THRESHOLD = rf"(?:(?P<column>{C} [<>]=? )|[<>]=? )?(?P<number>{N})(?: times)?(?: standard deviations?)?"
_SPLIT = r"split\w*|train(?:ing)? (?:set|data)|test(?:ing)? (?:set|data)|h[eo]ld(?:ing|s)? out|holdout"


@dataclass(frozen=True)
class Choices:
    alpha: float | None
    test_size: float | None
    seed: int | None
    stratify: bool
    standardize: bool
    outlier_rule: OutlierRule
    outlier_threshold: float


def take_choices(draft: Draft) -> Choices:
    alpha = _take_alpha(draft)
    draft.take(rf"max iter = {draft.figure(1000)}")  # As the method has it.
    seeds = draft.take(rf"(?:random state|random seed|seed)(?: [a-z=(]+){{0,5}} ({N})")
    seed = int(draft.number(seeds[0][1])) if seeds else None
    return Choices(alpha, _take_test_size(draft), seed, *_take_model_settings(draft), *_take_outlier_rule(draft))


def _take_model_settings(draft: Draft) -> tuple[bool, bool]:
    """Whether the split keeps the classes' shares, and whether the features are standardised."""
    if not draft.said("regression|linear function"):
        return False, False
    stratified = draft.take(r"stratif\w+(?: (?:on|by|=)(?: target| label| y| class))?(?! (?:on|by|=))")
    features = r"(?:(?:all|input) )*(?:features|predictors|inputs)"
    scaling = rf"(?:standardi[sz]e|scale(?=.* standard scaler))(?: {features}|(?= (?:on|using|with) train))"
    scaled = draft.take(rf"{scaling}[^CNV\n,;]*?(?=$| [,;]| and )")
    return any(not is_denied(each) for each in stratified), any(not is_denied(each) for each in scaled)


def _take_alpha(draft: Draft) -> float | None:
    if draft.find("confidence intervals?"):
        raise Uncovered("a confidence interval on its own")
    given = [
        # A significance level (alpha) of 0.05 (5%)
        *draft.take(rf"(?:{_LEVEL})(?: \( (?:alpha|α) \))?(?: [a-z=(]+){{0,3}} ({N})( %)?(?: \( {N} % \))?"),
        *draft.take(rf"({N})( %)? (?:{_LEVEL}|level|significance)"),  # at the 5% level
        *draft.take(
            rf"(?:(?<=test at )|(?<=significant at )|(?<=significance at ))({N})( %)?"
        ),  # a two-sided test at 0.05
        *re.finditer(rf"\bp(?: value)?(?: [a-z]+){{0,8}} [<>]=? ({N})( %)?", draft.text),  # if p is below 0.05
    ]
    levels = [draft.number(match[1]) / (100 if match[2] else 1) for match in given]
    levels += [round(1 - draft.number(match[1]) / 100, 6) for match in draft.take(rf"({N}) % confidence level")]
    return next((level for level in levels if 0 < level < 0.5), None)


def _take_test_size(draft: Draft) -> float | None:
    """Of the two parts of a split, the smaller is the one for testing."""
    shares = [draft.number(match[1]) for match in draft.take(rf"test size(?: [a-z=]+){{0,3}} ({N})(?: %)?")]

    def pair(match: Match) -> str:
        first, second = (abs(draft.number(each)) for each in match.groups())
        if first + second not in (1, 10, 100):
            return match[0]
        shares.append(min(first, second) / (first + second))
        return ""

    def percentage(match: Match) -> str:
        shares.append(min(draft.number(match[1]), 100 - draft.number(match[1])) / 100)
        return ""

    def split(sentence: Match) -> str:
        line = re.sub(rf"({N})(?: %)? (?:[:/]|to) ({N})(?: %)?", pair, sentence[0])  # 80/20
        return tidy(re.sub(r"\bratio\b", "", re.sub(rf"({N}) (?:%|percent)", percentage, line)))

    draft.rewrite(rf"^.*\b(?:{_SPLIT})\b.*", split)
    sizes = {round(share if share < 1 else share / 100, 6) for share in shares}
    if len(sizes) > 1:
        raise Uncovered("more than one split of the rows")
    return next(iter(sizes), None)


def _take_outlier_rule(draft: Draft) -> tuple[OutlierRule, float]:
    if not draft.said(OUTLIERS):
        return "iqr", _THRESHOLDS["iqr"]
    rule: OutlierRule = "zscore" if draft.said(_Z_SCORE) else "iqr"
    if rule == "zscore" and draft.said("iqr|interquartile"):
        raise Uncovered("two rules for outliers")
    if rule == "zscore":  # The one that the z-score divides by is not asked for as a figure.
        draft.take(r"(?:using|use|with|based on) (?:standard deviation|std(?: dev)?|stdev|sd)(?! of C)")
    thresholds: set[float] = set()
    draft.take(rf"(?:instead of|rather than)(?: usual)? {draft.figure(_THRESHOLDS[rule])}")

    def threshold(match: Match) -> str:
        if match["column"] or not 0 < (size := abs(draft.number(match["number"]))) <= _MAX_THRESHOLD:
            return match[0]
        thresholds.add(size)
        return ""

    def definition(sentence: Match) -> str:
        """Keep the columns and the verbs of a definition, and take its figures and statistics."""
        quartiles = rf"{N} (?:th|st|rd) (?:and {N} th )?percentiles?|q [13]|(?:first|third) quartile"
        line = re.sub(quartiles, "", sentence[0])
        line = re.sub(_THRESHOLD, threshold, line)
        if "iqr" in line or "interquartile" in line:
            line = re.sub(r"\bdifference between|quartiles?|interquartile range|\biqr\b", "", line)
        return tidy(re.sub(r"(?:from|of|[<>]|around) mean\b", "", line))

    draft.rewrite(rf"^.*\b(?:{_Z_SCORE}|iqr|interquartile|threshold|multiplier|q [13])\b.*", definition)
    if len(thresholds) > 1:
        raise Uncovered("more than one threshold for outliers")
    return rule, next(iter(thresholds), _THRESHOLDS[rule])
