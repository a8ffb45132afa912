"""Which files a tool may read. Every link is followed first."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from datamind.config import Settings
from datamind.db import Database, tables
from datamind.errors import Refused, UnreadableData
from datamind.knowledge.revisions import history

MAX_FILES = 5000
_NOT_THE_USERS = {"node_modules", "__pycache__"}


@dataclass(frozen=True)
class Located:
    """`name` is what the user calls it, which a stored upload's path does not say."""

    path: Path
    name: str


@dataclass(frozen=True)
class Paths:
    db: Database
    settings: Settings
    # A server has none: where it happened to be started says nothing about what its clients may read.
    working_folder: Path | None

    @property
    def uploads(self) -> Path:
        return self.db.folder / "files"

    async def locate(self, given: str) -> Located:
        """An allowed file or folder. A bare name is looked for in the working folder, and then among the uploads."""
        try:
            path = ((self.working_folder or self.uploads) / Path(given).expanduser()).resolve()
            is_there = path.exists()
        except (OSError, RuntimeError, ValueError) as error:
            raise UnreadableData(f"{given[:200]!r} cannot be a path.") from error
        if not is_there and Path(given).name == given and (upload := await self._upload(given)):
            return upload
        self.check(path)
        if not is_there:
            raise UnreadableData(f"There is no file, folder or upload called {given}.{await self._if_published(path)}")
        return Located(path, path.name)

    def check(self, path: Path) -> Path:
        """The real path of something that may be read."""
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self.uploads.resolve()):
            return real
        if real.is_relative_to(self.settings.data.home.resolve()):
            raise Refused(f"{real} is in DataMind's own data folder, which no tool may read.")
        listed = [Path(each).expanduser() for each in self.settings.tools.allowed_paths.split(os.pathsep) if each]
        roots = [root.resolve() for root in (self.working_folder, *listed) if root]
        inside = [real.relative_to(root) for root in roots if real.is_relative_to(root)]
        # Keys and passwords live in hidden files, and the working folder is often the user's home.
        if any(not any(part.startswith(".") for part in each.parts) for each in inside):
            return real
        where = "hidden" if inside else "outside the folders that tools may read"
        raise Refused(f"{real} is {where}. To allow it, add it or its folder to DATAMIND__TOOLS__ALLOWED_PATHS.")

    def files_under(self, folder: Path, *, strict: bool = False) -> list[Path]:
        """In order, without hidden ones. Some may be links, so `check` each before reading it.

        A folder that cannot be listed is passed over, or if `strict`, is an error.
        """
        files: list[Path] = []
        for file in _walk(folder, strict) if folder.is_dir() else [folder]:
            files.append(file)
            if len(files) > MAX_FILES:
                raise UnreadableData(f"{folder} has more than {MAX_FILES:,} files. Add its folders one by one.")
        return files

    async def _if_published(self, missing: Path) -> str:
        """A missing folder never counts as empty, since it may be on a drive that is not mounted."""
        head = await history.head(self.db)
        if head and any(source.uri.startswith(f"{missing.as_uri()}/") for source in head.sources):
            return " Its sources are still published. To drop them, make it again empty and publish it, or roll back."
        return ""

    async def _upload(self, name: str) -> Located | None:
        if (self.uploads / name).is_file():
            return Located(self.check(self.uploads / name), name)
        newest = select(tables.Dataset.original_path).filter_by(filename=name, status="ready", same_as=None)
        async with self.db.read() as session:
            stored = await session.scalar(newest.order_by(tables.Dataset.created_at.desc()).limit(1))
        return Located(self.db.folder / stored, name) if stored else None


def _refuse(error: OSError) -> None:
    name = str(error.filename).encode(errors="replace").decode()
    raise UnreadableData(
        f"The folder {name} cannot be read: {error.strerror}. Make it readable or move it away, and try again."
    ) from error


def _walk(folder: Path, strict: bool) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=_refuse if strict else None):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_THE_USERS)
        # Office keeps a lock file that starts with ~$ beside each open document.
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
