"""Words each way that a download fails as a cause and a next step."""

import socket
import ssl
from collections.abc import Iterator
from http.client import responses

import httpx2

from datamind.config import FetchSettings
from datamind.errors import UnreadableData

NO_ACCESS = "The file needs a sign-in, or the link has expired. Download it in a browser and give the file."
NO_FILE = "Check the address. If the file is private, download it in a browser and give the file."
ADVICE = {401: NO_ACCESS, 403: NO_ACCESS, 404: NO_FILE, 410: NO_FILE, 407: "Put the proxy's sign-in in HTTPS_PROXY."}


class Refused(UnreadableData):
    """The server answered, but not with the file."""

    def __init__(self, status: int, advice: str) -> None:
        super().__init__(f"The server answered {status} ({responses.get(status, 'unknown')}). {advice}")
        self.status = status


def refusal(response: httpx2.Response) -> Refused:
    status, wait = response.status_code, response.headers.get("Retry-After", "")
    if status in (202, 408, 429) or status >= 500:
        when = f"in {wait} seconds" if wait.isdecimal() and len(wait) < 7 else "later"
        return Refused(status, f"Try again {when}.")
    return Refused(status, ADVICE.get(status, "Check that the address downloads a whole file in a browser."))


def too_large(settings: FetchSettings) -> UnreadableData:
    return UnreadableData(
        f"It is over the limit of {settings.max_mb:,} MB. Choose a smaller file, or raise DATAMIND__FETCH__MAX_MB."
    )


def too_slow(settings: FetchSettings) -> UnreadableData:
    return UnreadableData(
        f"It did not finish in {settings.total_timeout_seconds:g} seconds. "
        "Try again, or raise DATAMIND__FETCH__TOTAL_TIMEOUT_SECONDS."
    )


def stalled(settings: FetchSettings) -> UnreadableData:
    return UnreadableData(
        f"The server sent nothing for {settings.read_timeout_seconds:g} seconds. "
        "Try again, or raise DATAMIND__FETCH__READ_TIMEOUT_SECONDS."
    )


def cut_off(received: int, expected: int | None) -> UnreadableData:
    share = f"{received:,} of {expected:,}" if expected else f"{received:,}"
    return UnreadableData(f"The download was cut off or damaged after {share} bytes. Try again.")


def no_answer(error: httpx2.RequestError, host: str, settings: FetchSettings) -> UnreadableData:
    """The error's own text is left out, since it may quote a header or a URL."""
    if isinstance(error, httpx2.ConnectTimeout):
        return UnreadableData(
            f"There was no connection to {host} within {settings.connect_timeout_seconds:g} seconds. "
            "Check the network, or raise DATAMIND__FETCH__CONNECT_TIMEOUT_SECONDS."
        )
    if isinstance(error, httpx2.TimeoutException):
        return stalled(settings)
    if isinstance(error, httpx2.ProxyError):
        return UnreadableData(f"The proxy would not connect to {host}. Check HTTPS_PROXY and NO_PROXY.")
    for cause in _causes(error):
        if isinstance(cause, socket.gaierror):
            return UnreadableData(f"The name {host} was not found. Check its spelling and the network.")
        if isinstance(cause, ssl.SSLCertVerificationError):
            return UnreadableData(
                f"The certificate of {host} could not be verified ({cause.verify_message.rstrip('.')}). "
                "If your organisation issues its own, set SSL_CERT_FILE to its authority's certificate."
            )
    if isinstance(error, httpx2.ConnectError):
        return UnreadableData(
            f"The connection to {host} failed. Check the port, http:// against https://, the network and any proxy."
        )
    return UnreadableData(f"There was no valid answer from {host}. Check the address and try again.")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
