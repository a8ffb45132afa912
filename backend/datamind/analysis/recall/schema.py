"""A table's columns, as the one vector by which similar tables are found."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from datamind.datasets.profile import Column
from datamind.datasets.profile.headings import parse_heading
from datamind.vectors import Embedder, Vectors
from datamind.vectors.embedder import normalised

# Raise it when the text changes, so that stored vectors are made again.
SCHEMA_VERSION = 2
# The model reads 256 tokens, and a token is at least a character.
_MAX_TEXT_CHARACTERS = 250
_MAX_NAME_CHARACTERS = 80
# Tables on any topic have the same few types, so at full weight they would all look alike.
_WEIGHT_OF_TYPES = 0.1


def schema_vector(columns: Sequence[Column], embed: Embedder, embedded_types: dict[str, Vectors]) -> Vectors:
    """The names, sorted, and the types. A wide table's names are embedded in parts, so that each weighs the same.

    Most tables share a few lists of types, whose vectors `embedded_types` keeps from call to call.
    """
    parts = _parts(sorted(plain_name(column.name) for column in columns))
    types = ", ".join(kind for kind, _ in Counter(sorted(column.type for column in columns)).most_common())
    if types not in embedded_types:
        embedded_types[types] = embed([types])[0]
    sizes = np.array([len(part) for part in parts], np.float32)
    names = normalised(sizes @ embed([", ".join(part) for part in parts]))
    return normalised(names + _WEIGHT_OF_TYPES * embedded_types[types])


def plain_name(name: str) -> str:
    """A column's name as words, without the likes of the X1 in "X1 house age"."""
    words = [word for word in parse_heading(name).words if len(word) > 1]
    return (" ".join(words) or name)[:_MAX_NAME_CHARACTERS]


def _parts(names: list[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for name in names:
        if len(", ".join([*parts[-1], name])) > _MAX_TEXT_CHARACTERS:
            parts.append([])
        parts[-1].append(name)
    return parts
