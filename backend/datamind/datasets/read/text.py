"""Turns a file's bytes into text."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import chardet

from datamind.datasets.read.remarks import Remarks, quoted
from datamind.errors import UnreadableData

EVIDENCE_BYTES = 200_000
# What spreadsheets and databases export. Among all that chardet knows, a rare one too often fits a few accents best.
COMMON_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r", "cp874"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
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
    evidence = b"" if encoding else _evidence(path)
    found = (
        encoding
        or chardet.detect(evidence, prefer_superset=True, compat_names=False, include_encodings=COMMON_ENCODINGS)[
            "encoding"
        ]
    )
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
        words = quoted(
            dict.fromkeys(re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", evidence[:2_000].decode(text.encoding, "replace"))),
            3,
        )
        remarks.warn(f"The text is not UTF-8, and was read as {found} ({words}). If that looks wrong, give --encoding.")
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
