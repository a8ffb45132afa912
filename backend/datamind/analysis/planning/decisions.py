"""The small decisions that a model makes for a plan. Each reply is one value of an enum."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import create_model
from rapidfuzz import fuzz, process, utils

from datamind.analysis.linking.values import Labels
from datamind.analysis.planning.drafting.draft import is_amount, is_label
from datamind.analysis.planning.drafting.gaps import Unlinked
from datamind.analysis.planning.schemas import one_of
from datamind.datasets.profile import Profile
from datamind.errors import BadReply
from datamind.llm import LLM, Recorder
from datamind.methods.words import listing
from datamind.prompts import Prompt, render

MAX_REPLY_TOKENS = 60
MAX_CHOICES = 40
MAX_NAMED_COLUMNS = 12
NEAREST_EXAMPLES = 5
NONE = "none of these"

# Each choice, and the words that say the same to the rules.
OPERATIONS = {
    "average": "Average:",
    "total": "Sum:",
    "count": "Count:",
    "largest": "Highest:",
    "smallest": "Lowest:",
    "relationship": "Relationship:",
    "trend": "Trend:",
    "distribution": "Distribution:",
}


@dataclass(frozen=True)
class Decisions:
    question: str
    profile: Profile
    llm: LLM
    record: Recorder

    async def column_for(self, gap: Unlinked) -> str | None:
        """The column that a word stands for, if any."""
        if gap.candidates:
            return None
        accepts = {"number": is_amount, "group": is_label}.get(gap.role)
        names = [column.name for column in self.profile.columns if accepts and accepts(column)][:MAX_CHOICES]
        if not names:
            return None
        choice = await self._choose(render("column", word=gap.word, names=names, none=NONE), "column", [*names, NONE])
        return choice if choice in names else None

    async def operation(self) -> str | None:
        examples = _examples()
        nearest = process.extract(self.question, list(examples), scorer=fuzz.token_set_ratio, limit=NEAREST_EXAMPLES)
        shown = [(text, examples[text]) for text, _, _ in reversed(nearest)]
        prompt = render("operation", operations=[*OPERATIONS, "other"], examples=shown, question=self.question)
        return OPERATIONS.get(await self._choose(prompt, "operation", [*OPERATIONS, "other"]) or "")

    async def _choose(self, prompt: Prompt, name: str, choices: list[str]) -> str | None:
        field: dict[str, Any] = {name: (one_of(choices), ...)}
        try:
            reply = await self.llm.structured(
                prompt, create_model("Choice", **field), max_tokens=MAX_REPLY_TOKENS, record=self.record
            )
        except BadReply:
            return None
        return str(getattr(reply, name))


def what_is_lacking(gap: Unlinked, profile: Profile, labels: Labels) -> str:
    if gap.candidates:
        return (
            f'"{gap.word}" could mean {listing(gap.candidates[:MAX_NAMED_COLUMNS], "or")}. Name the one that you want.'
        )
    names = [column.name for column in profile.columns]
    known = [*names, *(label for values in labels.values() for label in values)]
    nearest = process.extractOne(gap.word, known, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=75)
    more = f" and {len(names) - MAX_NAMED_COLUMNS} more" if len(names) > MAX_NAMED_COLUMNS else ""
    hint = (
        f'Did you mean "{nearest[0]}"?' if nearest else f"Its columns are {', '.join(names[:MAX_NAMED_COLUMNS])}{more}."
    )
    return f'The table has no column{" or value" if gap.role == "other" else ""} for "{gap.word}". {hint}'


@cache
def _examples() -> dict[str, str]:
    by_operation = tomllib.loads(files(__package__).joinpath("examples.toml").read_text(encoding="utf-8"))
    return {question: operation for operation, questions in by_operation.items() for question in questions}
