"""An embedding model that is loaded when it is first used, and then shared."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from datamind.errors import RecallUnavailable
from datamind.vectors.embedder import Embedder, Vectors, load_embedder


@dataclass
class Embedding:
    name: str
    announce: Callable[[str], None] = lambda activity: None
    _loaded: Embedder | RecallUnavailable | None = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def embedder(self) -> Embedder:
        """A download that failed is not tried again by this process."""
        async with self._turn:
            if self._loaded is None:
                try:
                    self._loaded = await load_embedder(self.name, self.announce)
                except RecallUnavailable as error:
                    self._loaded = error
        if isinstance(self._loaded, RecallUnavailable):
            raise self._loaded
        return self._loaded

    async def embed(self, texts: Sequence[str]) -> Vectors:
        return await asyncio.to_thread(await self.embedder(), texts)
