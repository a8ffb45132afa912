from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Lead:
    """A call that may answer a question. `score` says how well it fits, from 0 to about 1."""

    tool: str
    score: float
    arguments: dict[str, Any] = field(default_factory=dict)
    # The question's terms that this surface accounts for.
    covered: frozenset[str] = frozenset()
    # What the surface holds that matches, for a model that has to choose.
    hint: str = ""
    # Whether another table fits the question as well as this one.
    is_a_guess: bool = False
