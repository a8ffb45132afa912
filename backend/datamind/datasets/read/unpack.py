"""Tells a file's format from its first bytes, and takes the data out of compressed files and archives."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal, cast

from datamind.datasets.read import limits
from datamind.datasets.read.remarks import Remarks, quoted
from datamind.errors import UnreadableData

Format = Literal["text", "parquet", "workbook"]

COMPRESSED: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
DATA_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz"}
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


def unpack(source: Path, scratch: Path, member: str | None, remarks: Remarks) -> tuple[Path, Format]:
    """The innermost file, which is `source` itself or lies in `scratch`, and its format."""
    for depth in range(limits.MAX_ARCHIVE_DEPTH + 1):
        with source.open("rb") as file:
            start = file.read(512)
        if start.startswith(b"PAR1") and b"\x15" in start[4:8]:
            return source, "parquet"
        inner = scratch / f"unpacked-{depth}"
        opener = next((opener for magic, opener in COMPRESSED.items() if re.match(magic, start)), None)
        try:
            if opener:
                with opener(source) as packed:
                    _copy(packed, inner)
            elif start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                with zipfile.ZipFile(source) as archive:
                    if WORKBOOK_PARTS & set(archive.namelist()):
                        size = sum(part.file_size for part in archive.infolist())
                        limits.check_document_size(size, "The unpacked workbook")
                        return source, "workbook"
                    unzip(archive, inner, member, remarks)
            elif start[257:263] in (b"ustar\x00", b"ustar "):
                _untar(source, inner, member, remarks)
            else:
                return source, "workbook" if start.startswith(OLD_OFFICE) else "text"
        except DAMAGE as error:
            if isinstance(error, OSError) and error.errno:
                raise
            raise UnreadableData(f"It is cut off or damaged ({error}). Download or save it again.") from error
        source = inner
    raise UnreadableData(f"It is packed more than {limits.MAX_ARCHIVE_DEPTH} times over. Unpack it first.")


def unzip(archive: zipfile.ZipFile, target: Path, member: str | None, remarks: Remarks) -> None:
    if "[Content_Types].xml" in archive.namelist():
        raise UnreadableData("It is a document or a presentation, not a workbook. Copy its table into a CSV file.")
    sizes = {entry.filename: entry.file_size for entry in archive.infolist() if not entry.is_dir()}
    name = _choose(sizes, member, remarks)
    try:
        packed = archive.open(name)
    except RuntimeError as error:
        raise UnreadableData("The archive needs a password or an unusual method. Unpack it first.") from error
    with packed:
        _copy(packed, target)


def _untar(source: Path, target: Path, member: str | None, remarks: Remarks) -> None:
    with tarfile.open(source) as archive:
        name = _choose({entry.name: entry.size for entry in archive if entry.isfile()}, member, remarks)
        _copy(cast(IO[bytes], archive.extractfile(name)), target)


def _choose(sizes: dict[str, int], member: str | None, remarks: Remarks) -> str:
    paths = {name: PurePosixPath(name) for name in sizes}
    files = [name for name, path in paths.items() if not path.name.startswith(".") and "__MACOSX" not in path.parts]
    if not files:
        raise UnreadableData("The archive holds no files. Download or save it again.")
    if member is None:
        candidates = [name for name in files if paths[name].suffix.lower() in DATA_SUFFIXES] or files
    else:
        candidates = [member] if member in sizes else [name for name in files if paths[name].name == member]
        if not candidates:
            raise UnreadableData(f"The archive has no file {member!r}. Give --member one of {quoted(files, 20)}.")
    chosen = max(candidates, key=sizes.__getitem__)
    limits.check_size(sizes[chosen], f"Unpacked, {chosen!r}")
    if others := [name for name in candidates if name != chosen]:
        remarks.warn(f"Read {chosen!r}, the archive's largest table. Use --member for {quoted(others, 20)}.")
    else:
        remarks.note(f"Read {chosen!r} from the archive (--member).")
    return chosen


def _copy(packed: IO[bytes], target: Path) -> None:
    with target.open("wb") as file:
        while block := packed.read(1 << 22):
            limits.check_size(file.tell() + len(block), "Unpacked, it")
            file.write(block)
