"""Set aside what a question says around its task: how to round, what not to do, and how to judge a result."""

import re

from datamind.analysis.linking.mentions import NumberMention
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.patterns import SIGN, C, Match, N, V, before, either, tidy

_RESULT = r"p value|p|r|\| r \||skew\w*|kurtosis|correlations?|coefficient|statistic"
_PROHIBITIONS = (
    r"(?:^|(?<=[,;] )|(?<=and )|(?<=but ))(?:do not|never|avoid|no need|there is no need)\b.*",
    r"(?:should|must|shall) not be \w+ed\b.*",  # should not be rounded
    r", not (?!(?:missing|null)).*",  # the sample variance, not the population's
    r"(?:without|with no) (?:any )?(?:\w+ing|filter\w*|modif\w+|transform\w+)\b.*",  # without rounding first
    r"^note that\b.*",
)


def take_remarks(draft: Draft) -> None:
    places = rf"(?:{N}|first|second|third|fourth) (?:decimals?|d p|dp)\b(?: \w+)?"
    draft.take(rf"(?:(?:up )?to |with |at |in )?(?:[<>]?= )?{places}")  # to 2 decimal places
    draft.take(rf"(?:to )?nearest (?:{N}|\w+)|round(?:ed|ing)?(?: off)?")
    draft.apply(rf"(?P<sign>{SIGN}) minus (?P<number>{N})", _below_zero)

    leaves_out = rf"(?:do|should|must) not (?:include|count|consider|use)(?=.*(?:{V}|without {C}|{C} [<>=]))"
    draft.rewrite(leaves_out, lambda _: "exclude")
    for pattern in _PROHIBITIONS:
        draft.apply(pattern, _prohibition)
    _take_idle_figures(draft)


def _below_zero(draft: Draft, match: Match) -> str:
    """The "minus" of "below minus 5" subtracts nothing."""
    symbol = match["number"]
    draft.links.mentions[int(symbol[1:])] = NumberMention(f"-{draft.spelling(symbol)}", -draft.number(symbol), True)
    return f"{match['sign']} {symbol}"


def _prohibition(draft: Draft, match: Match) -> str | None:
    """A plan does nothing unasked, so most prohibitions hold already. One with a label or a figure may not."""
    if match[0].startswith(("should", "must", "shall")) and re.search(V, before(match)):
        return None  # Gentoos should not be counted.
    # In a brief question, "but do not stream" and "without streaming" describe the rows.
    symbols = either(V, N, C) if draft.is_brief else either(V, N)
    if any(draft.mention(each).firm for each in re.findall(symbols, match[0])):
        return None
    return None if draft.is_brief and re.match(r"do not|never", match[0]) and before(match) else ""


def _take_idle_figures(draft: Draft) -> None:
    """The size of the table, and the range that an answer will have anyway."""
    draft.rewrite(rf"all ({N})", lambda match: "all" if draft.number(match[1]) == draft.profile.row_count else None)
    kinds = "(?<=fraction )|(?<=number )|(?<=proportion )|(?<=float )|(?<=percentage )"
    draft.take(rf"(?:{kinds})(?:between|from) {N} (?:and|to) {N}")  # as a fraction between 0 and 1
    draft.take(rf"(?:(?<=hour )|(?<=month )|(?<=day ))\( (?:in )?{N} (?:to {N}|hour format) \)")  # the hour (0 to 23)
    draft.take("linear interpolation")  # It is how quantiles are computed anyway.


def take_rules_for_judging(draft: Draft) -> None:
    """Such as "call it strong if r is above 0.7". `labels` reads them from the question itself."""
    bounded = r"[<>]|between|close to|around|about|near|ranges?"
    draft.apply(rf"^(?=.*(?<!\w)(?:{_RESULT})(?!\w)).*(?:{bounded}).*", _rule_for_judging)
    results = r"(?:absolute value of )?(?:r|p)|coefficient|correlation|it is|they are|there is (?:no )?tie"
    draft.take(rf"(?<=\n)if (?:{results})\b.*")
    draft.take(r"(?<=\n).*\b(?:null|alternative) hypothesis (?:is|states|for|that)\b[^CVN\n]*$")


def _rule_for_judging(draft: Draft, match: Match) -> str | None:
    line, limit = match[0], 3 if re.search("skew|kurtosis", match[0]) else 1

    def is_a_threshold(symbol: str) -> bool:
        return abs(draft.number(symbol)) <= limit

    if not any(
        is_a_threshold(each) for column, each in re.findall(rf"({C} (?:[<>]?=|[<>]) )?({N})", line) if not column
    ):
        return None
    if match.start() and re.match(r"(?:if|consider|assume|when|otherwise|report|for)\b", line):
        return " ".join(re.findall(V, line))
    return tidy(re.sub(N, lambda each: "" if is_a_threshold(each[0]) else each[0], line))
