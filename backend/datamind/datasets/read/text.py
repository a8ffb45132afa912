"""Turns a file's bytes into text."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from datamind.datasets.read.remarks import Remarks
from datamind.errors import UnreadableData

EVIDENCE_BYTES = 200_000
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c]")


@dataclass(frozen=True)
class Text:
    path: Path
    encoding: str

    def open(self) -> TextIO:
        return self.path.open(encoding=self.encoding, errors="replace")

    def tidy(self, text: str, remarks: Remarks) -> str:
        """Make text that looks the same be the same, and own up to bytes that could not be decoded."""
        if "\ufffd" in text:
            remarks.warn(f"Some characters are not valid {self.encoding} and show as \ufffd. Try another --encoding.")
        if "\0" in text:
            remarks.note("Removed NUL characters.")
        return unicodedata.normalize("NFC", text.replace("\0", "").replace("\ufeff", ""))


def decode(path: Path, encoding: str | None, remarks: Remarks) -> tuple[Text, str]:
    """The file as text, and its beginning."""
    found = encoding or chardet.detect(_evidence(path), prefer_superset=True, compat_names=False)["encoding"]
    text = Text(path, found or "utf-8")
    try:
        with text.open() as file:
            start = file.read(1 << 17)
    except (LookupError, UnicodeError) as error:
        raise UnreadableData(
            f"It cannot be decoded as {text.encoding!r}. Give --encoding a name such as utf-8 or cp1252."
        ) from error
    if start.startswith("%PDF-") or len(CONTROL.findall(re.sub(r"\0{4,}", "", start))) > 2 + len(start) / 50:
        raise UnreadableData(
            "It is a binary file, not a table. Give a CSV, JSON, Excel or Parquet file, or --encoding if it is text."
        )
    if not encoding and not text.encoding.startswith("utf"):
        remarks.warn(f"The text is not UTF-8, and was read as {found}. If letters look wrong, give --encoding.")
    elif text.encoding not in ("utf-8", "utf-8-sig"):
        remarks.note(f"Read the text as {text.encoding} (--encoding).")
    return text, text.tidy(start, Remarks())


def _evidence(path: Path) -> bytes:
    """The lines that are not ASCII: in a table they are few, and may come long after chardet stops looking."""
    lines = b""
    with path.open("rb") as file:
        while len(lines) < EVIDENCE_BYTES and (block := file.read(1 << 20) + file.readline(1 << 20)):
            if not block.isascii():
                lines += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    return lines
