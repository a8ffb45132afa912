"""What a model is told about a table: metadata and a bounded sample, never the table."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz, utils

from datamind.analysis.linking import link
from datamind.datasets.profile import Column, Profile
from datamind.llm import LLM
from datamind.prompts import Prompt

# A small model reads about 45 tokens a second and loses its way in long lists, so these bind before the context does.
MAX_COLUMNS = 40
MAX_LABELS = 6
MAX_CELL_CHARACTERS = 40
MAX_SAMPLE_CHARACTERS = 900


@dataclass(frozen=True)
class TableView:
    """The part of a profile that one prompt shows."""

    profile: Profile
    columns: list[Column]
    sample_rows: int

    @property
    def left_out(self) -> int:
        return len(self.profile.columns) - len(self.columns)

    @property
    def lines(self) -> list[str]:
        return [self._line(column) for column in self.columns]

    @property
    def sample(self) -> list[str]:
        rows = [
            _quoted([_cut(row[column.name]) for column in self.columns])
            for row in self.profile.sample[: self.sample_rows]
        ]
        while sum(map(len, rows)) > MAX_SAMPLE_CHARACTERS:
            rows.pop()
        return rows

    def _line(self, column: Column) -> str:
        is_label = column.role in ("category", "flag") or (column.role == "constant" and column.type != "text")
        detail: str
        if is_private(column) and not self.sample_rows:
            detail = column.type
        elif is_label or (column.type == "text" and column.top_values and self.sample_rows):
            shown = [_quoted(_cut(top.value)) for top in column.top_values[:MAX_LABELS]]
            more = f" and {column.distinct - len(shown)} more" if column.distinct > len(shown) else ""
            detail = f"{column.role}: {', '.join(shown)}{more}"
        elif column.numbers:
            detail = f"{'year' if column.is_year else 'number'}: {column.numbers.min:.6g} to {column.numbers.max:.6g}"
        elif column.dates:
            detail = f"{column.type}: {column.dates.first[:10]} to {column.dates.last[:10]}"
        else:
            detail = column.type
        return f"{_quoted(column.name)} {detail}" + (f"; {column.nulls} missing" if column.nulls else "")


def is_private(column: Column) -> bool:
    """Whether `sample_rows = 0` keeps this column's values from the model."""
    return column.personal or column.role in ("identifier", "text")


def fit_prompt(
    llm: LLM, max_tokens: int, profile: Profile, topic: str, sample_rows: int, build: Callable[[TableView], Prompt]
) -> tuple[Prompt, TableView]:
    """Build a prompt with as many of the columns that matter to `topic` as the model's budget allows."""
    ranked = _by_relevance(profile, topic)
    count = MAX_COLUMNS
    while True:
        # The table's own order, so that a table that fits gives every question the same cached prefix.
        chosen = {column.name for column in ranked[:count]}
        view = TableView(profile, [column for column in profile.columns if column.name in chosen], sample_rows)
        prompt = build(view)
        if count == 1 or llm.fits(prompt, max_tokens):
            return prompt, view
        count //= 2


def _by_relevance(profile: Profile, topic: str) -> list[Column]:
    links = link(topic, profile)
    named = {*links.columns, *(name for name, _ in links.values)}
    strongest: dict[str, float] = {}
    for association in profile.associations:
        for name in (association.first, association.second):
            strongest.setdefault(name, abs(association.value))

    def rank(column: Column) -> tuple[bool, float, bool, float]:
        likeness = fuzz.partial_ratio(column.name, topic, processor=utils.default_process, score_cutoff=75)
        return (
            column.name not in named,
            -likeness,
            column.role in ("identifier", "text", "constant"),
            -strongest.get(column.name, 0),
        )

    return sorted(profile.columns, key=rank)


def _cut(value: object) -> object:
    if isinstance(value, str) and len(value) > MAX_CELL_CHARACTERS:
        return value[:MAX_CELL_CHARACTERS] + "…"
    return value


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
