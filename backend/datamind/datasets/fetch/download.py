"""Saves one URL's content as a file, within the limits."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass
from email.message import Message
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import BinaryIO

import httpx2

from datamind.config import FetchSettings
from datamind.datasets.fetch import failures
from datamind.datasets.fetch.fetched import Progress, safe_name
from datamind.datasets.fetch.urls import is_fetchable
from datamind.datasets.read.reader import HTML
from datamind.errors import UnreadableData

MAX_REDIRECTS = 10
SNIFFED_BYTES = 1024
PROGRESS_SECONDS = 0.1


@dataclass(frozen=True)
class Downloader:
    client: httpx2.AsyncClient
    settings: FetchSettings
    scratch: Path
    progress: Progress

    async def download(self, url: httpx2.URL, authorization: str | None = None) -> Path:
        """The URL's content, in a new folder under `scratch`."""
        self.progress(f"Connecting to {url.host}", None, None)
        headers = {"Authorization": authorization} if authorization else {}
        try:
            async with asyncio.timeout(self.settings.total_timeout_seconds):
                request = self.client.build_request("GET", url, headers=headers)
                async with aclosing(await self._follow(request)) as response:
                    if response.status_code not in (200, 203):
                        raise failures.refusal(response)
                    path = Path(mkdtemp(dir=self.scratch)) / _file_name(url, response)
                    with path.open("wb") as file:
                        await self._save(response, file, f"Downloading {path.name}")
                    return path
        except TimeoutError:
            raise failures.too_slow(self.settings) from None

    async def _follow(self, request: httpx2.Request) -> httpx2.Response:
        """The client could follow redirects itself, but would read each one's body into memory without a limit."""
        for _ in range(MAX_REDIRECTS + 1):
            try:
                response = await self.client.send(request, stream=True)
            except httpx2.RequestError as error:
                raise failures.no_answer(error, request.url.netloc.decode(), self.settings) from None
            except (httpx2.InvalidURL, UnicodeError):
                raise _bad_redirect() from None
            if not response.has_redirect_location:
                return response
            await response.aclose()
            if response.next_request is None:
                raise _bad_redirect()
            # The client has dropped the Authorization header from this one if it goes to another origin.
            request = response.next_request
            if not is_fetchable(request.url):
                raise _bad_redirect()
        raise UnreadableData(
            f"It redirects more than {MAX_REDIRECTS} times, as a sign-in loop does. "
            "Download it in a browser and give the file."
        )

    async def _save(self, response: httpx2.Response, file: BinaryIO, label: str) -> None:
        length = response.headers.get("Content-Length", "")
        expected = int(length) if length.isdecimal() else None
        self._check_size(expected or 0)
        self.progress(label, 0, expected)
        start, reported = b"", time.monotonic()
        try:
            async with aclosing(response.aiter_bytes()) as blocks:
                async for block in blocks:
                    self._check_size(max(file.tell() + len(block), response.num_bytes_downloaded))
                    if len(start) < SNIFFED_BYTES:
                        start += block[:SNIFFED_BYTES]
                        _refuse_page(start, response)
                    file.write(block)
                    if time.monotonic() - reported > PROGRESS_SECONDS:
                        self.progress(label, response.num_bytes_downloaded, expected)
                        reported = time.monotonic()
        except httpx2.TimeoutException:
            raise failures.stalled(self.settings) from None
        except httpx2.RequestError:
            raise failures.cut_off(response.num_bytes_downloaded, expected) from None
        self.progress(label, response.num_bytes_downloaded, expected)

    def _check_size(self, size: int) -> None:
        if size > self.settings.max_mb * 10**6:
            raise failures.too_large(self.settings)


def _bad_redirect() -> UnreadableData:
    return UnreadableData("It redirects to something other than an http(s) URL. Ask for a direct link to the file.")


def _refuse_page(start: bytes, response: httpx2.Response) -> None:
    """Content-Type alone does not decide: many scripts that export CSV leave it at text/html."""
    text = start.decode("utf-8-sig", "replace").lstrip()
    declared = response.headers.get("Content-Type", "").lower().startswith("text/html")
    if HTML.match(text) or (declared and text.startswith("<") and "</" in text):
        raise UnreadableData(
            "It is an HTML page, not data. Give the address behind the page's Download or Raw button, "
            "or, if it needs a sign-in, download the file in a browser."
        )


def _file_name(asked: httpx2.URL, response: httpx2.Response) -> str:
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    names = [PurePosixPath(url.path.partition(";")[0]) for url in (asked, response.url)]
    named = next((name for name in names if name.suffix), names[0])
    return safe_name(header.get_filename() or named.name or asked.host)
