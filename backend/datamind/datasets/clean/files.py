"""The recipe and the script as files. People edit both, so neither is ever written over an edit."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from datamind.datasets.clean.recipe_file import read_recipe, recipe_text
from datamind.datasets.clean.script import script_text
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.store import Dataset
from datamind.errors import InvalidSetting

_SEAL = b"\n# DataMind replaces this file only while it is unedited: "


@dataclass(frozen=True)
class CleaningFiles:
    """`to_write` leaves out a recipe file that already holds these steps, so that its comments survive."""

    recipe: Path
    script: Path
    to_write: dict[Path, bytes]


def cleaning_files(dataset: Dataset, folder: Path, prefix: str = "") -> CleaningFiles:
    recipe = dataset.recipe
    recipe_path = next(p for p in _names(folder, f"{prefix}recipe", ".toml") if _is_free(p) or _holds(p, recipe))
    script_path = next(p for p in _names(folder, f"{prefix}clean", ".py") if _is_free(p))
    to_write = {script_path: _sealed(script_text(dataset.changes).encode())}
    if _is_free(recipe_path):
        to_write[recipe_path] = _sealed(recipe_text(recipe).encode())
    return CleaningFiles(recipe_path, script_path, to_write)


def _names(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    return (folder / f"{stem}{f'_{number}' if number > 1 else ''}{suffix}" for number in count(1))


def _sealed(content: bytes) -> bytes:
    return content + _SEAL + hashlib.sha256(content).hexdigest()[:12].encode() + b"\n"


def _is_free(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    content = path.read_bytes()
    return content == _sealed(content.rpartition(_SEAL)[0])


def _holds(path: Path, recipe: Recipe) -> bool:
    with suppress(InvalidSetting):
        return read_recipe(path) == recipe
    return False
