"""Number a turn's evidence, and find what an answer points at."""

import re
from collections.abc import Iterable, Sequence

from datamind.assistant.turn import Citation, ToolStep
from datamind.tools.tool import Evidence

MARK = re.compile(r" ?\[(\d{1,3}(?:, ?\d{1,3})*)\]")
_MOST_OF_A_CALL = 50


def numbered(evidence: Sequence[Evidence], earlier: Sequence[ToolStep]) -> list[Citation]:
    first = sum(len(step.evidence) for step in earlier) + 1
    if len(evidence) > _MOST_OF_A_CALL:
        more = Evidence(source=evidence[0].source, text=f"There are {len(evidence) - _MOST_OF_A_CALL:,} more.")
        evidence = [*evidence[:_MOST_OF_A_CALL], more]
    # A document's own footnote marks would pass for citations.
    return [
        Citation(number=number, source=each.source, text=MARK.sub(lambda mark: f" ({mark[1]})", each.text))
        for number, each in enumerate(evidence, first)
    ]


def marks_in(text: str) -> list[int]:
    return list(dict.fromkeys(int(number) for mark in MARK.findall(text) for number in mark.split(",")))


def cited_in(text: str, steps: Sequence[ToolStep]) -> list[Citation]:
    known = {each.number: each for step in steps for each in step.evidence}
    return [known[number] for number in sorted(marks_in(text)) if number in known]


def with_marks(text: str, citations: Iterable[Citation]) -> str:
    return f"{text} {''.join(f'[{each.number}]' for each in citations)}".strip()


def quoted(citations: Sequence[Citation]) -> str:
    """The evidence itself as an answer."""
    return "\n".join(with_marks(each.text, [each]) for each in citations)
