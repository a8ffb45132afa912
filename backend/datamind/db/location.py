"""Where a database and its files are kept."""

import socket
from dataclasses import dataclass, field, replace
from pathlib import Path

from datamind.config import DataSettings

DATABASE_FILE = "datamind.db"
# It stands in the folder in place of DATABASE_FILE, and ties the files to their schema on the server.
SERVER_FILE = "postgres.id"


@dataclass(frozen=True)
class Location:
    """Without a `database_url` the rows are in a SQLite file in the folder, and without a `chroma_url` the index is."""

    folder: Path
    database_url: str | None = field(default=None, repr=False)
    chroma_url: str | None = None
    profile: str = "default"
    part: str = "profile"

    @classmethod
    def of_profile(cls, data: DataSettings) -> "Location":
        url = data.database_url.get_secret_value() if data.database_url else None
        return cls(data.folder, url, data.chroma_url, data.profile)

    @classmethod
    def of_all_profiles(cls, data: DataSettings) -> "Location":
        return replace(cls.of_profile(data), folder=data.home / "global", profile="", part="global")

    def inside(self, part: str) -> "Location":
        """Another database of the same profile."""
        return replace(self, folder=self.folder / part, part=part)

    @property
    def schema(self) -> str:
        return "_".join(filter(None, ["datamind", self.part, self.profile]))

    @property
    def identity(self) -> str:
        """The same in every process that shares this database, and in no other."""
        if self.database_url:
            return (self.folder / SERVER_FILE).read_text().strip()
        return f"{socket.gethostname()} {self.folder.resolve()}"

    @property
    def exists(self) -> bool:
        return (self.folder / DATABASE_FILE).exists() or (self.folder / SERVER_FILE).exists()


def profile_names(data: DataSettings) -> list[str]:
    return sorted(folder.name for folder in data.folder.parent.glob("*") if Location(folder).exists)
