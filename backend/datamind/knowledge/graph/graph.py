"""A profile's graph. Each call sees what any process has written, and rebuilds only if something was."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from datamind.db import Database
from datamind.knowledge.graph import store
from datamind.knowledge.graph.names import key
from datamind.knowledge.graph.triple import Entity, TriplePage

if TYPE_CHECKING:
    from datamind.knowledge.graph.automatic import Holdings
    from datamind.knowledge.graph.network import Network


class Graph:
    def __init__(self, db: Database, *, with_findings: bool = True) -> None:
        self._db, self._with_findings = db, with_findings
        self._built: dict[bool, tuple[tuple[int, Holdings | None], Network]] = {}
        self._turn = asyncio.Lock()

    async def network(self, *, with_datasets: bool = True) -> "Network":
        # Late, since listing the tools must not load NetworkX and Polars.
        from datamind.knowledge.graph.automatic import holdings, triples_of
        from datamind.knowledge.graph.network import Network

        async with self._turn:
            held = await holdings(self._db) if with_datasets else None
            if held and not self._with_findings:
                held = replace(held, findings=[])
            # Read before the rows, so that a write between the two costs a rebuild and is not missed.
            state = await store.stamp(self._db), held
            if with_datasets not in self._built or self._built[with_datasets][0] != state:
                automatic = await triples_of(self._db, held) if held else []
                records = await store.records(self._db)
                self._built[with_datasets] = state, await asyncio.to_thread(Network, records, automatic)
            return self._built[with_datasets][1]

    async def mentioned(self, text: str) -> list[Entity]:
        """The entities of stored triples that the text names, the longest name first."""
        network = await self.network(with_datasets=False)
        return await asyncio.to_thread(lambda: [network.entity(name) for name in network.finder.find(text)])

    async def triples(self, search: str = "", limit: int = 50, offset: int = 0) -> TriplePage:
        """The stored triples, and then the datasets'. Each word of `search` has to be in a triple or its sources."""
        network, words = await self.network(), [key(word) for word in search.split()]

        def page() -> TriplePage:
            found = network.triples
            for word in words:
                found = [each for each in found if word in key(" ".join([each.sentence, each.relation, *each.sources]))]
            return TriplePage(triples=found[offset : offset + limit], total=len(found))

        return await asyncio.to_thread(page)

    async def remove(self, triple_id: str) -> None:
        await store.remove(self._db, triple_id)
