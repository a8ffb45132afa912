"""Tie a question's words to the table's real columns and values."""

import re
from dataclasses import dataclass

from datamind.analysis.planning.expressions import Value
from datamind.datasets.profile import Profile
from datamind.methods.words import label

_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?")
_UNIT = re.compile(r"\s*\(.*\)$")


@dataclass(frozen=True)
class Links:
    columns: list[str]
    values: list[tuple[str, Value]]
    numbers: list[float]


def words_of(text: str) -> list[str]:
    return [word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(text.casefold())]


def link(question: str, profile: Profile) -> Links:
    """What the question names. Longer names go first, and a word belongs to one name only."""
    words: list[str | None] = list(words_of(question))
    names: list[tuple[list[str], str, Value | None]] = []
    for column in profile.columns:
        names += [(words_of(name), column.name, None) for name in (column.name, _UNIT.sub("", label(column.name)))]
        if column.role == "category":
            labels = [top.value for top in column.top_values if isinstance(top.value, str) and len(top.value) > 1]
            names += [(words_of(value), column.name, value) for value in labels]

    columns: dict[str, None] = {}
    values: list[tuple[str, Value]] = []
    for phrase, name, value in sorted(names, key=lambda entry: (-len(entry[0]), entry[2] is not None)):
        for start in range(len(words) - len(phrase) + 1):
            if phrase and words[start : start + len(phrase)] == phrase:
                words[start : start + len(phrase)] = [None] * len(phrase)
                if value is None:
                    columns[name] = None
                else:
                    values.append((name, value))
    return Links(list(columns), values, [float(word) for word in words if word and word[0].isdecimal()])
