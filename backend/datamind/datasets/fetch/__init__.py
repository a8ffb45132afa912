"""Turns a source (a path, a URL or a Kaggle dataset) into a local file."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from datamind.config import FetchSettings
from datamind.datasets.fetch.addresses import Resolver, resolve
from datamind.datasets.fetch.fetched import Fetched, Progress, safe_name
from datamind.errors import UnreadableData

__all__ = ["Fetched", "Progress", "Resolver", "check_remote", "fetch"]

REMOTE = re.compile(r"(?:https?|kaggle):", re.IGNORECASE)
OTHER_SCHEME = re.compile(r"([a-z][a-z0-9+.-]{1,30})://", re.IGNORECASE)
BARE_HOST = re.compile(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|gov|edu|io))/", re.IGNORECASE)


@asynccontextmanager
async def fetch(
    source: str,
    settings: FetchSettings,
    folder: Path,
    progress: Progress,
    *,
    trusted: bool,
    member: str | None = None,
    resolver: Resolver = resolve,
) -> AsyncIterator[Fetched]:
    """The source as a local file. A download lies under `folder` and is removed on exit.

    A source is `trusted` when the user typed it at their own command line. Any other may name neither a local
    file nor a private address, which `resolver` looks up. `member` picks a Kaggle dataset's file.
    """
    if not REMOTE.match(source.strip()):
        yield _local(source, trusted)
        return
    # Late, so that a local path does not wait for the HTTP client to load.
    from datamind.datasets.fetch.remote import fetch_remote

    guard = None if trusted or settings.allow_private else resolver
    async with fetch_remote(source.strip(), member, settings, folder, progress, guard) as fetched:
        yield fetched


def check_remote(source: str) -> str:
    """Refuse at once what an untrusted fetch would refuse unseen. Returns the source without its secrets."""
    from datamind.datasets.fetch.remote import shown_source

    if not REMOTE.match(source.strip()):
        _check_local(source, trusted=False)
    return shown_source(source)


def _check_local(source: str, trusted: bool) -> None:
    if scheme := OTHER_SCHEME.match(source.strip()):
        raise UnreadableData(
            f"{scheme[0]} addresses are not supported. Give a file's path, an http(s) URL or kaggle:owner/slug."
        )
    if not trusted:
        raise UnreadableData("The source must be an http(s) URL or kaggle:owner/slug. Upload a local file instead.")
    if not source.strip():
        raise UnreadableData("The source is empty. Give a file's path, an http(s) URL or kaggle:owner/slug.")


def _local(source: str, trusted: bool) -> Fetched:
    _check_local(source, trusted)
    try:
        path = Path(source).expanduser().absolute()
    except RuntimeError:
        # No user has that name, so the tilde belongs to the file's: Excel's ~$book.xlsx, say.
        path = Path(source).absolute()
    if (host := BARE_HOST.match(source)) and not Path(host[0]).exists():
        raise UnreadableData(f"There is no folder {host[0]}. If this is a web address, put https:// before it.")
    return Fetched(path, safe_name(path.name), str(path))
