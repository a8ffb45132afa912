"""Find the passages that spell out a name, such as a column's. It needs no index."""

import re
from collections.abc import Iterable, Sequence

from datamind.knowledge.cjk import CJK

_LETTER = rf"[^\W{CJK}]"


def places_naming(names: Iterable[str], texts: Sequence[str]) -> dict[str, list[int]]:
    """Where each name stands as a whole word, in any case. Texts with a line that starts with it come first."""
    folded = [text.casefold() for text in texts]
    return {name: places for name in names if name.strip() and (places := _places(name.casefold(), folded))}


def _places(name: str, texts: Sequence[str]) -> list[int]:
    if not (likely := [at for at, text in enumerate(texts) if name in text]):
        return []
    before, after = (bool(re.match(_LETTER, end)) for end in (name[0], name[-1]))
    word = f"(?<!{_LETTER})" * before + re.escape(name) + f"(?!{_LETTER})" * after
    named, defined = re.compile(word), re.compile(rf"^[^\w\n]*{word}", re.MULTILINE)
    return sorted((at for at in likely if named.search(texts[at])), key=lambda at: not defined.search(texts[at]))
