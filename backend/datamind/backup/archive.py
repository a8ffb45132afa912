"""A backup's file: a zip of a data folder on SQLite, and a manifest with each file's checksum."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel

from datamind.errors import StorageError

# It grows when an earlier version could no longer restore the archive. The tables have a version of their own.
FORMAT = 1
MANIFEST_FILE = "datamind-backup.json"
_BLOCK_BYTES = 1 << 20
_IN_A_PROFILE = re.compile(r"(global|profiles/[A-Za-z0-9][A-Za-z0-9_-]*)/.+", re.DOTALL)


class Member(BaseModel):
    size_bytes: int
    sha256: str


class Manifest(BaseModel):
    format: int = FORMAT
    version: str
    created_at: datetime
    # Where each profile's uploaded documents were, as the start of their uris.
    uploads: dict[str, str]
    files: dict[str, Member]

    @property
    def size_bytes(self) -> int:
        return sum(member.size_bytes for member in self.files.values())


@dataclass(frozen=True)
class Summary:
    """What a backup holds. `size_bytes` is its size once unpacked."""

    file: str
    folder: str
    version: str
    created_at: str
    profiles: list[str]
    files: int
    size_bytes: int
    warnings: list[str]

    @classmethod
    def of(cls, manifest: Manifest, file: Path, home: Path, warnings: Sequence[str] = ()) -> "Summary":
        return cls(
            file=str(file),
            folder=str(home),
            version=manifest.version,
            created_at=manifest.created_at.isoformat(timespec="seconds"),
            profiles=sorted(manifest.uploads),
            files=len(manifest.files),
            size_bytes=manifest.size_bytes,
            warnings=list(warnings),
        )


@dataclass
class Writer:
    zip: ZipFile
    files: dict[str, Member] = field(default_factory=dict)
    _states: dict[str, tuple[int, int, int]] = field(default_factory=dict)

    def add(self, name: str, path: Path) -> bool:
        """Whether the archive has it now. A file is copied again only if it has changed."""
        try:
            source = path.open("rb")
        except FileNotFoundError:
            return name in self.files
        with source:
            stat = os.fstat(source.fileno())
            if self._states.get(name) != (state := (stat.st_ino, stat.st_size, stat.st_mtime_ns)):
                self.drop([name])
                with self.zip.open(name, "w", force_zip64=True) as target:
                    self.files[name], self._states[name] = _copy(source, target), state
        return True

    def drop(self, names: Collection[str]) -> None:
        """Their bytes stay, but the zip no longer lists them."""
        for name in self.files.keys() & names:
            self.zip.filelist.remove(self.zip.NameToInfo.pop(name))
            del self.files[name], self._states[name]

    def finish(self, manifest: Manifest) -> None:
        self.zip.writestr(MANIFEST_FILE, manifest.model_dump_json(indent=1))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """For its owner alone, since it holds passwords, and on the disk when this ends."""
    path.touch(mode=0o600)
    with path.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            yield Writer(archive)
        file.flush()
        os.fsync(file.fileno())


@dataclass(frozen=True)
class Reader:
    path: Path
    zip: ZipFile
    manifest: Manifest

    def unpack(self, folder: Path) -> None:
        for name, member in self.manifest.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with _naming_damage(self.path), self.zip.open(name) as source, (folder / name).open("xb") as target:
                if _copy(source, target) != member:
                    raise damaged(self.path, f"{name} does not have its checksum")


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}. Give a file that `datamind backup` made.") from error
    with file:
        if file.read(2) != b"PK":
            raise _foreign(path)
        with _naming_damage(path):
            archive = ZipFile(file)
            manifest = _manifest(path, archive)
        yield Reader(path, archive, manifest)


def stays_inside(name: str) -> bool:
    return "\0" not in name and not {"", ".", ".."} & set(name.split("/"))


def damaged(path: Path, fault: str) -> StorageError:
    return StorageError(f"{path} is damaged: {fault}. Copy it again, or restore another backup.")


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    sizes = {each.filename: each.file_size for each in archive.infolist()}
    if MANIFEST_FILE not in sizes:
        raise _foreign(path)
    try:
        stated = json.loads(archive.read(MANIFEST_FILE))
        # First, since a later format may have other fields.
        if stated["format"] > FORMAT:
            raise StorageError(f"{path} was written by a newer DataMind. Upgrade DataMind to restore it.")
        manifest = Manifest.model_validate(stated)
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, "its manifest cannot be read") from error
    for name, member in manifest.files.items():
        if not (stays_inside(name) and _IN_A_PROFILE.fullmatch(name)):
            raise damaged(path, f"{name!r} is no place in a data folder")
        if sizes.get(name) != member.size_bytes:
            raise damaged(path, f"{name} is missing or has another size")
    return manifest


def _foreign(path: Path) -> StorageError:
    return StorageError(f"{path} is not a DataMind backup. Give a file that `datamind backup` made.")


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    # A flipped bit in a header can make a member look encrypted, or packed by another method.
    except (BadZipFile, EOFError, RuntimeError, UnicodeError, zlib.error) as error:
        raise damaged(path, "it was cut short or altered") from error


def _copy(source: IO[bytes], target: IO[bytes]) -> Member:
    digest, size = hashlib.sha256(), 0
    while block := source.read(_BLOCK_BYTES):
        digest.update(block)
        size += target.write(block)
    return Member(size_bytes=size, sha256=digest.hexdigest())
