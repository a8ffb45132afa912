"""The HTTP client, which for a URL from someone else connects only to addresses that it has checked."""

import asyncio

import httpx2

from datamind.config import FetchSettings
from datamind.datasets.fetch.addresses import Address, Resolver, checked_addresses
from datamind.errors import InvalidSetting

HEADERS = {"User-Agent": "datamind", "Accept-Encoding": "gzip"}


def open_client(settings: FetchSettings, guard: Resolver | None) -> httpx2.AsyncClient:
    """With a guard, the environment's proxy is not used: it would look the name up again for itself."""
    try:
        return httpx2.AsyncClient(
            headers=HEADERS,
            timeout=httpx2.Timeout(settings.read_timeout_seconds, connect=settings.connect_timeout_seconds),
            transport=PinnedTransport(settings, guard) if guard else None,
            trust_env=guard is None,
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise InvalidSetting(
            "The proxy or the certificates in the environment cannot be used. Check that HTTPS_PROXY, HTTP_PROXY "
            "and ALL_PROXY are http(s) URLs, and that SSL_CERT_FILE is a PEM file."
        ) from error


class PinnedTransport(httpx2.AsyncHTTPTransport):
    """Looks each request's host up once, so that the address that was checked is the one that is reached."""

    def __init__(self, settings: FetchSettings, resolver: Resolver) -> None:
        # The pool knows a connection by its address, and would lend one name's TLS session to another.
        super().__init__(limits=httpx2.Limits(max_keepalive_connections=0))
        self._resolver = resolver
        self._seconds = settings.connect_timeout_seconds
        self._private_hosts = settings.private_hosts.lower().replace(",", " ").split()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        host = request.url.raw_host.decode()
        failure: httpx2.TransportError = httpx2.ConnectError("the name has no address")
        for address in await self._look_up(host):
            pinned = httpx2.Request(
                request.method,
                request.url.copy_with(host=str(address)),
                headers=request.headers,
                extensions={**request.extensions, "sni_hostname": host.removesuffix(".")},
            )
            try:
                return await super().handle_async_request(pinned)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                failure = error
        raise failure

    async def _look_up(self, host: str) -> list[Address]:
        try:
            async with asyncio.timeout(self._seconds):
                return await checked_addresses(host, self._resolver, self._private_hosts)
        except TimeoutError as error:
            raise httpx2.ConnectTimeout("the name was not looked up in time") from error
        except OSError as error:
            raise httpx2.ConnectError(str(error)) from error
