"""Downloads a Kaggle dataset and takes the wanted table out of its archive."""

import asyncio
import shlex
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from datamind.datasets.fetch.download import Downloader
from datamind.datasets.fetch.failures import Refused
from datamind.datasets.fetch.fetched import safe_name
from datamind.datasets.fetch.kaggle_credentials import RENEW, find_credentials
from datamind.datasets.fetch.kaggle_reference import Reference
from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.unpack import DATA_SUFFIXES, WORKBOOK_PARTS, unzip
from datamind.errors import UnreadableData
from datamind.methods.words import first_few

LISTED_FILES = 30


async def download_table(downloader: Downloader, reference: Reference) -> Path:
    """The table's own bytes, so that it is the same dataset as that file from anywhere else."""
    if reference.file:
        try:
            path = await _download(downloader, reference)
        except Refused as refused:
            # The whole archive can still match the name without its folder, or list what there is.
            if refused.status != 404:
                raise
        else:
            return await asyncio.to_thread(_take_file, path, reference)
    path = await _download(downloader, reference.with_file(None))
    downloader.progress(f"Unpacking {path.name}", None, None)
    return await asyncio.to_thread(_take_from_dataset, path, reference)


async def _download(downloader: Downloader, reference: Reference) -> Path:
    credentials = find_credentials()
    url = reference.url(downloader.settings.kaggle_url)
    try:
        return await downloader.download(url, credentials.authorization if credentials else None)
    except Refused as refused:
        if refused.status not in (401, 403, 404):
            raise
        # Kaggle does not tell a private dataset from one that does not exist.
        if credentials is None:
            advice = "Check the dataset's name. If it needs a sign-in, set KAGGLE_API_TOKEN to your Kaggle token."
        elif refused.status == 401:
            advice = f"Kaggle did not accept the credentials in {credentials.place}. {RENEW}"
        else:
            advice = f"Check the dataset's name, and that the account in {credentials.place} can download it."
        raise Refused(refused.status, advice) from None


def _take_file(path: Path, reference: Reference) -> Path:
    """Kaggle sends a small file as it is, and a large one in a zip."""
    sizes = _files_in(path)
    name = safe_name(str(reference.file))
    # That zip holds the file without its folders.
    if packed := _named(sizes, name):
        return _extract(path, packed[0])
    return path.rename(path.with_name(name))


def _take_from_dataset(path: Path, reference: Reference) -> Path:
    sizes = _files_in(path)
    name = _choose(sizes or {path.name: path.stat().st_size}, reference)
    return _extract(path, name) if sizes else path


def _files_in(path: Path) -> dict[str, int]:
    """Each file's size. Nothing for what is not a sound archive: the reader knows what to say about that."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
    except zipfile.BadZipFile:
        return {}
    if WORKBOOK_PARTS & {entry.filename for entry in entries}:
        return {}
    return {
        entry.filename: entry.file_size
        for entry in entries
        if not entry.is_dir() and not PurePosixPath(entry.filename).name.startswith(".")
    }


def _named(sizes: dict[str, int], file: str) -> list[str]:
    if file in sizes:
        return [file]
    return [name for name in sizes if f"/{name}".casefold().endswith(f"/{file}".casefold())]


def _choose(sizes: dict[str, int], reference: Reference) -> str:
    tables = [name for name in sizes if PurePosixPath(name).suffix.lower() in DATA_SUFFIXES] or list(sizes)
    matches = _named(sizes, reference.file) if reference.file else tables
    if len(matches) == 1:
        return matches[0]
    choices = sorted(matches or tables, key=lambda name: (-sizes[name], name))
    problem = f"It has {len(matches):,} files to choose from:" if matches else "There is no such file. It has"
    files = first_few((f"{name!r} ({sizes[name]:,} bytes)" for name in choices), LISTED_FILES)
    example = shlex.quote(str(reference.with_file(choices[0])))
    raise UnreadableData(f"{problem} {files}. Name one, as in {example}")


def _extract(path: Path, name: str) -> Path:
    """One layer only: a file that is itself packed must stay the file that its author uploaded."""
    table = Path(mkdtemp(dir=path.parent)) / safe_name(name)
    try:
        with zipfile.ZipFile(path) as archive:
            unzip(archive, table, name, Remarks())
    except (EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise UnreadableData(f"Its archive is damaged ({error}). Try again.") from error
    path.unlink()
    return table
