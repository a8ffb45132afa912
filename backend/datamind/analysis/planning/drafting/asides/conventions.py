"""Conventions that a question can switch on or off, such as dividing a variance by n."""

import re
from functools import partial
from typing import NamedTuple

from datamind.analysis.planning.drafting.draft import Convention, Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.measures import STATISTICS
from datamind.analysis.planning.drafting.patterns import Match, either, is_denied, sentence_of

_SPREAD = r"standard deviations?|std(?:d?ev)?|sds?|sigmas?|variances?|z ?scores?|standardi[sz]\w+|z(?= [|<>])"
_SHAPE = r"skew\w*|kurt\w*"
_VERSION = r"formulas?|versions?|definitions?|estimat\w+|forms?|one|conventions?"
_DIVIDING = r"(?:divid\w+|division|normali[sz]\w+) by|(?:denominator|divisor)(?: is| of| =)?"


class _Switch(NamedTuple):
    """`on` and `off` are the ways to say each setting. They count only in a question about the `topic`."""

    topic: str
    on: str
    off: str


def take_conventions(draft: Draft) -> None:
    for convention, switch in _switches(draft).items():
        if draft.said(switch.topic):
            draft.rewrite(rf"(?P<off>{switch.off})|{switch.on}", partial(_set, draft, convention, switch.topic))


def _switches(draft: Draft) -> dict[Convention, _Switch]:
    zero, one = draft.figure(0), draft.figure(1)
    less_one = rf"(?:\( )?n (?:- |minus )?{one}(?: \))?"
    return {
        "population_spread": _Switch(
            _SPREAD,
            on=either(
                rf"population(?= (?:{_SPREAD}|{_VERSION}))|(?:as|entire|whole|full|complete) population|biased",
                rf"(?:ddof|degrees of freedom)(?: [a-z=]+){{0,2}} {zero}",
                rf"(?:{_DIVIDING}) n|n (?:(?:in|as) )?(?:denominator|divisor)",
            ),
            off=either(
                rf"sample(?= (?:{_SPREAD}|{_VERSION}))|as sample|unbiased|bessel(?: correct\w+)?",
                r"(?<=standard deviation )of sample$|pandas(?: default)?(?= (?:standard deviation|std))",
                rf"(?:ddof|degrees of freedom)(?: [a-z=]+){{0,2}} {one}",
                rf"(?:(?:{_DIVIDING}) )?{less_one}(?: (?:(?:in|as) )?(?:denominator|divisor))?",
            ),
        ),
        "population_shape": _Switch(
            _SHAPE,
            on=rf"population(?= (?:{_SHAPE}|{_VERSION}))|biased|bias = true|uncorrected|unadjusted",
            off=r"unbiased|bias = false|bias (?:correct|adjust)\w+|(?:correct|adjust)\w+ for (?:\w+ )?bias"
            r"|adjusted(?= fisher)",
        ),
        "equal_variances": _Switch(
            r"t tests?|ttest|welch|student t",
            on=r"equal var = true|(?:equal|pooled|same|common) variances?|variances? (?:are|is|to be) (?:equal|same)",
            off=r"equal var = false|(?:unequal|different) variances?"
            r"|variances? (?:are|is|to be|may|can) (?:unequal|not (?:assumed )?(?:to be )?equal|differ\w*)",
        ),
        "cv_in_percent": _Switch(
            STATISTICS["cv"],
            on=rf"(?:as|in) percent(?:age)?|(?:multipl\w+(?: it)? by|times|\*) {draft.figure(100)}",
            off=r"as (?:fraction|proportion)",
        ),
        "continuity_correction": _Switch(
            r"chi|independen\w+",
            on=r"correction = true|(?:yates(?: continuity)?|continuity) correction(?! =)|yates",
            off=r"correction = false|uncorrected",
        ),
    }


def _set(draft: Draft, convention: Convention, topic: str, match: Match) -> str | None:
    sentence = sentence_of(match)
    # "Unbiased" may be said of a variance or of a skewness.
    if topic in (_SPREAD, _SHAPE) and re.search(either(_SPREAD, _SHAPE), sentence) and not re.search(topic, sentence):
        return None
    is_on = (match["off"] is None) != is_denied(match)
    if draft.conventions.setdefault(convention, is_on) != is_on:
        raise Uncovered("two conventions for one figure")
    return ""
