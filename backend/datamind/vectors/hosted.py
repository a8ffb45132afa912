"""Embeddings from `openai:NAME`, which may be any compatible server, or from `voyage:NAME`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import httpx2
import numpy as np
from pydantic import BaseModel, FiniteFloat
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, stop_after_attempt

from datamind.errors import RecallUnavailable
from datamind.vectors.embedder import Vectors, normalised

TIMEOUT_SECONDS = 30.0
FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 30
_ATTEMPTS = 3
_BATCH = 64


class _Item(BaseModel):
    index: int
    embedding: list[FiniteFloat]


class _Reply(BaseModel):
    data: list[_Item]


class _TryAgain(RecallUnavailable):
    def __init__(self, message: str, after_seconds: float | None = None) -> None:
        super().__init__(message)
        self.after_seconds = after_seconds


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base: str
    key: str = field(repr=False)

    async def embed(self, texts: Sequence[str], *, is_query: bool) -> Vectors:
        if not re.fullmatch(r"[!-~]*", self.key):
            raise RecallUnavailable("The embedder's key has a space or an unusual character. Copy it again.")
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(_TryAgain), stop=stop_after_attempt(_ATTEMPTS), wait=_pause, reraise=True
        )
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        # What is meant for this machine must not go through a proxy.
        is_local = httpx2.URL(self.base).host in ("localhost", "127.0.0.1", "::1")
        async with httpx2.AsyncClient(headers=headers, timeout=TIMEOUT_SECONDS, trust_env=not is_local) as client:
            batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
            return np.concatenate([await retrying(self._post, client, batch, is_query) for batch in batches])

    async def _post(self, client: httpx2.AsyncClient, texts: Sequence[str], is_query: bool) -> Vectors:
        body = {"model": self.model, "input": list(texts)}
        if self.provider == "voyage":
            body["input_type"] = "query" if is_query else "document"
        try:
            response = await client.post(f"{self.base}/embeddings", json=body)
        except httpx2.RequestError as error:
            fault = "did not answer in time" if isinstance(error, httpx2.TimeoutException) else "cannot be reached"
            raise _TryAgain(f"{self._title} {fault}. Check the connection and DATAMIND__KNOWLEDGE__API_BASE.") from None
        if not response.is_success:
            raise self._refusal(response)
        try:
            items = sorted(_Reply.model_validate_json(response.content).data, key=lambda item: item.index)
            vectors = np.array([item.embedding for item in items], np.float32)
        except ValueError:
            vectors = np.empty(0, np.float32)
        if len(vectors) != len(texts) or not vectors.any(axis=1).all():
            raise RecallUnavailable(
                f"{self._title} did not answer with one vector for each text. Check DATAMIND__KNOWLEDGE__API_BASE."
            )
        return normalised(vectors)

    def _refusal(self, response: httpx2.Response) -> RecallUnavailable:
        """The reply's own words are left out, because servers quote the key in them."""
        status = response.status_code
        said = f"{self._title} answered with HTTP {status}."
        if status in (401, 403):
            return RecallUnavailable(f"{said} Set DATAMIND__KNOWLEDGE__API_KEY to a key that it accepts.")
        if status in (408, 429) or status >= 500:
            after = response.headers.get("retry-after", "")
            message = f"{said} It is busy, or the account's limit is reached. Try again later."
            return _TryAgain(message, float(after) if after.isdecimal() else None)
        return RecallUnavailable(f"{said} Check DATAMIND__KNOWLEDGE__EMBEDDER and DATAMIND__KNOWLEDGE__API_BASE.")

    @property
    def _title(self) -> str:
        return f"The embedder {self.provider}:{self.model} at {httpx2.URL(self.base).netloc.decode()}"


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.after_seconds if isinstance(error, _TryAgain) else None
    return min(FIRST_PAUSE_SECONDS * state.attempt_number if asked is None else asked, _LONGEST_PAUSE_SECONDS)
