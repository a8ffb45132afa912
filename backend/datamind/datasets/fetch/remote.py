"""Fetches a URL or a Kaggle dataset into a folder that lasts as long as the caller needs the file."""

import shutil
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from httpx2 import URL

from datamind.config import FetchSettings
from datamind.datasets.fetch import urls
from datamind.datasets.fetch.addresses import Resolver
from datamind.datasets.fetch.client import open_client
from datamind.datasets.fetch.download import Downloader
from datamind.datasets.fetch.fetched import Fetched, Progress
from datamind.datasets.fetch.kaggle import download_table
from datamind.datasets.fetch.kaggle_reference import Reference, from_page, from_short_form
from datamind.datasets.read.source import known_as
from datamind.errors import StorageError, UnreadableData

PREFIX = ".download-"
ABANDONED_SECONDS = 24 * 3600


@asynccontextmanager
async def fetch_remote(
    source: str, member: str | None, settings: FetchSettings, folder: Path, progress: Progress, guard: Resolver | None
) -> AsyncIterator[Fetched]:
    target = _target(source, member)
    origin = _shown(target)
    with ExitStack() as cleanup:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _remove_abandoned(folder, settings)
            scratch = cleanup.enter_context(TemporaryDirectory(prefix=PREFIX, dir=folder, ignore_cleanup_errors=True))
            async with open_client(settings, guard) as client:
                downloader = Downloader(client, settings, Path(scratch), progress)
                if isinstance(target, Reference):
                    path = await download_table(downloader, target)
                else:
                    path = await downloader.download(urls.behind_github_page(target, settings.github_url))
        except UnreadableData as error:
            raise UnreadableData(f"Cannot fetch {origin}. {error}") from None
        except OSError as error:
            raise StorageError(
                f"Cannot save the download in {folder}: {error.strerror or error}. Check the folder and the disk."
            ) from error
        with known_as(path, origin):
            yield Fetched(path, path.name, origin)


def shown_source(source: str) -> str:
    """A remote source without its secrets, or the reason why it can never be fetched."""
    return _shown(_target(source.strip(), None))


def _shown(target: Reference | URL) -> str:
    return str(target) if isinstance(target, Reference) else urls.shown(target)


def _target(source: str, member: str | None) -> Reference | URL:
    scheme, _, rest = source.partition(":")
    if scheme.lower() == "kaggle":
        reference = from_short_form(rest)
    elif (url := urls.parse(source)).host in ("kaggle.com", "www.kaggle.com"):
        reference = from_page(url)
    else:
        return url
    return reference.with_file(reference.file or member)


def _remove_abandoned(folder: Path, settings: FetchSettings) -> None:
    """A process that was killed could not remove its own download."""
    for old in folder.glob(f"{PREFIX}*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > settings.total_timeout_seconds + ABANDONED_SECONDS:
                shutil.rmtree(old)
