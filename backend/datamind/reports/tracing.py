"""Lead each number in a finding's text back to the facts and result cells that it was rounded from."""

import re
from calendar import month_abbr, month_name
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from datamind.analysis.checking.numbers import Written, numbers_in
from datamind.analysis.finding import Finding
from datamind.methods.words import noun, shorten

MAX_SOURCES = 4
# These describe the method, however close a fact comes to them: "95% CI", "p < 0.001".
_CONVENTION = re.compile(r"\d+%(?= (?:CI|confidence))")
_BOUND = re.compile(r"\bp < $")
_CLAUSE_END = re.compile(r"[,;.] | and | against | than ")
_MONTH = rf"\b(?:{'|'.join([*month_name[1:], *month_abbr[1:]])})\b"
_DATE_OR_TIME = (
    r"\d{4}-\d\d(?:-\d\d)?|\d{1,4}/\d\d?/\d{1,4}|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?|\bQ[1-4] \d{4}",
    rf"(?:\d\d? )?{_MONTH} (?:\d\d?, )?\d{{4}}|\d\d? {_MONTH}",
)
_LONE_NUMBER = re.compile(r"[-−+]?[\d.,]+%?")
# A value further than this share from the number has only been rounded to it coarsely, as 0.88 is to 1.
_CLOSE = 0.01


class Source(BaseModel):
    kind: Literal["fact", "cell", "evidence"]
    name: str = Field(description="A fact's name, or a cell's row and column.")
    value: float


class Passage(BaseModel):
    text: str
    sources: list[Source] = Field(description="For a number, the computed values that round to it, likeliest first.")


def trace(finding: Finding) -> list[Passage]:
    """The finding's text, cut so that each number with a source stands alone."""
    text, passages, done = finding.text, [], 0
    in_names = _places_of_names(finding)
    for number in numbers_in(text):
        if number.start not in in_names and (sources := _sources_of(number, finding)):
            passages += [
                Passage(text=text[done : number.start], sources=[]),
                Passage(text=number.text, sources=sources),
            ]
            done = number.start + len(number.text)
    return [passage for passage in [*passages, Passage(text=text[done:], sources=[])] if passage.text]


def _places_of_names(finding: Finding) -> set[int]:
    """Where the text gives a date, a column or a label. Digits there were not computed."""
    texts = [value for value in finding.facts.values() if isinstance(value, str)]
    texts += [label for name in finding.facts for label in re.findall(r"\[(.+?)\]", name)]
    texts += [cell for table in finding.tables for row in table.rows for cell in row if isinstance(cell, str)]
    columns = {form for name in finding.columns for form in (name, noun(name))}
    names = {form for text in (*texts, *columns) if re.search(r"\d", text) for form in (text, shorten(text))}
    patterns = [re.escape(name) for name in names if not _LONE_NUMBER.fullmatch(name)]
    # A label that is only a number is told by its column: "class = 3".
    patterns += [rf"{re.escape(name)} (?:= -?[\d.]*\d|\d)" for name in columns]
    return {
        place
        for pattern in (*_DATE_OR_TIME, *patterns)
        for match in re.finditer(rf"(?<!\d)(?<!\d[.,])(?:{pattern})(?![.,]?\d)", finding.text, re.IGNORECASE)
        for place in range(*match.span())
    }


def _sources_of(number: Written, finding: Finding) -> list[Source]:
    before, after = finding.text[: number.start], finding.text[number.start :]
    if _CONVENTION.match(after):
        return []
    if _BOUND.search(before):
        return [each for each in _evidence(finding) if each.name == "p-value" and each.value < number.value]
    clause = _words(_CLAUSE_END.split(before)[-1] + _CLAUSE_END.split(after)[0])
    closely = replace(number, tolerance=max(_CLOSE * abs(number.value), 0.05 if number.is_percent else 0.005))
    for candidates in (_facts(finding), _evidence(finding), _cells(finding)):
        rounded = (each for each in candidates if number.matches(each.value))
        if found := [each for each in rounded if closely.matches(each.value) or _words(each.name) & clause]:
            named = [len(_words(each.name) & clause) for each in found]
            likeliest = [each for each, words in zip(found, named, strict=True) if words == max(named)]
            exact = [each for each in likeliest if each.value == number.value]
            return sorted(exact or likeliest, key=lambda each: abs(abs(each.value) - abs(number.value)))[:MAX_SOURCES]
    return []


def _facts(finding: Finding) -> Iterator[Source]:
    for name, value in finding.facts.items():
        if not isinstance(value, bool | str):
            yield Source(kind="fact", name=name, value=value)


def _evidence(finding: Finding) -> Iterator[Source]:
    if evidence := finding.evidence:
        yield Source(kind="evidence", name="p-value", value=evidence.p_value)
        yield Source(kind="evidence", name=evidence.effect_name, value=evidence.effect)


def _cells(finding: Finding) -> Iterator[Source]:
    for table in finding.tables:
        for row in table.rows:
            for column, value in zip(table.columns, row, strict=False):
                if not isinstance(value, bool | str | None):
                    yield Source(kind="cell", name=f"{row[0]}: {column}", value=value)


def _words(text: str) -> set[str]:
    """A sentence spells OnlineSecurity as two words."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()))
