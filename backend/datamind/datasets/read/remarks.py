"""Collects what the reader decided and what it doubts, in words that stay short for any size of table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from datamind.methods.words import first_few

# The same sentence about many columns is said once: each maps to the columns that it is about.
Sentences = dict[str, list[str]]


@dataclass
class Remarks:
    notes: Sentences = field(default_factory=dict)
    warnings: Sentences = field(default_factory=dict)

    def note(self, text: str, column: str | None = None) -> None:
        self.notes.setdefault(text, []).extend([column] if column else [])

    def warn(self, text: str, column: str | None = None) -> None:
        self.warnings.setdefault(text, []).extend([column] if column else [])


def worded(sentences: Sentences) -> list[str]:
    return [f"{quoted(columns)}: {text}" if columns else text for text, columns in sentences.items()]


def quoted(texts: Iterable[str], limit: int = 5) -> str:
    return first_few((repr(text if len(text) <= 60 else text[:57] + "...") for text in texts), limit)


def rows_named(numbers: list[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    return f"{'row' if len(numbers) == 1 else 'rows'} {first_few(numbers)}"
