"""Lead each number in a finding's text back to the facts and result cells that it was rounded from."""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field

from datamind.analysis.checking.numbers import Written, numbers_in
from datamind.analysis.finding import Finding

MAX_SOURCES = 4
# These describe the method, however close a fact comes to them: "95% CI", "p < 0.001".
_CONVENTION = re.compile(r"\d+%(?= (?:CI|confidence))")
_BOUND = re.compile(r"\bp < $")
_CLAUSE_END = re.compile(r"[,;.] | and | against | than ")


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
    for number in numbers_in(text):
        if sources := _sources_of(number, finding):
            passages += [
                Passage(text=text[done : number.start], sources=[]),
                Passage(text=number.text, sources=sources),
            ]
            done = number.start + len(number.text)
    return [passage for passage in [*passages, Passage(text=text[done:], sources=[])] if passage.text]


def _sources_of(number: Written, finding: Finding) -> list[Source]:
    before, after = finding.text[: number.start], finding.text[number.start :]
    if _CONVENTION.match(after):
        return []
    if _BOUND.search(before):
        return [each for each in _evidence(finding) if each.name == "p-value" and each.value < number.value]
    clause = _words(_CLAUSE_END.split(before)[-1] + _CLAUSE_END.split(after)[0])
    for candidates in (_facts(finding), _evidence(finding), _cells(finding)):
        if found := [each for each in candidates if number.matches(each.value)]:
            named = [len(_words(each.name) & clause) for each in found]
            likeliest = [each for each, words in zip(found, named, strict=True) if words == max(named)]
            return sorted(likeliest, key=lambda each: abs(abs(each.value) - abs(number.value)))[:MAX_SOURCES]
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
