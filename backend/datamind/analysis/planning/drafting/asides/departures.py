"""Departures from the usual way that no plan follows. Their words are everyday ones, so no later check would notice."""

import re

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import MISSING, REMOVE, C, N, Q, V, either, is_denied

_QUANTILES = r"percentiles?|quantiles?|quartiles?|iqr|interquartile|median"
_ANY = r"\w+"
_WORDS = r"(?: [a-z]+){0,3}"

# What the question is about, what it asks for, and the words that ask.
_ASKED = (
    (_QUANTILES, "this way to find a quantile",
     r"nearest rank|(?:midpoint|exclusive|nearest) (?:method|interpolation)"),
    ("kurt\\w*", "Pearson's kurtosis", r"pearson (?:definition|kurtosis)|(?:non excess|raw|plain) kurtosis"),
    (r"regress\w*|line", "a line through the origin", r"through origin"),
    (_ANY, "repeating a step", rf"(?:repeat|iterat)\w*{_WORDS} until|iteratively|recursively"),
    (_ANY, "an answer on another scale",
     r"(?:express|report|give|state|answer|convert|comput|calculat|find)\w* .*\b(?:in|to) "
     r"(?:hundreds|thousands|millions|billions)(?! separator)"),
    (_ANY, "rounding the data",
     rf"round(?:ing)? (?:(?:each|every|all) {C}|.*\b(?:first$|before (?!report|giv)\w+ing))"),
    (_ANY, "a value that stands for a gap", rf"(?:zeros|{N}|negative)(?: {C}| values?)?(?: in {C})?"
     rf" (?:as|counts? as|means?|stands? for|(?:are|is|be) (?:treated|considered|counted)(?: as)?) (?:{MISSING})"),
    (_ANY, "leaving out these values", rf"(?:{REMOVE})(?: any| all| single)? (?:negative|zeros|highest|lowest)"
     rf"(?! {C})"),
)  # fmt: skip
# The same, for what a plan always does.
_DENIED = (
    (_QUANTILES, "this way to find a quantile", r"interpolat\w+(?! (?:any )?(?:missing|gaps))"),
    ("kurt\\w*", "Pearson's kurtosis", r"excess"),
    (r"regress\w*|line", "a line through the origin", r"intercept|constant term"),
    (r"split\w*", "a split in the rows' order", r"shuffl\w+"),
)
# Parameters of the usual libraries, and the values for which plans agree with them.
_PARAMETERS = {
    "method": "linear|pearson|spearman|kendall|auto",
    "interpolation": "linear",
    "alternative": "two.sided",
    "fisher": "true",
    "shuffle": "true",
    "intercept": "true",
    "skipna": "true",
}


def refuse_departures(draft: Draft) -> None:
    for departures, denied in ((_ASKED, False), (_DENIED, True)):
        for topic, what, words in departures:
            said = re.finditer(rf"\b(?:{words})(?!\w)(?! =)", draft.text, re.MULTILINE)
            if draft.said(topic) and any(is_denied(match) == denied for match in said):
                raise Uncovered(what)
    for name, symbol in re.findall(rf"\b({either(*_PARAMETERS)}) = ({Q}|{V}|{C}|[a-z]+(?: sided)?)", draft.text):
        if not re.fullmatch(_PARAMETERS[name], value := draft.spelling(symbol).casefold()):
            raise Uncovered(f"{name}={value}")
    draft.take(rf"(?:{either(*_PARAMETERS)}) = (?:{Q}|true)")
