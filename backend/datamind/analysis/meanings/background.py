"""Ask the workspace about one table. Without a workspace, or with an empty one, nothing is known."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from datamind.analysis.meanings.meanings import Meanings
from datamind.analysis.meanings.reading import read_meanings
from datamind.datasets.store import Dataset
from datamind.knowledge.background import Note, background_for, background_of_table
from datamind.knowledge.workspace import Workspace

MAX_PROPOSAL_DEFINITIONS = 4
# How many definitions are tried against the table to find those.
MAX_TRIED = 30


@dataclass(frozen=True)
class Background:
    workspace: Workspace | None = None
    session: str | None = None

    async def of_question(self, text: str, dataset: Dataset) -> Meanings:
        if not self.workspace:
            return Meanings()
        notes = await background_for(self.workspace, text, _names(dataset), self.session, dataset.filename)
        return await asyncio.to_thread(read_meanings, text, notes, dataset) if notes else Meanings()

    async def of_table(self, dataset: Dataset) -> list[Note]:
        """The definitions that a plan can compute from this table, then the dictionary's lines for its columns."""
        if not self.workspace:
            return []
        notes = await background_of_table(self.workspace, _names(dataset), self.session, dataset.filename)
        return await asyncio.to_thread(_fitting, notes, dataset)


def _fitting(notes: Sequence[Note], dataset: Dataset) -> list[Note]:
    terms = [note.term for note in notes if note.kind == "definition"][:MAX_TRIED]
    defined = read_meanings("; ".join(terms), notes, dataset).defined if terms else []
    definitions = [each.note for each in defined if each.is_plannable and each.note.kind == "definition"]
    return [*definitions[:MAX_PROPOSAL_DEFINITIONS], *(note for note in notes if note.kind == "passage")]


def _names(dataset: Dataset) -> list[str]:
    return [column.name for column in dataset.profile.columns]
