"""From a Markdown, text or PDF file to its chunks."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from datamind.datasets.read.remarks import Remarks
from datamind.errors import UnreadableData
from datamind.knowledge.kb.shapes import Excerpt
from datamind.methods.words import first_few

_MARKDOWN = (".md", ".markdown")
SUFFIXES = (*_MARKDOWN, ".txt", ".pdf")
MAX_PDF_MB = 100
MAX_TEXT_MB = 5


@dataclass(frozen=True)
class Contents:
    title: str
    chunks: list[Excerpt]
    # What the user should know about how it was read.
    note: str

    @property
    def text(self) -> str:
        return "\n\n".join(chunk.text for chunk in self.chunks)


def fingerprint(path: Path, name: str) -> tuple[str, int]:
    """The hash and the size of a file that may be a document."""
    with _checked(path, name), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest(), file.tell()


def read_document(path: Path, name: str) -> Contents:
    """`name` is what the user calls the file. Its suffix decides how it is read."""
    from datamind.knowledge.kb.chunking import Section, markdown_sections, prose_chunks

    with _checked(path, name) as suffix:
        if suffix == ".pdf":
            pages, note = _pages(path, name)
            sections = [Section(prose_chunks(text), page=number) for number, text in enumerate(pages, 1)]
        else:
            text, note = _text(path, name)
            sections = markdown_sections(text) if suffix in _MARKDOWN else [Section(prose_chunks(text))]
    if not (chunks := [chunk for section in sections for chunk in section.excerpts()]):
        raise UnreadableData(f"{name} has no text.")
    return Contents(sections[0].title, chunks, note)


def read_text(path: Path, name: str) -> str:
    """A PDF's pages, or any other file as plain text."""
    if name.lower().endswith(".pdf"):
        return "\n\n".join(_pages(path, name)[0])
    if name.lower().endswith(SUFFIXES):
        return _text(path, name)[0]
    if path.stat().st_size <= MAX_TEXT_MB * 1_000_000:
        with suppress(UnreadableData):
            return _text(path, name)[0]
    raise UnreadableData(f"{name} is not text of up to {MAX_TEXT_MB} MB. Publish it, and query it with db_query_sql.")


@contextmanager
def _checked(path: Path, name: str) -> Iterator[str]:
    suffix = Path(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise UnreadableData(f"{name} is not a document. Save it as one of {', '.join(SUFFIXES)}.")
    limit = MAX_PDF_MB if suffix == ".pdf" else MAX_TEXT_MB
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableData(f"{name} is not a regular file.")
        if not size:
            raise UnreadableData(f"{name} is empty.")
        if size > limit * 1_000_000:
            raise UnreadableData(f"{name} is larger than the limit of {limit} MB. Split it.")
        yield suffix
    except OSError as error:
        raise UnreadableData(f"{name} cannot be read: {error.strerror}.") from error


def _text(path: Path, name: str) -> tuple[str, str]:
    from datamind.datasets.read.text import decode

    try:
        source, _ = decode(path, None, Remarks())
    except UnreadableData as error:
        raise UnreadableData(f"{name} is a binary file, not text. Save it as text or as a PDF.") from error
    with source.open() as file:
        text = source.tidy(file.read(), Remarks()).replace("\xa0", " ")
    is_sure = source.encoding.lower().startswith("utf") and "\ufffd" not in text
    return text, "" if is_sure else f"{name} was read as {source.encoding}. If it looks wrong, save it as UTF-8."


def _pages(path: Path, name: str) -> tuple[list[str], str]:
    from datamind.knowledge.kb.pdf import pdf_pages

    pages = pdf_pages(path, name)
    blank = [number for number, text in enumerate(pages, 1) if not text.strip()]
    if len(blank) == len(pages):
        raise UnreadableData(f"{name} has no text, so it is probably a scan. Run OCR on it, and add the result.")
    if sum(map(len, pages)) > MAX_TEXT_MB * 1_000_000:
        raise UnreadableData(f"{name} has more text than the limit of {MAX_TEXT_MB} MB. Split it.")
    return pages, f"These pages of {name} have no text, and may be scans: {first_few(blank)}." if blank else ""
