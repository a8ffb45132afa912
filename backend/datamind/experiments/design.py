"""What an experiment will do. It is written down before the first trial, and never changes."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from datamind.config import Settings, Strategy

Kind = Literal["rag", "models", "strategies"]

# What changes the outcome of a trial, beyond what a condition sets. A timeout may be raised to get past one.
_BEARING: dict[str, Any] = {
    "data": {"sample_rows"},
    "llm": {"api_base", "context_tokens", "concurrency", "threads"},
    "analysis": {"max_attempts"},
    "sandbox": True,
    "recall": True,
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Condition(Record):
    name: str
    model: str
    strategy: Strategy
    recall: bool = False


@dataclass(frozen=True)
class Slot:
    """One planned trial. `turn` is 0 for the first condition that its table and seed meet."""

    id: str
    table: str
    seed: int
    condition: Condition
    turn: int


class Design(Record):
    """The first condition is the reference, and `tables` gives each file's SHA-256."""

    kind: Kind
    conditions: list[Condition]
    primary: str
    tables: dict[str, str]
    tested: list[str]
    seeds: list[int]
    questions: int
    index_model: str | None
    judge: str
    settings: dict[str, Any]
    version: str

    def schedule(self) -> list[Slot]:
        """Rounds over the tables, in which the conditions take turns.

        A table's trials share most of their prompts. Back to back, the second would find them all in the model's
        prefix cache and seem much faster. With the other tables in between, they have been pushed out.
        """
        units = [
            (place + repeat, f"t{place + 1}-s{seed}", table, seed)
            for repeat, seed in enumerate(self.seeds)
            for place, table in enumerate(self.tested)
        ]
        slots = []
        for turn in range(len(self.conditions)):
            for offset, name, table, seed in units:
                which = (offset + turn) % len(self.conditions)
                slots.append(Slot(f"{name}-c{which + 1}", table, seed, self.conditions[which], turn))
        return slots

    def differences(self, wanted: "Design") -> list[str]:
        """How `wanted` departs from this design, in words."""
        before, after = self._choices(), wanted._choices()
        return [
            f"{name} was {before.get(name, 'absent')} and is now {after.get(name, 'absent')}"
            for name in before | after
            if before.get(name) != after.get(name)
        ]

    def _choices(self) -> dict[str, Any]:
        return {
            "the kind of experiment": self.kind,
            "the list of models": list(dict.fromkeys(each.model for each in self.conditions)),
            "the list of strategies": list(dict.fromkeys(each.strategy for each in self.conditions)),
            "--primary": self.primary,
            "--test": self.tested,
            "--seed": self.seeds,
            "--questions": self.questions,
            "--index-model": self.index_model,
            "--judge": self.judge,
            "DataMind's version": self.version,
            **{f"the hash of {name}": sha256[:12] for name, sha256 in self.tables.items()},
            **self.settings,
        }


def bearing_settings(settings: Settings) -> dict[str, Any]:
    sections = settings.model_dump(mode="json", include=_BEARING, exclude={"recall": {"enabled", "learn"}})
    return {
        f"DATAMIND__{section}__{name}".upper(): value
        for section, values in sections.items()
        for name, value in values.items()
    }
