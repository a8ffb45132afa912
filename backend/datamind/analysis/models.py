"""The models that an analysis uses, one for each job."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from datamind.config import LLMSettings, Strategy
from datamind.db import Database, tables
from datamind.errors import InvalidSetting
from datamind.llm import LLM, ModelChoice


@dataclass(frozen=True)
class Models:
    """None means that the job is done without one. `choices` are the distinct models, and why each was chosen."""

    questions: LLM | None = None
    code: LLM | None = None
    wording: LLM | None = None
    choices: tuple[ModelChoice, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(choice.spec for choice in self.choices)

    @property
    def runs_at_once(self) -> int:
        """One more than the model can serve, so that the sandbox works while the model does."""
        return 1 + max((llm.concurrency for llm in (self.code, self.wording) if llm), default=1)

    def without_cache(self) -> "Models":
        llms = (self.questions, self.code, self.wording)
        questions, code, wording = (llm.with_cache(None) if llm else None for llm in llms)
        return Models(questions, code, wording, self.choices)

    def check(self, strategy: Strategy) -> None:
        if strategy == "code" and self.code is None:
            raise InvalidSetting("The code strategy needs a model. Choose one with --model, or leave out --strategy.")


async def open_models(db: Database, settings: LLMSettings, open_one: Callable[[str], Awaitable[ModelChoice]]) -> Models:
    """`open_one` starts the model of a spec, and its caller stops it."""
    choices = {spec: await open_one(spec) for spec in dict.fromkeys(settings.specs)}
    llms = [choices[spec].llm for spec in settings.specs]
    if settings.reply_cache:
        llms = [llm.with_cache(partial(earlier_reply, db)) if llm else None for llm in llms]
    questions, code, wording = llms
    return Models(questions, code, wording, tuple(choices.values()))


async def earlier_reply(db: Database, key: str) -> str | None:
    """The record of calls is the reply cache too, so a dataset's replies go when the dataset does."""
    async with db.read() as session:
        return await session.scalar(select(tables.ModelCallRecord.reply).filter_by(key=key, error=None).limit(1))
