"""A model server's address and key, and what its failures mean to the user."""

import ipaddress
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from datamind.config import LLMSettings
from datamind.errors import BadReply, ModelError, ModelUnavailable, PromptTooLarge
from datamind.llm.transport import TryAgain

_CHECK_SECONDS = 10
_WRONG_KEY = re.compile(r"API_KEY_INVALID|API key not valid")
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low")
_TOO_LARGE = re.compile(r"request too large|context.(length|size|window)|prompt is too long|input token count", re.I)
_BAD_CALL = re.compile(r"tool_use_failed|error parsing tool call")
_BUSY = re.compile(r"overloaded_error|server_error|\bapi_error")
_RETRY_HINT = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")


@dataclass(frozen=True)
class Service:
    title: str
    model: str
    base: str
    key: str = field(default="", repr=False)
    key_variable: str = "DATAMIND__LLM__API_KEY"
    if_unreachable: str = "Check the connection and DATAMIND__LLM__API_BASE."
    if_unknown: str = "Check the name against the provider's list of models."

    def __post_init__(self) -> None:
        try:
            url = httpx.URL(self.base)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise ModelUnavailable(
                f"{self.base.rpartition('@')[2]!r} is not an address for {self.title}. "
                "Set DATAMIND__LLM__API_BASE to one such as http://localhost:8000/v1."
            )
        if not re.fullmatch(r"[!-~]*", self.key):
            raise ModelUnavailable(
                f"The key in {self.key_variable} has a space or an unusual character. Copy it again."
            )

    @property
    def hosted(self) -> bool:
        """Whether requests leave this machine. Those that do not must not go through a proxy either."""
        host = httpx.URL(self.base).host
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host != "localhost"
        return not (address.is_loopback or address.is_unspecified)

    @property
    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    async def look_up(self, route: str, headers: Mapping[str, str], body: Any = None) -> httpx.Response:
        """A quick request that spends no tokens. Raises only for a server out of reach or a wrong key."""
        try:
            async with httpx.AsyncClient(timeout=_CHECK_SECONDS, trust_env=self.hosted) as client:
                response = await client.request(
                    "POST" if body else "GET", self.base + route, headers=headers, json=body
                )
        except httpx.RequestError:
            raise self.unreachable() from None
        if response.status_code == 401 or _WRONG_KEY.search(response.text):
            raise self.refusal(response.status_code, response.text, response.headers)
        return response

    def unreachable(self) -> ModelUnavailable:
        place = httpx.URL(self.base).netloc.decode()
        return ModelUnavailable(f"{self.title} is not answering at {place}. {self.if_unreachable}")

    def broke_off(self) -> TryAgain:
        return TryAgain(ModelUnavailable(f"{self.title} stopped in the middle of its reply. Try again."))

    def unknown_model(self, offered: Sequence[str] = ()) -> ModelUnavailable:
        step = f"Choose one that it has, such as {', '.join(offered)}." if offered else self.if_unknown
        return ModelUnavailable(f"{self.title} has no model {self.model!r}. {step}")

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # The original may quote the key.
            raise self._explain(error) from None

    def _explain(self, error: Exception) -> ModelError:
        """Goes by HTTP status, since each SDK has its own exceptions and LangChain wraps only some of them."""
        for cause in _causes(error):
            said = f"{cause} {getattr(cause, 'body', '')}"
            if _BAD_CALL.search(said):
                return BadReply(f"{self.title} could not read the tool call that {self.model} wrote.")
            status = getattr(cause, "status_code", None) or getattr(cause, "code", None)
            if isinstance(status, int) and status >= 400:
                return self.refusal(status, str(cause), getattr(getattr(cause, "response", None), "headers", {}))
            # By name, because the SDKs are split between httpx and httpx2.
            kinds = {kind.__name__ for kind in type(cause).__mro__}
            if {"TransportError", "ConnectionError"} & kinds:
                return TryAgain(self.unreachable())
            if "IncompleteStreamError" in kinds:
                return self.broke_off()
            # A stream has been given status 200 before it fails, so only its words tell what went wrong.
            if _BUSY.search(said):
                return self._failing("is failing", f"It said: {self._quote(str(cause))}")
            if _NO_CREDIT.search(said) or _TOO_LARGE.search(said):
                return self.refusal(400, said, {})
        return ModelError(f"{self.title} gave no usable answer: {self._quote(str(error) or type(error).__name__)}")

    def refusal(self, status: int, text: str, headers: Mapping[str, str]) -> ModelError:
        said = f"It said (HTTP {status}): {self._quote(text)}"
        if status == 401 or _WRONG_KEY.search(text):
            return ModelUnavailable(f"{self.title} did not accept the key. Put a valid one in {self.key_variable}.")
        if status in (402, 403) or _NO_CREDIT.search(text):
            return ModelUnavailable(f"{self.title} refused this account. Check its credit and permissions. {said}")
        if status == 404:
            return self.unknown_model()
        if status == 413 or (status in (400, 429) and _TOO_LARGE.search(text) and not _RETRY_HINT.search(text)):
            return PromptTooLarge(
                f"The prompt is past {self.title}'s limit. Lower DATAMIND__LLM__CONTEXT_TOKENS. {said}"
            )
        if "json_validate_failed" in text:
            return BadReply(f"{self.title} could not fit a reply to the schema within the token limit.")
        if status in (408, 409, 429) or status >= 500:
            state = "is limiting the rate of requests" if status == 429 else "is failing"
            return self._failing(state, said, _retry_after(headers, text))
        return ModelError(f"{self.title} refused the request. {said}")

    def _failing(self, state: str, said: str, wait: float | None = None) -> TryAgain:
        return TryAgain(ModelError(f"{self.title} {state}. Try again later, or choose another model. {said}"), wait)

    def _quote(self, text: str) -> str:
        return " ".join((text.replace(self.key, "[key]") if self.key else text).split())[:300]


def configured(
    title: str,
    model: str,
    settings: LLMSettings,
    *,
    base: str,
    base_variables: Sequence[str],
    key_variables: Sequence[str],
) -> Service:
    """DataMind's settings win over the provider's usual variables. Only the provider's own address needs a key."""
    bases = [settings.api_base, *map(os.environ.get, base_variables), base]
    address = next(filter(None, bases)).strip().rstrip("/")
    keys = {"DATAMIND__LLM__API_KEY": settings.api_key.get_secret_value() if settings.api_key else ""}
    keys |= {variable: os.environ.get(variable, "") for variable in key_variables}
    variable = next((variable for variable, key in keys.items() if key.strip()), key_variables[0])
    if not keys[variable].strip() and address == base:
        raise ModelUnavailable(f"{title} needs a key. Set {variable} or DATAMIND__LLM__API_KEY.")
    return Service(title, model, address, keys[variable].strip(), variable)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return float(hint[1]) if (hint := _RETRY_HINT.search(text)) else None
