"""How far a question's word is like a word of a column's name."""

from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.methods.words import noun

_SHORTEST_PREFIX = 3
_FUSED = {"sqft": ["sq", "ft"]}
# Short words that begin longer ones without being their abbreviations.
_WHOLE_WORDS = {"age", "car", "sex", "win", "wind", "bar", "pass", "part", "pay", "art", "man", "air", "tip", "sun"}


def parts_of(name: str) -> tuple[str, ...]:
    """The words that tell a column from others: without its unit, and without labels such as the X1 of "X1 age"."""
    words = [part for word in words_of(noun(name)) if word not in lexicon.JOINING for part in _FUSED.get(word, [word])]
    return tuple(dict.fromkeys([word for word in words if len(word) > 1 and not word[0].isdigit()] or words))


def names(text: str, column: str) -> bool:
    """Whether a word of the text is a word of the column's name."""
    return any(likeness(word, part) for word in words_of(text) for part in parts_of(column))


@lru_cache(maxsize=50_000)
def likeness(word: str, part: str) -> float:
    """1 for two forms of one word, less for a synonym, and 0 for no likeness."""
    if lexicon.singular(word) == lexicon.singular(part):
        return 1
    if adjective := lexicon.adjective(word):
        return max((0.9 * likeness(name, part) for name in adjective.nouns if name != word), default=0)
    if not lexicon.is_known(word) and (spelling := _by_spelling(word, part)):
        return spelling
    # "Sales" may be the Total column, but "total" is never the Sales column.
    asks_for_a_figure = word in ("total", "number", "count", "no") and part not in ("num", "no")
    return 0.8 if {part, lexicon.singular(part)} & lexicon.synonyms(word) and not asks_for_a_figure else 0


def _by_spelling(word: str, part: str) -> float:
    root, is_everyday = lexicon.stem(word), lexicon.is_known(part)
    if (root == lexicon.stem(part) or word == f"{part}y") and not is_everyday:  # churned, Churn; windy, wind
        return 1
    if _is_abbreviation(word, part):  # temperature, temp
        return 0.95
    shares_a_root = len(root) > 3 and part.startswith(root) and root not in _WHOLE_WORDS and len(part) - len(root) < 4
    lacks_an_initial = len(word) > 3 and lexicon.singular(part[1:]) == lexicon.singular(word)  # score, zscore
    is_a_slip = min(len(word), len(part)) > 4 and word[0] == part[0] and DamerauLevenshtein.distance(word, part) == 1
    return 0.9 if lacks_an_initial or ((shares_a_root or is_a_slip) and not is_everyday) else 0


def _is_abbreviation(word: str, part: str) -> bool:
    short, long = sorted((lexicon.singular(word), lexicon.singular(part)), key=len)
    begins_it = len(short) >= _SHORTEST_PREFIX + (short != part) and long.startswith(short)
    return begins_it and not (short in _WHOLE_WORDS or lexicon.is_known(short) or word.endswith("ed"))


def words_to_spell(name: str, words: Sequence[str]) -> int:
    """How many words it takes to spell the name from their beginnings, or 0."""
    for size in range(min(len(name), len(words[0])) if words else 0, 0, -1):
        if words[0].startswith(name[:size]) and (size >= _SHORTEST_PREFIX or size == len(words[0])):
            if size == len(name):
                return 1
            if rest := words_to_spell(name[size:], words[1:]):
                return 1 + rest
    return 0
