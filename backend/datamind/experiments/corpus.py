"""The tables in a folder, and which of them are tested."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from datamind.datasets.read import ReadOptions, read_table
from datamind.datasets.store import hash_file
from datamind.errors import InvalidSetting, UnreadableData
from datamind.methods.words import listing

log = logging.getLogger(__name__)

# JSON beside tables is more often a manifest than a table, and would be read as one all the same.
USUAL_FILES = ("*.csv", "*.tsv", "*.csv.gz", "*.parquet", "*.xlsx", "*.xls", "*.ods")


@dataclass(frozen=True)
class Corpus:
    folder: Path
    hashes: dict[str, str]
    tested: list[str]
    passed_over: list[str]


def read_corpus(folder: Path, patterns: Sequence[str], wanted: Sequence[str], *, keep_untested: bool) -> Corpus:
    """Every table is read once here, so that a bad one stops the experiment before its first trial."""
    files = _files(folder)
    patterns = patterns or USUAL_FILES
    names = [name for name in files if any(fnmatch(name.lower(), pattern.lower()) for pattern in patterns)]
    if not names:
        raise InvalidSetting(f"No file in {folder} matches {listing(patterns, 'or')}. Choose others with --files.")
    tested = sorted({_named(each, names, folder) for each in wanted}) or names
    untested = [name for name in names if name not in tested] if keep_untested else []

    by_hash: dict[str, str] = {}
    for name in [*tested, *untested]:
        first = by_hash.setdefault(_checked_hash(folder / name), name)
        if first != name:
            log.warning("%s is a copy of %s, so it is left out.", name, first)
    hashes = dict(sorted((name, sha256) for sha256, name in by_hash.items()))
    return Corpus(folder, hashes, [name for name in tested if name in hashes], sorted({*files} - {*names}))


def _files(folder: Path) -> list[str]:
    try:
        # Excel keeps a ~$ file beside a workbook that is open.
        return sorted(
            path.name for path in folder.iterdir() if path.is_file() and not path.name.startswith((".", "~$"))
        )
    except OSError as error:
        raise UnreadableData(f"Cannot list {folder}: {error.strerror}. Give a folder that holds tables.") from error


def _named(wanted: str, names: list[str], folder: Path) -> str:
    matches = [wanted] if wanted in names else [name for name in names if name.startswith(f"{wanted}.")]
    if not matches:
        raise InvalidSetting(f"{folder} has no table {wanted!r}. Give --test one of {listing(names, 'or')}.")
    if len(matches) > 1:
        raise InvalidSetting(f"{wanted!r} could be {listing(matches, 'or')}. Give --test the whole name.")
    return matches[0]


def _checked_hash(path: Path) -> str:
    with tempfile.TemporaryDirectory(prefix="datamind-") as scratch:
        try:
            read_table(path, Path(scratch) / "table.parquet", ReadOptions())
        except UnreadableData as error:
            raise UnreadableData(f"{error} To go on without it, move it or narrow --files.") from error
    return hash_file(path)
