"""Where vectors are searched. A store is a copy of vectors that are kept elsewhere, so it may always be discarded."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
from filelock import FileLock, Timeout

from datamind.errors import RecallUnavailable
from datamind.vectors.chroma import open_chroma
from datamind.vectors.embedder import Vectors


class Store(Protocol):
    @property
    def is_lost(self) -> bool:
        """Whether it has to be opened and filled again."""

    def ids(self) -> set[str]: ...

    def add(self, ids: Sequence[str], vectors: Vectors) -> None: ...

    def remove(self, ids: Collection[str]) -> None: ...

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        """The cosine of each of the nearest ids, highest first."""


@contextmanager
def open_store(folder: Path, name: str, *, afresh: bool = False) -> Iterator[Store]:
    """The Chroma store in `folder`, or an empty one in memory while another process has that open.

    Chroma does not see another process's writes, and can lose them. Each `name` has its own vectors, and `afresh`
    discards them all.
    """
    with ExitStack() as held:
        store: Store
        try:
            held.enter_context(FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False))
            store = held.enter_context(open_chroma(folder, name, afresh=afresh))
        except Timeout:
            store = MemoryStore()
        except OSError as error:
            raise RecallUnavailable(
                f"Cannot keep the {folder.name} index in {folder}: {error}. Check the folder and the free disk space."
            ) from error
        yield store


class MemoryStore:
    """Compares with every vector, which takes less time than building a graph of them for one command would."""

    is_lost = False

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._vectors: Vectors = np.empty((0, 0), np.float32)

    def ids(self) -> set[str]:
        return set(self._ids)

    def add(self, ids: Sequence[str], vectors: Vectors) -> None:
        self._vectors = np.concatenate([self._vectors, vectors]) if self._ids else vectors
        self._ids += ids

    def remove(self, ids: Collection[str]) -> None:
        kept = [at for at, each in enumerate(self._ids) if each not in ids]
        self._ids, self._vectors = [self._ids[at] for at in kept], self._vectors[kept]

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        if not self._ids:
            return {}
        cosines = np.einsum("ij,j->i", self._vectors, vector)
        return {self._ids[at]: float(cosines[at]) for at in np.argsort(-cosines)[:count]}
