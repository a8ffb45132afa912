"""What the stages' patterns are built from: the symbols of mentions, and the phrases that several stages read."""

import re

Match = re.Match[str]

# A column, a value (one of its labels), a number, a date, a quotation, and a condition on rows (a filter).
C, V, N, D, Q, F = (rf"\b{letter}\d+\b" for letter in "CVNDQF")
SIGN = r"[<>!]=|[<>]"


def either(*patterns: str) -> str:
    """One pattern for several, so that each can have a line and an example of its own."""
    return "|".join(patterns)


def before(match: Match) -> str:
    """The sentence up to the match."""
    return match.string[: match.start()].rpartition("\n")[2]


def after(match: Match) -> str:
    """The rest of the sentence."""
    return match.string[match.end() :].partition("\n")[0]


def sentence_of(match: Match) -> str:
    return before(match) + match[0] + after(match)


def is_denied(match: Match) -> bool:
    """Whether its clause says not to: "do not assume equal variances", "no bias correction"."""
    denial = r"not|no|never|without|avoid\w*|rather than|instead of|disabl\w+|(?:turn|switch) off"
    is_waived = re.match(r"(?: \w+)? (?:(?:is|are|should|must) not|(?:is )?(?:turned |switched )?off)\b", after(match))
    return bool(is_waived or re.search(rf"\b(?:{denial})(?: (?!but\b|and\b)\w+){{0,4}} $", before(match)))


def tidy(text: str) -> str:
    return " ".join(text.split())


COUNT = r"how many|(?:total )?number of|count(?: of)?"
DISTINCT = r"distinct|unique|different|kinds of|types of"
MISSING = r"missing|nulls?|nans?|na n|na|n / a|blanks?|empty|gaps"
OUTLIERS = r"outliers?|outlying|(?:extreme|unusual) values?|(?<!most )(?:extreme|unusual)(?= C\d)|anomal\w+|fences?"
REMOVE = either(
    r"remov\w+|drop\w*|exclud\w+|ignor\w+|omit\w*|delet\w+|discard\w*|skip\w*|prun\w+|strip\w*",
    r"left out|eliminat\w+|filter\w* out|leav\w+ out",
)

CHANGE = r"chang\w+|ris(?:e|en)|rose|gr[oe]w\w*|increas\w+|improv\w+|gain\w*|go up|went up"
FALL = r"f[ae]ll\w*|drop\w*|decreas\w+|declin\w+|shr[ia]nk|go down|went down"
MOVE = either(CHANGE, FALL)

HIGH = r"highest|most(?! recent)|top|more|leads?|strongest|dominant|commonest"
LOW = r"lowest|least|fewest|bottom|less|fewer|rarest|weakest"
ORDER = either(HIGH, LOW)

# Pearson also gave his name to a skewness, a kurtosis and a chi-squared test.
CORRELATION = r"correlat\w+|(?<!fisher )pearsonr?(?! (?:coefficient of )?(?:skew|kurt|chi))|spearman\w*|kendall\w*"
RELATION = either(
    r"relationships?|relations?|relate[sd]?|associat\w+|linked|link between|depend(?:s|ent)? on|affects?|influences?",
    r"(?:effect|impact) (?:of|on)",
    rf"(?<=\d )(?:hurts?|harms?|boosts?|helps?)(?= {C})",  # Do discounts hurt profit?
    r"(?:go(?:es)?|moves?|rises?|var(?:y|ies)|increases?|falls?) (?:up |down )?(?:with|together)",  # goes up with
)
