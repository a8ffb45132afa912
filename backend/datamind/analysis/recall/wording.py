"""How a like finding was worded, as an outline without its numbers, its labels or anything else of its table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from datamind.analysis.linking import link
from datamind.analysis.planning.plan import Plan
from datamind.analysis.recall.past import Precedent
from datamind.methods.words import vocabulary

BLANK = "…"
_MIN_WORDS = 6
# No word here states a size or a direction: those may stay only where the new result has them too.
_CONNECTING = vocabulary(
    "a about accounts across an and are as at average between by compared each followed for from go goes has have in "
    "is it its of on over per than that the their there to was were whereas which while with"
)
_WORD = re.compile(r"[-−$€£¥]?\w(?:[\w'’%-]|[.,](?=\d))*")


@dataclass(frozen=True)
class Outline:
    text: str
    source: Precedent


def wording_outline(precedents: Sequence[Precedent], plan: Plan, result: str) -> Outline | None:
    """From the nearest table where a model worded the same method's result and passed the check."""
    methods = [call.method for call in plan.calls]
    for precedent in precedents:
        if precedent.wording and precedent.plan and [call.method for call in precedent.plan.calls] == methods:
            text = blanked(precedent.wording, result, _labels(precedent))
            if len(_WORD.findall(text)) >= _MIN_WORDS and not _names_a_value(precedent):
                return Outline(text, precedent)
    return None


def blanked(wording: str, result: str, labels: set[str]) -> str:
    """Keep only connecting words and those of the new result, so that nothing of the past table can get through."""
    allowed = _CONNECTING | ({word for word in _WORD.findall(result.lower()) if word.isalpha()} - labels)
    text = _WORD.sub(lambda word: word[0] if word[0].lower() in allowed else BLANK, wording)
    return re.sub(rf"{BLANK}(?:[ /]*{BLANK})+", BLANK, text)


def _names_a_value(precedent: Precedent) -> bool:
    """The new finding quotes the question that it recalled."""
    links = link(precedent.question, precedent.profile)
    return bool(links.values or links.numbers or (precedent.plan and any(call.where for call in precedent.plan.calls)))


def _labels(precedent: Precedent) -> set[str]:
    """The new table may have the same labels, and another of them on top."""
    values = (top.value for name in precedent.columns for top in precedent.profile.column(name).top_values)
    return {word for value in values for word in _WORD.findall(str(value).lower())}
