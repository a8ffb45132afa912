"""Read the rules by which a question judges a result: "strong if r is above 0.7"."""

import re
from typing import NamedTuple

from datamind.analysis.linking.comparisons import with_signs
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.plan import Threshold

_NUMBER = r"-?(?:\d{1,9}(?:\.\d{1,12})?|\.\d{1,12})"
_SUBJECT = r"p[- _]?value|\bp\b|\br\b|\brho\b|correlation(?: coefficient)?|coefficient|skew\w*|kurtosis"
# By the first letter of the subject.
_FACTS = {"p": "p_value", "r": "r", "c": "r", "s": "skewness", "k": "kurtosis"}
_FLIPPED = {"<": ">", "<=": ">="}


class Rule(NamedTuple):
    words: str
    tests: list[Threshold]

    @property
    def facts(self) -> set[str]:
        return {test.fact for test in self.tests}


def rules_in(sentence: str) -> list[Rule]:
    """Each "WORDS if CONDITION" or "if CONDITION, WORDS" of a sentence."""
    text = _signed(sentence)
    text = re.sub(r"(?:alpha|significance level)(?: level)?(?: of)? \(?(?=\d|\.\d)", "", text)
    leading = re.match(r"\W*(?:if|when) (.*?\d\)?),? (?:then )?((?!and|or)[a-z].*)", text.partition("; otherwise")[0])
    if leading and not re.search(rf"\bif\b|[<>]=? {_NUMBER}", leading[2]):
        return [Rule(_plain(leading[2]), tests)] if (tests := _thresholds(leading[1], "")) else []
    # A condition ends at its last figure, and the words after it belong to the next rule.
    found, subject = [], ""
    parts = re.split(r"\b(?:if|when)\b", text)
    words = parts[0]
    for part in parts[1:]:
        ends = [match.end() for match in re.finditer(r"\d\b\)?", part)]
        condition, following = part[: ends[-1]] if ends else "", part[ends[-1] :] if ends else part
        if tests := _thresholds(condition, subject):
            found.append(Rule(_plain(words), tests))
            subject = condition
        words = following
    return found


def has_an_unread_rule(sentence: str) -> bool:
    """Whether the sentence bounds a result other than the p-value, in a way that `rules_in` cannot read."""
    bounded = re.findall(rf"({_SUBJECT})\W?(?: is)? ?(?:[<>]=?|between) ?{_NUMBER}", _signed(sentence))
    return any(subject[0] != "p" for subject in bounded) and not rules_in(sentence)


def _signed(sentence: str) -> str:
    return with_signs(re.sub(r"[\"'“”]|\bthe |\ban? ", "", sentence.casefold()))


def _thresholds(condition: str, earlier: str) -> list[Threshold]:
    """A clause that names no result, as "and below 0.7" does not, is about the one before it or the `earlier` one."""
    if re.search(r"\bor\b", condition):
        return []
    tests, about = [], earlier
    for clause in re.split(rf" and (?!{_NUMBER}(?![\d.]* ?<))|, ", condition):
        about = clause if re.search(_SUBJECT, clause) else about
        if not (subjects := re.findall(_SUBJECT, about)):
            return []
        fact, absolute = _FACTS[subjects[-1][0]], bool(re.search(r"absolute|\||magnitude|abs\(", about))
        tests += [
            Threshold.model_validate({"fact": fact, "comparison": sign, "value": float(value), "absolute": absolute})
            for sign, value in _bounds(clause)
        ]
    return tests


def _bounds(clause: str) -> list[tuple[str, str]]:
    """From "0.3 <= r < 0.7" or "between 0.3 and 0.7"."""
    bounds = [(_FLIPPED[sign], value) for value, sign in re.findall(rf"({_NUMBER}) ?(<=?)", clause)]
    bounds += re.findall(rf"([<>]=?) ?({_NUMBER})", clause)
    if between := re.search(rf"(?:between|within|from|^) ({_NUMBER}) (?:and|to) ({_NUMBER})", clause):
        bounds += [(">=", between[1]), ("<=", between[2])]
    return bounds


def _plain(text: str) -> str:
    return " ".join(words_of(text))
