"""Search by words: what counts as a word, and BM25 over them."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from bm25s import BM25
from bm25s.stopwords import STOPWORDS_EN_PLUS

from datamind.knowledge.cjk import CJK
from datamind.methods.stemming import stem

_WORD = re.compile(rf"([{CJK}]+)|([^\W{CJK}]+)")
_JOINT = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
_STOPWORDS = frozenset(STOPWORDS_EN_PLUS)


class WordIndex:
    def __init__(self, texts: Mapping[str, str]) -> None:
        worded = {key: terms for key, text in texts.items() if (terms := _terms(text, is_query=False))}
        self._keys = list(worded)
        self._bm25 = BM25()
        if worded:
            self._bm25.index(list(worded.values()), show_progress=False)

    def scores(self, query: str) -> dict[str, float]:
        """The score of each text that has a word of the query, highest first."""
        terms = list(dict.fromkeys(_terms(query, is_query=True)))
        if not (terms and self._keys):
            return {}
        scores = self._bm25.get_scores(terms)
        ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return {self._keys[at]: float(scores[at]) for at in ranked}


def _terms(text: str, *, is_query: bool) -> list[str]:
    terms: list[str] = []
    for run, word in _WORD.findall(unicodedata.normalize("NFKC", text)):
        terms += _forms(word) if word else [run[at : at + 2] for at in range(len(run) - 1)]
        # One character can be a word, but those of a longer query would match nearly everything.
        if len(run) == 1 or not is_query:
            terms += run
    return terms


@lru_cache(maxsize=1 << 16)
def _forms(word: str) -> tuple[str, ...]:
    """A name such as unit_price or unitPrice is found whole and by its parts."""
    parts = [part.casefold() for part in _JOINT.split(word) if part]
    forms = ["".join(parts), *parts] if len(parts) > 1 else parts
    return tuple(stem(form) for form in forms if form not in _STOPWORDS)
