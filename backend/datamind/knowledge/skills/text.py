"""Counts of a text, and its commonest terms."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

import regex
from pydantic import BaseModel

from datamind.methods.stemming import stem

_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[^\W{_CJK}]"
_WORD = regex.compile(rf"{_LETTER}+(?:(?:['’-]|(?<=\d)[.,](?=\d)){_LETTER}+)*")
_CJK_CHARACTER = regex.compile(rf"[{_CJK}]")
# Hiragana and a few particles are grammar, as English's stop words are.
_CJK_RUN = regex.compile(r"(?V1)(?P<loan>[\p{Katakana}ー]{2,})|[\p{Han}--[的了是和也都]]{2,}")
_SENTENCE_END = regex.compile(r"(?<!\b(?:Mrs?|Ms|Dr|Prof|St|vs|e\.g|i\.e))[.!?][\"'”’)]?(?=\s|$)|[。！？]|\n\s*\n")
_STOP_TEXT = """
    a about after all also am an and any are as at be because been before being but by can could did do does don't
    each for from had has have he her here him his how i i'm if in into is it it's its just me more my no not of on one
    only or other our out over she should so some such than that the their them then there these they this those to too
    up us very was we were what when where which while who why will with would you your
"""
_STOP_WORDS = frozenset(_STOP_TEXT.split())


class Term(BaseModel):
    term: str
    count: int


class TextCounts(BaseModel):
    characters: int
    words: int
    cjk_characters: int
    sentences: int
    lines: int
    paragraphs: int
    top_terms: list[Term]


def count_text(text: str, top: int) -> TextCounts:
    """As in a word processor, each Chinese or Japanese character counts as a word."""
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n"))
    cjk = len(_CJK_CHARACTER.findall(text))
    return TextCounts(
        characters=len(text),
        words=len(_WORD.findall(text)) + cjk,
        cjk_characters=cjk,
        sentences=sum(any(map(str.isalnum, part)) for part in _SENTENCE_END.split(text)),
        lines=len(text.splitlines()),
        paragraphs=sum(bool(part.strip()) for part in regex.split(r"\n\s*\n", text)),
        top_terms=[Term(term=term, count=count) for term, count in Counter(_terms(text)).most_common(top)],
    )


def stems(text: str) -> set[str]:
    return set(map(stem, _terms(text)))


def _terms(text: str) -> Iterator[str]:
    """Chinese marks no end of a word, and most of its words have two characters, so each pair is a term."""
    for word in _WORD.findall(text.lower().replace("’", "'")):
        if word not in _STOP_WORDS and any(map(str.isalpha, word)):
            yield word.removesuffix("'s")[:80]
    for match in _CJK_RUN.finditer(text):
        run = match[0]
        yield from [run[:80]] if match["loan"] else (run[at : at + 2] for at in range(len(run) - 1))
