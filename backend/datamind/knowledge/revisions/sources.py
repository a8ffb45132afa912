"""The files of a folder as sources: their uris, their versions and their text."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from datamind.datasets.read.source import readable_size
from datamind.datasets.store import hash_file
from datamind.errors import Refused, UnreadableData
from datamind.knowledge.kb.reading import SUFFIXES, fingerprint
from datamind.knowledge.revisions.shapes import File
from datamind.knowledge.sql.model import TABLE_SUFFIXES

_SCHEME = "file://"


@dataclass
class Folder:
    """What a folder held when it was scanned. Everything is by uri."""

    uri: str
    files: dict[str, File] = field(default_factory=dict)
    # Where each is read, after links are followed.
    paths: dict[str, Path] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    skipped: int = 0

    @property
    def versions(self) -> dict[str, str]:
        return {uri: file.version for uri, file in self.files.items()}

    def covers(self, uri: str) -> bool:
        return uri.startswith(self.uri.removesuffix("/") + "/")


def scan(top: Path, paths: Iterable[Path], check: Callable[[Path], Path]) -> Folder:
    """`check` gives the real path of a file that may be read."""
    folder = Folder(top.as_uri())
    for path in paths:
        uri = path.as_uri()
        if not path.name.lower().endswith((*SUFFIXES, *TABLE_SUFFIXES)):
            folder.skipped += 1
            continue
        try:
            folder.paths[uri] = check(path)
            folder.files[uri] = describe(uri, folder.paths[uri])
        except (Refused, UnreadableData) as error:
            folder.failed[uri] = str(error).encode(errors="replace").decode()
    return folder


def describe(uri: str, path: Path) -> File:
    name = name_of(uri)
    if not name.lower().endswith(TABLE_SUFFIXES):
        version, size = fingerprint(path, name)
        return File(uri=uri, version=version, kind="document", size_bytes=size)
    size = readable_size(path)
    try:
        return File(uri=uri, version=hash_file(path), kind="table", size_bytes=size)
    except OSError as error:
        raise UnreadableData(f"{name} cannot be read: {error.strerror}.") from error


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """Each source whose version differs, and how."""
    return [
        f"{uri} ({'new' if uri not in before else 'changed' if uri in after else 'gone'})"
        for uri in sorted({*before, *after})
        if before.get(uri) != after.get(uri)
    ]


def name_of(uri: str) -> str:
    return unquote(uri.rpartition("/")[2])


def path_of(uri: str) -> str:
    """A path is given back as it is."""
    return os.fsdecode(unquote_to_bytes(uri.removeprefix(_SCHEME))) if uri.startswith(_SCHEME) else uri
