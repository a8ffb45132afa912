"""When two spellings are one name, and where a text uses a name."""

import unicodedata
from collections.abc import Iterable

import regex

# Scripts that put no space after a name, so that each character has to count as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
_TOKEN = regex.compile(rf"['’]s\b|[^\W_{_UNSPACED}]+|[^\s_-]")
_SPACING = regex.compile(r"(?<!\d) | (?!\d)")
_WORD_BREAK = regex.compile(r"[\s_-]+|(?<=\p{Ll})(?=\p{Lu})")
_EVERYDAY = regex.compile(r"[a-z]|a[mnst]|be|by|do|go|he|i[fnst]|m[ey]|no|o[fnr]|so|to|u[ps]|we|who|and|are|can|all")


def tidy(name: str) -> str:
    """Without stray spaces, and without the invisible characters that pasting brings along."""
    return " ".join(regex.sub(r"[\0\u200b\ufeff\xad]", "", unicodedata.normalize("NFC", name)).split())


def key(name: str) -> str:
    """Equal for names that differ only in case and spacing. "Bay 1 2" is not "Bay 12"."""
    return _SPACING.sub("", tidy(_plain(name)).casefold())


def label(name: str) -> str:
    """A relation or a type in its one spelling: "Supplied by" and "suppliedBy" are supplied_by."""
    return "_".join(filter(None, _WORD_BREAK.split(tidy(_plain(name))))).casefold()


def singulars(word: str) -> list[str]:
    """The word, and whatever it may be the English plural of."""
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
    stems = (word.removesuffix(plural) + singular for plural, singular in endings if word.endswith(plural))
    return [word, *(stem for stem in stems if len(stem) > 2)]


class Finder:
    """Finds any of many names in a text as whole words, in a time that does not depend on how many there are."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {tuple(word.casefold() for word in _tokens(name)): name for name in names}
        self._sizes = sorted({len(words) for words in self._names if words}, reverse=True)

    def find(self, text: str) -> list[str]:
        """The longest first. A name inside a longer one does not count."""
        written = _tokens(text)
        words = [word.casefold() for word in written]
        taken: set[int] = set()
        found = []
        for size in self._sizes:
            for start in range(len(words) - size + 1):
                span = range(start, start + size)
                name = self._named(words[start : span.stop])
                if name is None or not taken.isdisjoint(span):
                    continue
                if size > 1 or not _is_everyday(written, start, name):
                    taken.update(span)
                    found.append(name)
        return sorted(dict.fromkeys(found), key=len, reverse=True)

    def whole(self, text: str) -> str | None:
        """The name that all of the text is, but for an article, a plural or a possessive."""
        words = [word.casefold() for word in _tokens(regex.sub(r"(?i)^the |['’]s?$", "", text))]
        return self._named(words) if words else None

    def _named(self, words: list[str]) -> str | None:
        return next(filter(None, (self._names.get((*words[:-1], last)) for last in singulars(words[-1]))), None)


def _is_everyday(written: list[str], at: int, name: str) -> bool:
    """Tier A, IT and the US are meant only where they have their capitals, and not just for starting a sentence."""
    word = written[at]
    starts_sentence = word.istitle() and (at == 0 or written[at - 1] in ".!?")
    return bool(_EVERYDAY.fullmatch(word.casefold())) and (word != name or starts_sentence)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(tidy(_plain(text)))
