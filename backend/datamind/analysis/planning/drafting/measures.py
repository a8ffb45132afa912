"""Which statistics a question asks for, and of which columns."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.draft import C, Draft, Match, N, Q, is_amount, is_number
from datamind.analysis.planning.drafting.gaps import NoOperation, Uncovered, Unlinked
from datamind.datasets.profile import Column

STATISTICS = {
    "iqr": r"inter ?quartile range|iqr",
    "quartiles": r"(?<!third )quartiles",
    "q1": r"(?:first|lower) quartile|q 1",
    "q3": r"(?:third|upper) quartile|q 3",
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
    "sum": r"sum(?:med)?|total(?! number)|altogether|in all|combined|add up",
}
ANY_STATISTIC = "|".join(STATISTICS.values())
_ADDS_UP = frozenset(
    words_of("""sales revenue total amount quantity qty units count number num population pop precipitation rainfall
    profit spend orders visits trips calls cases deaths goals points votes volume tax gross hours minutes""")
)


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
    """ "What is the average wait?" of a column named `average wait` asks for its mean."""
    texts = [draft.mention(each).text for each in re.findall(C, draft.original) if column in draft.candidates(each)]
    words = " ".join(words_of(" ".join(texts)))
    return next((name for name, pattern in STATISTICS.items() if re.search(rf"\b(?:{pattern})\b", words)), None)


def adds_up(column: Column) -> bool:
    """Whether a total of the column means something, as for sales and unlike for ages."""
    words = set(words_of(column.name))
    return bool(words & _ADDS_UP) and words.isdisjoint({"per", "rate", "avg", "average", "mean", "percentage"})


def is_money(column: Column) -> bool:
    return not {"cost", "price", "charges", "fare", "fee", "expense", "value"}.isdisjoint(words_of(column.name))


def require_measures(draft: Draft, operation: str) -> list[Column]:
    columns = draft.subjects(operation, is_amount) or draft.subjects(operation, is_number)
    if not columns:
        raise missing_measure(draft)
    return columns


def missing_measure(draft: Draft) -> Exception:
    """The question needs a number column, and names none: say which of its words should have been one."""
    words = unknown_words(draft)
    phrase = draft.find(rf"(?:S|highest|lowest|how much|how)(?: (?:of|number|amount))* ((?:[a-z]+ ){{0,2}}[a-z]+|{Q})")
    if phrase and phrase[1][0] == "Q":
        return Unlinked(draft.mention(phrase[1]).text, "number")
    near = [word for word in (phrase[1].split() if phrase else []) if word in words or word in lexicon.DIMENSIONS]
    if not draft.is_brief:
        return Uncovered("what it asks to measure")
    if near or words:
        return Unlinked((near or words)[0], "number")
    return NoOperation()


def unknown_words(draft: Draft) -> list[str]:
    """What is left that is neither everyday English nor a name for the rows."""
    words = re.findall(r"\b[^\W\dA-Z]{2,}\b", draft.text)
    is_plain = (lexicon.is_known, draft.is_row_word, lambda word: lexicon.singular(word) in lexicon.UNITS)
    return [word for word in words if not any(test(word) for test in is_plain)]
