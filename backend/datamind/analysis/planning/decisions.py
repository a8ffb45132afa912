"""The small decisions that a model makes for a plan."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from pydantic import BaseModel, Field, create_model
from rapidfuzz import fuzz, process, utils

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.linking.values import Labels
from datamind.analysis.planning.drafting.gaps import Unlinked
from datamind.analysis.planning.drafting.kinds import is_amount, is_label
from datamind.analysis.planning.schemas import one_of
from datamind.datasets.profile import Profile
from datamind.errors import BadReply
from datamind.llm import LLM, Recorder
from datamind.methods.words import first_few, listing
from datamind.prompts import Prompt, render

MAX_REPLY_TOKENS = 60
MAX_CHOICES = 40
MAX_NAMED_COLUMNS = 12
NEAREST_EXAMPLES = 5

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


Schema = TypeVar("Schema", bound=BaseModel)


class Synonyms(BaseModel):
    synonyms: list[str] = Field(max_length=3)


@dataclass(frozen=True)
class Decisions:
    question: str
    profile: Profile
    llm: LLM
    record: Recorder

    async def column_for(self, gap: Unlinked) -> str | None:
        """The column that a word stands for, if any.

        Offered a list, a small model always finds something: humidity becomes the temperature. So it first gives
        synonyms without seeing the table, and only a column that one of them names can then be picked.
        """
        accepts = {"number": is_amount, "group": is_label}.get(gap.role)
        if gap.candidates or not accepts:
            return None
        reply = await self._ask(render("synonyms", word=gap.word), Synonyms)
        synonyms = {lexicon.stem(word.casefold()) for word in reply.synonyms} if reply else set()
        names = [column.name for column in self.profile.columns if accepts(column)]
        named = [name for name in names if synonyms & {lexicon.stem(word) for word in words_of(name)}]
        if not named:
            return None
        offered = [name for name in names if name in named or names.index(name) < MAX_CHOICES]
        choice = await self._choose(render("column", word=gap.word, names=offered), "column", offered)
        return choice if choice in named else None

    async def operation(self) -> str | None:
        examples = _examples()
        nearest = process.extract(self.question, list(examples), scorer=fuzz.token_set_ratio, limit=NEAREST_EXAMPLES)
        shown = [(text, examples[text]) for text, _, _ in reversed(nearest)]
        prompt = render("operation", operations=[*OPERATIONS, "other"], examples=shown, question=self.question)
        return OPERATIONS.get(await self._choose(prompt, "operation", [*OPERATIONS, "other"]) or "")

    async def _choose(self, prompt: Prompt, name: str, choices: list[str]) -> str | None:
        field: dict[str, Any] = {name: (one_of(choices), ...)}
        reply = await self._ask(prompt, create_model("Choice", **field))
        return str(getattr(reply, name)) if reply else None

    async def _ask(self, prompt: Prompt, schema: type[Schema]) -> Schema | None:
        try:
            return await self.llm.structured(prompt, schema, max_tokens=MAX_REPLY_TOKENS, record=self.record)
        except BadReply:
            return None


def what_is_lacking(gap: Unlinked, profile: Profile, labels: Labels) -> str:
    if gap.candidates:
        return (
            f'"{gap.word}" could mean {listing(gap.candidates[:MAX_NAMED_COLUMNS], "or")}. Name the one that you want.'
        )
    names = [column.name for column in profile.columns]
    known = [*names, *(label for values in labels.values() for label in values)]
    nearest = process.extractOne(gap.word, known, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=75)
    columns = f"Its columns are {first_few(names, MAX_NAMED_COLUMNS)}."
    hint = f'Did you mean "{nearest[0]}"?' if nearest else columns
    if gap.role == "condition":
        return f'The table does not say which rows "{gap.word}" picks. {columns}'
    return f'The table has no column{" or value" if gap.role == "other" else ""} for "{gap.word}". {hint}'


@cache
def _examples() -> dict[str, str]:
    by_operation = tomllib.loads(files(__package__).joinpath("examples.toml").read_text(encoding="utf-8"))
    return {question: operation for operation, questions in by_operation.items() for question in questions}
