"""What a fetch gives back."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# What is happening, the bytes done, and the bytes in all where the server said.
Progress = Callable[[str, int | None, int | None], None]

MAX_NAME_BYTES = 200


@dataclass(frozen=True)
class Fetched:
    """`name` and `origin` are safe to show and to store: neither holds a credential."""

    path: Path
    name: str
    origin: str


def safe_name(name: str) -> str:
    """A name that someone else chose, as one file name that cannot steer a terminal or leave its folder."""
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1]
    visible = "".join(letter for letter in last if unicodedata.category(letter) == "Zs" or letter.isprintable())
    # The end is kept, since it has the suffix.
    return visible.encode()[-MAX_NAME_BYTES:].decode(errors="ignore").strip(". ") or "download"
