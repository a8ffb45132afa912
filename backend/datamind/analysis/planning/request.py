"""Tell what a question asks from what it says about the form of its answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from datamind.analysis.linking.tokens import QUOTED

_ASSIGNMENT = r"(?<![\w\"'])(\w+) ?= ?"


@dataclass(frozen=True)
class Request:
    task: str
    # The closing lines that lay the answer out as `name = value`, and explain each value.
    layout: str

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
    """The layout starts at the first later line that gives a field a value."""
    named = "|".join([*map(re.escape, fields), r"\w+(?= ?= ?[^;\n]*;)"])
    first_line_end = question.find("\n")
    start = re.compile(rf"^.*?(?<![\w\"'])(?:{named}) ?=(?!=)", re.MULTILINE).search(question, first_line_end + 1)
    if first_line_end < 0 or not start:
        return Request(question, "")
    return Request(question[: start.start()], question[start.start() :])
