"""Tell what a question asks from what it says about the form of its answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from datamind.analysis.linking.tokens import QUOTED
from datamind.analysis.planning.quoting import with_quoted_labels

_HEADING = re.compile(
    r"(?<=[.?!\n])\s*\b(?:constraint|note|hint|requirement|instruction|rule|detail|assumption|method)s?: *",
    re.IGNORECASE,
)
_ASSIGNMENT = r"(?<![\w\"'])(\w+) ?= ?"


@dataclass(frozen=True)
class Request:
    task: str
    # The closing lines that lay the answer out as `name = value`, and explain each value.
    layout: str
    # Whether the task has a heading such as "Notes:", or words of its own for the result.
    is_elaborate: bool = False

    def about(self, field: str) -> str:
        """What the layout says of one field, under its own name or the one that stands for its value."""
        assigned = re.search(rf"(?<!\w){re.escape(field)} ?= ?([^;\n]*)", self.layout)
        if not assigned:
            return ""
        standing_for = assigned[1].strip("\"' ")
        # A clause runs from the names that it explains to the next name that is explained.
        clauses = re.split(
            r"""(?<=[.;\n])(?<!\d\.)|(?<!['"])(?:, and|,| and)(?= ["']\w+["'] (?:is|are|should))""", self.layout
        )
        names = {field, standing_for}
        explaining = [each for each in clauses if names & {match[0][1:-1] for match in QUOTED.finditer(each)}]
        return " ".join([assigned[1], *explaining])

    def without_fields(self, fields: Sequence[str]) -> str:
        """The task, less the names of several words that it gives its answers. The 2 of `r2_score` counts nothing."""
        first, newline, later = self.task.partition("\n")
        names = "|".join(re.escape(field) for field in fields if "_" in field) or "(?!)"
        return first + newline + re.sub(rf"(?<![\w\"'])(?:{names})(?![\w\"']| ?=)", "result", later)

    @property
    def placeholders(self) -> set[str]:
        pairs = re.findall(rf"{_ASSIGNMENT}[\"']?(\w*)[\"']?(?=;|\s*$)", self.layout, re.MULTILINE)
        return {name for pair in pairs for name in pair} | set(re.findall(_ASSIGNMENT, self.layout))


def split_request(question: str, fields: Sequence[str]) -> Request:
    """The layout starts at the first later line that gives a field a value. `seed=1; ...` sets a parameter instead."""
    question, headings = _HEADING.subn("\n", with_quoted_labels(question))
    is_elaborate = headings > 0 or len(re.findall(r"""["'] (?:if|when|otherwise)\b""", question)) > 1
    named = "|".join([*map(re.escape, fields), r"\w+(?= ?= ?(?! |[-\d.]|(?i:true|false)\b)[^;\n]*;)"])
    first_line_end = question.find("\n")
    start = re.compile(rf"^.*?(?<![\w\"'])(?:{named}) ?=(?!=)", re.MULTILINE).search(question, first_line_end + 1)
    if first_line_end < 0 or not start:
        return Request(question, "", is_elaborate)
    return Request(question[: start.start()], question[start.start() :], is_elaborate)
