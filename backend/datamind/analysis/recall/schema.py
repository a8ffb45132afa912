"""A table's columns, as the one vector by which similar tables are found."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from datamind.datasets.profile import Column
from datamind.datasets.profile.headings import parse_heading
from datamind.vectors import Embedder, Vectors
from datamind.vectors.embedder import normalised

# Raise it when the text changes, so that stored vectors are made again.
SCHEMA_VERSION = 1
# The model reads 256 tokens, and a token is at least a character.
_MAX_TEXT_CHARACTERS = 250
_MAX_NAME_CHARACTERS = 80


def schema_vector(columns: Sequence[Column], embed: Embedder) -> Vectors:
    """A wide table is embedded in parts, which are averaged so that every column weighs the same."""
    parts = _parts(sorted(columns, key=lambda column: (column.role, plain_name(column.name))))
    weights = np.array([len(part) for part in parts], np.float32)
    return normalised(weights @ embed([schema_text(part) for part in parts]))


def schema_text(columns: Sequence[Column]) -> str:
    """As in "category: island, species; measure: body mass". A type after every name makes all tables look alike."""
    kinds = groupby(columns, key=lambda column: column.role)
    return "; ".join(f"{role}: {', '.join(plain_name(column.name) for column in same)}" for role, same in kinds)


def plain_name(name: str) -> str:
    """A column's name as words, without the likes of the X1 in "X1 house age"."""
    words = [word for word in parse_heading(name).words if len(word) > 1]
    return (" ".join(words) or name)[:_MAX_NAME_CHARACTERS]


def _parts(columns: list[Column]) -> list[list[Column]]:
    parts: list[list[Column]] = [[]]
    for column in columns:
        if len(schema_text([*parts[-1], column])) > _MAX_TEXT_CHARACTERS:
            parts.append([])
        parts[-1].append(column)
    return parts
