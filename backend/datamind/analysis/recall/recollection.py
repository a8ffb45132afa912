"""What one analysis recalls. Whatever goes wrong here costs a warning, and never a finding."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from datamind.analysis.planning.plan import Plan
from datamind.analysis.question import Question
from datamind.analysis.recall.copies import StoredTable, is_copy
from datamind.analysis.recall.index import RecallIndex
from datamind.analysis.recall.past import Precedent, current_neighbours, precedents_of
from datamind.analysis.recall.questions import recalled_questions
from datamind.analysis.recall.scripts import Example, worked_example
from datamind.analysis.recall.wording import Outline, wording_outline
from datamind.analysis.scan import Family
from datamind.datasets.store import Dataset
from datamind.errors import DatabaseUnavailable, IndexDamaged, RecallUnavailable

log = logging.getLogger(__name__)

MAX_TABLES = 3
# Many more are looked up than are used, since the very nearest may all be copies or stale.
_LOOKED_UP = 50


async def retrieve(index: RecallIndex, dataset: Dataset, floor: float) -> list[Precedent]:
    """What was answered about the most similar tables, the nearest first. Never about this one or a copy of it."""
    nearest = await index.nearest(dataset.profile.columns, _LOOKED_UP)
    similar = {table: min(similarity, 1) for table, similarity in nearest.items() if similarity >= floor}
    own = StoredTable(dataset.table, dataset.profile)
    found: list[list[Precedent]] = []
    async with index.db.read() as session:
        for neighbour in await current_neighbours(session, similar, but=dataset.id):
            past = StoredTable(index.db.folder / neighbour.table_path, neighbour.profile)
            # The rows are compared while the insights are read.
            comparing = asyncio.get_running_loop().run_in_executor(None, is_copy, own, past)
            precedents = await precedents_of(session, neighbour)
            if not await comparing:
                found.append(precedents)
            if len(found) == MAX_TABLES:
                break
    return [precedent for of_table in found for precedent in of_table]


@dataclass
class Recollection:
    """It searches once, when it is first asked for something. Without an index, it recalls nothing."""

    index: RecallIndex | None
    dataset: Dataset
    floor: float
    _precedents: list[Precedent] | None = None
    _searching: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def questions(self, family: Family) -> list[Question]:
        with self._forgiving():
            if self.index and (precedents := await self._search()):
                return await recalled_questions(precedents, self.dataset, family, await self.index.embedder())
        return []

    async def example(self, question: Question, *, from_plans: bool) -> Example | None:
        with self._forgiving():
            if precedents := await self._search():
                return worked_example(precedents, question, self.dataset.profile, from_plans=from_plans)
        return None

    async def outline(self, plan: Plan, result: str) -> Outline | None:
        with self._forgiving():
            return wording_outline(await self._search(), plan, result)
        return None

    async def learn(self) -> None:
        """Index what the runs have stored. If the index was never needed, that waits for the next search."""
        if self.index and self._precedents is not None:
            with self._forgiving():
                await self.index.update()

    async def _search(self) -> list[Precedent]:
        async with self._searching:
            if self._precedents is None:
                # Set first, so that a search that fails is not made again.
                self._precedents = []
                if self.index:
                    self._precedents = await retrieve(self.index, self.dataset, self.floor)
            return self._precedents

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except IndexDamaged as error:
            self._warn(f"{error} It is rebuilt for the next analysis.")
        except RecallUnavailable as error:
            self._warn(str(error))
        except DatabaseUnavailable:
            raise
        except Exception as error:
            log.debug("Recall failed.", exc_info=True)
            self._warn(f"It failed with {error!r}. Run `datamind reindex`.")

    def _warn(self, reason: str) -> None:
        if self.index and reason not in self.index.warned:
            self.index.warned.add(reason)
            log.warning("This analysis goes without recall. %s", reason)
