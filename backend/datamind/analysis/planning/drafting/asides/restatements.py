"""A definition of the very figure that was asked for: "the range is the largest value minus the smallest"."""

import re
from functools import partial
from typing import NamedTuple

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, STATISTICS
from datamind.analysis.planning.drafting.patterns import (
    CORRELATION,
    COUNT,
    MISSING,
    ORDER,
    OUTLIERS,
    REMOVE,
    C,
    Match,
    N,
    either,
)

_LESS = r"minus|-|subtract\w*|difference|less"
_OVER = r"divid\w+|/"
_ALL_VALUES = rf"sum\w*|total|add\w*(?: up)?|{COUNT}|non (?:{MISSING})"
# Words that would ask for something, if they were not part of the definition.
_TELLING = either(
    ANY_STATISTIC,
    ORDER,
    COUNT,
    CORRELATION,
    OUTLIERS,
    REMOVE,
    _OVER,
    r"minus|subtract\w*|multipl\w+|percent\w*|log\w*|each|per|only|also|[<>]=?|[VD]\d+",
)


class _Definition(NamedTuple):
    """A sentence gives it if it has the `sign`, and no telling words or figures but these."""

    topic: str
    sign: str
    words: str
    figures: tuple[float, ...] = ()


_DEFINITIONS = (
    _Definition(STATISTICS["cv"], rf"{_OVER}|ratio|over", rf"{_OVER}|{STATISTICS['std']}|{STATISTICS['mean']}"),
    _Definition(STATISTICS["sem"], r"square root|sqrt", rf"{_OVER}|{STATISTICS['std']}|{_ALL_VALUES}"),
    _Definition(STATISTICS["mean"], _OVER, rf"{_OVER}|{_ALL_VALUES}"),
    _Definition(
        STATISTICS["median"],
        r"middle|percentile",
        rf"(?:average|mean)(?=.* middle)|percentile|{COUNT}|lowest to highest",
        (2, 50),
    ),
    _Definition(
        STATISTICS["iqr"],
        rf"{_LESS}|quartiles?|percentiles?|q [13]",
        rf"{_LESS}|(?:(?:first|third|less|upper) )?quartiles?|percentiles?|q [13]",
        (25, 75, 0.25, 0.75),
    ),
    _Definition(r"(?<!quartile )range", _LESS, rf"{_LESS}|highest|lowest|max\w*|min\w*"),
    _Definition(
        either(STATISTICS["std"], STATISTICS["variance"]),
        r"squared?",
        rf"(?:of|from) (?:mean|variance)|(?:mean|average)(?= (?:of )?squared)|{_LESS}|{_OVER}|{_ALL_VALUES}",
        (2,),
    ),
    _Definition(
        r"percent\w*|share|proportion|fraction|rate",
        rf"{_OVER}|multipl\w+",
        rf"{_OVER}|multipl\w+|{COUNT}|total",
        (100,),
    ),
)


def take_restatements(draft: Draft) -> None:
    # It is how quantiles are computed anyway.
    linear = r"(?:linear(?:ly)?|default) interpolat\w+|interpolat\w+ linear(?:ly)?"
    if draft.said(r"percentiles?|quantiles?|quartiles?|iqr|interquartile|median") and not draft.said(
        r"fill\w*|imput\w+"
    ):
        draft.take(rf"(?:{linear})(?: method)?(?: between(?: [a-z]+| {draft.figure(2)})+)?")
    if not draft.said(OUTLIERS):
        draft.rewrite(r"\( [^()\n]+ \)|(?<=\n).+", partial(_restatement, draft))
    if draft.find(rf"(?<!quartile )range(?: here)? (?:is|as|=|means) .*(?:{N}|percentile|quartile).*(?:{_LESS})\b.*"):
        raise Uncovered("this definition of a range")


def _restatement(draft: Draft, aside: Match) -> str | None:
    earlier = aside.string[: aside.start()]
    named = draft.names_in(earlier if aside[0][0] != "(" else aside.string.replace(aside[0], ""))
    if any(draft.mention(each).firm and named.isdisjoint(draft.names_in(each)) for each in re.findall(C, aside[0])):
        return None
    for topic, sign, words, figures in _DEFINITIONS:
        if re.search(rf"\b(?:{topic})\b", earlier) and re.search(rf"(?<!\w)(?:{sign})(?!\w)", aside[0]):
            rest = re.sub(rf"(?<!\w)(?:{words}|{topic}|{draft.figure(*figures)})(?!\w)", "", aside[0])
            if not re.search(rf"(?<!\w)(?:{_TELLING}|{N})(?!\w)", rest):
                return ""
    return None
