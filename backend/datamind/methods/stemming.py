"""The stem of an English word, so that "refunded" finds "refunds"."""

from functools import lru_cache

import snowballstemmer


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
