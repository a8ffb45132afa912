"""Hold an answer against the evidence behind it, as a finding's wording is held against its facts."""

import re
from collections.abc import Iterator, Sequence

from datamind.analysis.checking.claims import false_claims
from datamind.analysis.checking.numbers import numbers_in, unsupported_numbers
from datamind.assistant.citing import MARK, marks_in
from datamind.assistant.turn import Citation, ToolStep
from datamind.assistant.words import LIGHT_TERMS, terms

_LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)] ", re.MULTILINE)
_FOR_A_NUMBER = re.compile(r"\bhow (?:many|much|long|often|far|old)\b", re.IGNORECASE)
# The arguments that a tool computes with. A number in a search query proves nothing.
_COMPUTED_WITH = ("sql", "question", "expression", "value")


def answer_problems(draft: str, question: str, steps: Sequence[ToolStep], also_known: str) -> list[str]:
    """What is wrong with a draft, in words that its writer can act on."""
    done = [step for step in steps if step.status in ("done", "empty")]
    evidence = {each.number: each for step in done for each in step.evidence}
    computed_with = " ".join(str(step.arguments.get(name, "")) for step in done for name in _COMPUTED_WITH)
    # A number from the question may be repeated only if a tool used it: "Is the mean 42?" proves nothing.
    used = [each.text for each in numbers_in(question) if each.value in {n.value for n in numbers_in(computed_with)}]
    known = "\n".join([also_known, *used, *(f"{each.source} {each.text}" for each in evidence.values())])
    wrong = unsupported_numbers(MARK.sub("", _LIST_NUMBER.sub("", draft)), _lengths(done), known)
    return [
        *(f'"{number}" is not in any result.' for number in wrong),
        *(f"[{number}] is not the number of any result." for number in marks_in(draft) if number not in evidence),
    ]


def rewording_problems(draft: str, question: str, shown: Sequence[Citation]) -> Iterator[str]:
    """A small model may only rearrange the words that it was given, and has to add something to the question's."""
    plain = " ".join(each.text for each in shown)
    yield from false_claims(draft, plain, question, {})
    if len(terms(draft) - terms(f"{question} {plain}")) > 2:
        yield "It has words that are in no result."
    if _FOR_A_NUMBER.search(question) and any(numbers_in(plain)) and not any(numbers_in(draft)):
        yield "It gives no number."
    if not supporting(draft, question, shown):
        yield "It takes nothing from the results."


def is_borrowed(draft: str, question: str, shown: Sequence[Citation]) -> bool:
    """Whether it makes a passage speak of what only the question does, as if the leave policy were about parking."""
    own = terms(" ".join(f"{each.source} {each.text}" for each in shown)) | LIGHT_TERMS
    return len(terms(draft) & terms(question) - own) > 1


def is_reversed(draft: str, subject: str, relation: str, other: str) -> bool:
    """Whether it turns "A supplied by B" into "A supplies B", or into "B is supplied by A"."""
    verb, _, preposition = relation.partition("_")
    for first, second in ((subject, other), (other, subject)):
        between = re.search(rf"{re.escape(first)}([^.;]*?){re.escape(second)}", draft, re.IGNORECASE)
        if between and terms(verb) and terms(verb) <= terms(between[1]):
            said = between[1].casefold().split()
            is_as_stored = preposition in said if preposition else "by" not in said
            if is_as_stored != (first == subject) and (is_as_stored or preposition in ("", "by")):
                return True
    return False


def supporting(draft: str, question: str, evidence: Sequence[Citation]) -> list[Citation]:
    """The fewest pieces of evidence that hold what the draft adds to the question."""
    numbers = [each for each in numbers_in(draft) if each.text not in {said.text for said in numbers_in(question)}]
    wanted: set[object] = {*numbers, *terms(draft) - terms(question)}

    def gives(citation: Citation) -> set[object]:
        values = [each.value for each in numbers_in(citation.text)]
        return wanted & {*terms(citation.text), *(each for each in numbers if any(map(each.matches, values)))}

    chosen = []
    while evidence and gives(best := max(evidence, key=lambda each: len(gives(each)))):
        wanted -= gives(best)
        chosen.append(best)
    return sorted(chosen, key=lambda each: each.number)


def _lengths(steps: Sequence[ToolStep]) -> list[float]:
    """ "Three tables" is computed too, by counting them."""
    return [len(value) for step in steps for value in (step.result or {}).values() if isinstance(value, list)]
