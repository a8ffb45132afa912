"""A store on a Chroma server, which any number of processes can use at once."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from datamind.errors import RecallUnavailable
from datamind.vectors.chroma import ChromaStore, client_settings, collection_of
from datamind.vectors.embedder import Vectors

_CONNECT_SECONDS = 5
_CALL_SECONDS = 60


@dataclass
class ServerStore:
    url: str
    store: ChromaStore
    is_lost: bool = False

    def ids(self) -> set[str]:
        with self._calling():
            return self.store.ids()

    def add(self, ids: Sequence[str], vectors: Vectors) -> None:
        with self._calling():
            self.store.add(ids, vectors)

    def remove(self, ids: Collection[str]) -> None:
        with self._calling():
            self.store.remove(ids)

    def nearest(self, vector: Vectors, count: int) -> dict[str, float]:
        with self._calling():
            return self.store.nearest(vector, count)

    @contextmanager
    def _calling(self) -> Iterator[None]:
        try:
            with _reaching(self.url):
                yield
        except RecallUnavailable:
            # The server may come back empty.
            self.is_lost = True
            raise


@contextmanager
def open_server_store(url: str, name: str, *, afresh: bool) -> Iterator[ServerStore]:
    import chromadb

    with _reaching(url):
        # Chroma's client waits for ever, and has no setting for that.
        httpx.get(f"{url}/api/v2/heartbeat", timeout=_CONNECT_SECONDS).raise_for_status()
        client: Any = chromadb.HttpClient(url, settings=client_settings())
        client._server._session.timeout = httpx.Timeout(_CALL_SECONDS, connect=_CONNECT_SECONDS)
    with closing(client):
        with _reaching(url):
            if afresh:
                client.delete_collection(collection_of(client, name).name)
            collection = collection_of(client, name)
        yield ServerStore(url, ChromaStore(collection))


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    # Chroma's client raises its own errors, httpx's, ValueError and bare Exception.
    except Exception as error:
        host = httpx.URL(url).netloc.decode()
        raise RecallUnavailable(
            f"The Chroma server at {host} cannot be used ({type(error).__name__}). "
            "Check it and DATAMIND__DATA__CHROMA_URL."
        ) from error
