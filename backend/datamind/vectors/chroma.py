"""The persistent store, for the one process that holds its lock.

Chroma's native code can crash on a damaged file, or quietly find nothing. So a store is sealed with its files'
checksums when it is closed, and is opened again only if they still match.
"""

import hashlib
import shutil
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datamind.errors import IndexDamaged
from datamind.vectors.embedder import Vectors

if TYPE_CHECKING:
    import chromadb

_SEAL = "checksums"
_BATCH = 5000
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class ChromaStore:
    collection: "chromadb.Collection"
    is_lost = False

    def ids(self) -> set[str]:
        pages = range(0, self.collection.count(), _BATCH)
        return {each for at in pages for each in self.collection.get(include=[], offset=at, limit=_BATCH)["ids"]}

    def add(self, ids: Sequence[str], vectors: Vectors) -> None:
        for at in range(0, len(ids), _BATCH):
            self.collection.upsert(list(ids[at : at + _BATCH]), vectors[at : at + _BATCH])

    def remove(self, ids: Collection[str]) -> None:
        listed = list(ids)
        for at in range(0, len(listed), _BATCH):
            self.collection.delete(listed[at : at + _BATCH])

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        found: Any = self.collection.query(vector, n_results=count, include=["distances"])
        return {each: 1 - distance for each, distance in zip(found["ids"][0], found["distances"][0], strict=True)}


def client_settings() -> "chromadb.config.Settings":
    import chromadb.config

    # Chroma would otherwise take settings from the working folder's .env.
    return chromadb.config.Settings(anonymized_telemetry=False, _env_file=None)


def collection_of(client: Any, name: str) -> "chromadb.Collection":
    collection: chromadb.Collection = client.get_or_create_collection(
        hashlib.sha256(name.encode()).hexdigest()[:16],
        configuration={"hnsw": {"space": "cosine"}},
        embedding_function=None,
    )
    return collection


@contextmanager
def open_chroma(folder: Path, name: str, *, afresh: bool) -> Iterator[ChromaStore]:
    """Raises IndexDamaged after discarding a store that cannot be trusted, so that the next try starts an empty one."""
    # The mark tells a deleted store from one that was never made, as beside a restored database.
    seal, mark = folder / _SEAL, folder.with_suffix(".made")
    fault = None if afresh else _fault(folder, was_made=mark.exists())
    # Without a seal, its last process was killed, perhaps in the middle of a write.
    if afresh or fault or not seal.exists():
        _empty(folder)
    if fault:
        raise IndexDamaged(f"The {folder.name} index in {folder} was {fault}.")
    seal.unlink(missing_ok=True)
    mark.touch()

    import chromadb

    client: Any = chromadb.PersistentClient(folder, client_settings())
    try:
        yield ChromaStore(collection_of(client, name))
    finally:
        client.close()
    # A store that cannot be sealed is only rebuilt the next time.
    with suppress(OSError):
        unfinished = seal.with_suffix(".partial")
        unfinished.write_bytes(_checksums(folder))
        unfinished.replace(seal)


def _fault(folder: Path, *, was_made: bool) -> str | None:
    if not folder.exists():
        return "missing" if was_made else None
    seal = folder / _SEAL
    return "damaged" if not folder.is_dir() or (seal.exists() and seal.read_bytes() != _checksums(folder)) else None


def _empty(folder: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)
    folder.mkdir()


def _checksums(folder: Path) -> bytes:
    # Not SQLite's journals, which come and go, nor what a file browser leaves behind.
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".sqlite3", ".bin", ".pickle"))
    return "".join(f"{_checksum(path):08x} {path.relative_to(folder).as_posix()}\n" for path in files).encode()


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
