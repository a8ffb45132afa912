"""Apply a rate that a passage states to a quantity that the question gives."""

import re

from datamind.analysis.checking.numbers import Written, numbers_in
from datamind.analysis.linking.lexicon import singular
from datamind.assistant.words import terms
from datamind.errors import DataMindError

_PER = re.compile(r"[^\d.;]{0,15}?(?:\b(?:per|each|an?) |/)([^\W\d]+)")
_PERIODS = {
    "hourly": "hour",
    "daily": "day",
    "nightly": "night",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
}
_MONEY = re.compile(r"[$€£¥]|euro|dollar|pound|yen|franc|eur\b|usd|gbp", re.IGNORECASE)
_MORE_THAN_A_PRODUCT = re.compile(r"\b(?:after|left|minus|less|net|plus|including)\b", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:no|not|never|unless|except|free)\b", re.IGNORECASE)
_HOW_MUCH = re.compile(r"\b(?:how much|what)\b", re.IGNORECASE)


def product_for(question: str, sentences: list[str]) -> str | None:
    """An expression for the calculator, if exactly one rate is in the unit of the question's one number."""
    if (
        len(list(numbers_in(question))) != 1
        or _MORE_THAN_A_PRODUCT.search(question)
        or _is_excepted(question, sentences)
    ):
        return None
    products = {
        f"{given.value:.15g} * {rate.value:.15g}{'%' * rate.is_percent}"
        for given in numbers_in(question)
        for sentence in sentences
        for rate in numbers_in(sentence)
        if given.value != rate.value and _fits(given, _word_after(given, question), rate, sentence)
    }
    return products.pop() if len(products) == 1 and _HOW_MUCH.search(question) else None


def _is_excepted(question: str, sentences: list[str]) -> bool:
    """Whether a sentence such as "There is no fee if it was faulty" has a word of the question to itself."""
    exceptions = " ".join(each for each in sentences if _EXCEPTION.search(each))
    rules = " ".join(each for each in sentences if not _EXCEPTION.search(each))
    return bool(terms(question) & terms(exceptions) - terms(rules))


def _fits(given: Written, unit: str, rate: Written, sentence: str) -> bool:
    if rate.is_percent:
        return bool(_MONEY.search(f"{given.text} {unit}"))
    if per := _PER.match(sentence, rate.start + len(rate.text)):
        return _is_same_unit(unit, singular(per[1].lower()))
    return any(period == unit and word in sentence.lower() for word, period in _PERIODS.items())


def _word_after(number: Written, text: str) -> str:
    word = re.match(r"[ -]?([^\W\d]*)", text[number.start + len(number.text) :])
    return singular(word[1].lower()) if word else ""


def _is_same_unit(one: str, other: str) -> bool:
    from datamind.knowledge.skills.units import convert

    try:
        return one == other or (bool(one) and convert(1, one, other).value == 1)
    except DataMindError:
        return False
