"""Which statistics a question asks for, and of which columns."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Gap, NoOperation, Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import adds_up, is_amount, is_number
from datamind.analysis.planning.drafting.patterns import ORDER, C, Match, N, Q, either
from datamind.analysis.planning.drafting.units import UNIT
from datamind.datasets.profile import Column

STATISTICS = {
    "iqr": r"inter ?quartile range|iqr",
    "quartiles": r"(?<!third )quartiles",
    "q1": r"(?:first|lower) quartile|q 1",
    "q3": r"(?:third|upper) quartile|q 3",
    "cv": r"coefficient of variation|cv",
    "sem": r"standard error(?: of mean)?(?! of (?:slope|coefficient|estimate))|sem",
    "std": r"standard deviations?|std(?: dev)?|stdev|stddev|sd|spread out",
    "variance": r"variances?|var",
    "skewness": r"skew(?:ness|ed)?",
    "kurtosis": r"kurt(?:osis)?",
    "median": r"medians?|middle",
    "mean": r"means?(?! that)|averages?|avg|typical(?:ly)?",
    "mode": r"mode",
    "range": r"ranges?",
    "max": r"max(?:imum)?|peak",
    "min": r"min(?:imum)?",
    "sum": r"sum(?:med|ming)?|total(?! number)|altogether|in all|combined|add up",
}
ANY_STATISTIC = either(*STATISTICS.values())
_UNCONVERTED_UNITS = {"degree", "ton", "litre", "liter", "th", "st", "nd", "rd"}


def take_statistics(draft: Draft) -> list[str]:
    """In the order of asking. A sentence that explains a mean as a sum over a count asks for neither."""
    draft.take(r"(?<=\n)(?=.*\b(?:mean|average)\b)(?=.*\bsum\b)(?=.*(?:divid|/)).*")
    draft.rewrite(r"range as .*|range (?:is|=) .*", lambda _: "range")
    found: list[str] = []

    def statistic(match: Match) -> str:
        if match["percentile"]:
            found.append(f"p{draft.number(match['percentile']):g}")
        else:
            found.extend(["q1", "median", "q3"] if match.lastgroup == "quartiles" else [str(match.lastgroup)])
        return "S"

    named = "|".join(f"(?P<{name}>{pattern})" for name, pattern in STATISTICS.items())
    draft.rewrite(
        rf"(?P<percentile>{N})(?: (?:th|st|nd|rd|%))?(?=(?: (?:,|and|{N}|th))* percentiles?)|{named}", statistic
    )
    draft.take("percentiles?")
    return list(dict.fromkeys(found))


def statistic_in_name(draft: Draft, column: Column) -> str | None:
    """Of a column named `average wait`, "What is the average wait?" asks for the mean."""
    texts = [draft.mention(each).text for each in re.findall(C, draft.original) if column in draft.candidates(each)]
    words = " ".join(words_of(" ".join(texts)))
    return next((name for name, pattern in STATISTICS.items() if re.search(rf"\b(?:{pattern})\b", words)), None)


def usual_statistic(amounts: list[Column]) -> str:
    """For a question that names none: sales are added up, and ages averaged."""
    return "count" if not amounts else "sum" if adds_up(amounts[0]) else "mean"


def require_measures(draft: Draft, operation: str) -> list[Column]:
    columns = draft.subjects(operation, is_amount) or draft.subjects(operation, is_number)
    if not columns:
        raise missing_measure(draft)
    return columns


def missing_measure(draft: Draft) -> Gap:
    """The question needs a number column, and names none: say which of its words should have been one."""
    words = unknown_words(draft)
    phrase = draft.find(rf"(?:S|highest|lowest|how much|how)(?: (?:of|number|amount))* ((?:[a-z]+ ){{0,2}}[a-z]+|{Q})")
    if phrase and phrase[1][0] == "Q":
        return Unlinked(draft.mention(phrase[1]).text, "number")
    near = [word for word in (phrase[1].split() if phrase else []) if word in words or word in lexicon.DIMENSIONS]
    if not draft.is_brief:
        return Uncovered("what it asks to measure")
    verbs = [word for word in words if word.endswith(("ed", "ing", "ly", "est"))]
    nouns = near or [word for word in words if word not in verbs or draft.said(rf"(?:{ORDER}|{ANY_STATISTIC}) {word}")]
    if nouns := [word for word in nouns if not draft.said(rf"(?:we|they|you|i) {word}")]:
        return Unlinked(nouns[0], "number")
    return NoOperation()


def unknown_words(draft: Draft) -> list[str]:
    """What is left that is neither everyday English nor a name for the rows."""
    words = re.findall(r"\b[^\W\dA-Z]{2,}\b", draft.text)
    return [word for word in words if not (lexicon.is_known(word) or draft.is_row_word(word) or _is_a_unit(word))]


def _is_a_unit(word: str) -> bool:
    return lexicon.singular(word) in _UNCONVERTED_UNITS or bool(re.fullmatch(UNIT, word))
