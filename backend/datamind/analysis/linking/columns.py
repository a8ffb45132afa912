"""Find the columns that a sentence names: by their own names, or in other words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from rapidfuzz.distance import DamerauLevenshtein

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ColumnMention, Span
from datamind.analysis.linking.runs import is_whole, runs, stock_terms, text_of
from datamind.analysis.linking.tokens import Token, squash, tokenise, words_of
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_MARKERS = {"column", "columns", "variable", "variables", "field", "fields"}
_TELLING = lexicon.ROW_NOUNS | lexicon.THINGS | {"spend", "spent", "place", "kind", "type", "category"}
_SHORTEST_PREFIX = 3
# Short words that begin longer ones without being their abbreviations.
_WHOLE_WORDS = {"age", "car", "sex", "win", "wind", "bar", "pass", "part", "pay", "art", "man", "air", "tip", "sun"}


class ColumnFinder:
    def __init__(self, columns: Sequence[Column], aliases: Mapping[str, str]) -> None:
        """`aliases` are further names for columns."""
        self._initials: dict[str, Column] = {}
        by_name = {column.name: column for column in columns}
        self._named: defaultdict[str, dict[str, Column]] = defaultdict(dict)
        for name, column in [*by_name.items(), *((alias, by_name[name]) for alias, name in aliases.items())]:
            self._named[squash(name)][column.name] = column
        for column in columns:
            if len(words := words_of(column.name)) > 2 and not lexicon.is_known(
                initials := "".join(word[0] for word in words)
            ):
                self._initials.setdefault(initials, column)
        self._aliases = {squash(alias) for alias in aliases}
        self._parts = [(column, _parts(column.name)) for column in columns]

    def spans(self, tokens: Sequence[Token]) -> Iterator[Span]:
        yield from self._by_name(tokens)
        yield from self._spelled_out(tokens)
        yield from self._in_other_words(tokens)

    def _by_name(self, tokens: Sequence[Token]) -> Iterator[Span]:
        for start, end, text in runs(tokens):
            found = self._named.get(text) or self._named.get(lexicon.singular(text)) or self._named.get(f"{text}s")
            if not found:
                continue
            first, written = tokens[start], text_of(tokens[start:end])
            columns = tuple(found.values())
            columns = tuple(each for each in columns if each.name in (written, first.quote)) or columns
            marked = bool(first.quote) or (end < len(tokens) and tokens[end].word in _MARKERS)
            as_headed = start > 0 and written == columns[0].name and not written.islower()
            if end - start > 1 or marked or text in self._aliases:
                firm = True
            elif first.kind == "number" or first.word in lexicon.GRAMMAR or len(text) < 3:
                if not (as_headed or (text in self._named and first.kind == "word" and not lexicon.is_known(text))):
                    continue
                firm = first.kind == "word" and (as_headed or len(text) > 1)
            else:
                firm = as_headed or not lexicon.is_known(first.word)
            yield Span(start, end, ColumnMention(written, columns, firm), (0, start - end, 0))

    def _spelled_out(self, tokens: Sequence[Token]) -> Iterator[Span]:
        """Names that run abbreviations together, as `lifeexp` does."""
        words = [token.word for token in tokens]
        for at, token in enumerate(tokens):
            if (column := self._initials.get(token.word)) and (token.text.isupper() or len(token.word) > 3):
                yield Span(at, at + 1, ColumnMention(token.text, (column,), firm=True), (1, -1, 0))
        for name, found in self._named.items():
            for start, word in enumerate(words):
                by_initial = len(name) > 4 and len(word) > 3 and word[0] + "".join(words[start + 1 : start + 2]) == name
                used = 2 if by_initial else _abbreviates(name, words[start:]) if word[:3] == name[:3] else 0
                if used > 1:
                    mention = ColumnMention(text_of(tokens[start : start + used]), tuple(found.values()), firm=True)
                    yield Span(start, start + used, mention, (0, -used, 2))

    def _in_other_words(self, tokens: Sequence[Token]) -> Iterator[Span]:
        stock = stock_terms(tokens)
        readings: defaultdict[tuple[int, int], list[tuple[float, float, Column]]] = defaultdict(list)
        for column, parts in self._parts:
            for start in range(len(tokens)):
                for end, likeness, share in _stretches(tokens, start, parts, stock):
                    readings[start, end].append((share, likeness, column))
        for (start, end), found in readings.items():
            best = max((share == 1, likeness) for share, likeness, _ in found)
            fitting = [each for each in found if (each[0] == 1, each[1]) == best]
            columns = tuple(column for _, _, column in sorted(fitting, key=lambda each: -each[0]))
            whole, likeness = best
            plain = all(lexicon.is_known(token.word) or lexicon.adjective(token.word) for token in tokens[start:end])
            firm = (whole and likeness >= 1 and not plain) or (likeness >= 1.9 and not plain)
            mention = ColumnMention(text_of(tokens[start:end]), columns, firm)
            yield Span(start, end, mention, (0 if whole and end - start > 1 else 1, start - end, 3 - whole, -likeness))


def _parts(name: str) -> tuple[str, ...]:
    """The words that tell a column from others: without its unit, and without labels such as the X1 of "X1 age"."""
    words = [word for word in words_of(noun(name)) if word not in lexicon.JOINING]
    return tuple(dict.fromkeys([word for word in words if len(word) > 1 and not word[0].isdigit()] or words))


def _stretches(
    tokens: Sequence[Token], start: int, parts: tuple[str, ...], stock: set[int]
) -> Iterator[tuple[int, float, float]]:
    """Each end of a stretch whose words are all parts of a name, with their likeness and the share that they cover."""
    left, total, telling = list(parts), 0.0, False
    for at in range(start, len(tokens)):
        word = tokens[at].word
        if word in ("of", "per", "the", "to", "in", "for") and at > start:
            continue
        if not left or at in stock or tokens[at].kind != "word" or word in lexicon.GRAMMAR:
            return
        likeness, part = max((_likeness(word, part), part) for part in left)
        if not likeness:
            return
        left.remove(part)
        total += likeness
        telling = telling or not lexicon.is_known(word) or lexicon.singular(word) in _TELLING
        telling = telling or (
            word in ("high", "low") and (at + 1 == len(tokens) or lexicon.is_known(tokens[at + 1].word))
        )
        # "Total charges" is all of TotalCharges, but in "total price" of UnitPriceTotal, "total" asks for a sum.
        opens_plainly = lexicon.is_known(tokens[start].word) and at > start and len(parts) - len(left) < len(parts) - 1
        is_enough = (not left and (telling or at > start)) or (telling and not opens_plainly)
        if is_enough and is_whole(tokens, start, at + 1):
            yield at + 1, total, 1 - len(left) / len(parts)


@cache
def _likeness(word: str, part: str) -> float:
    """1 for two forms of one word, less for a synonym, and 0 for no likeness."""
    if lexicon.singular(word) == lexicon.singular(part):
        return 1
    if adjective := lexicon.adjective(word):
        return max((0.9 * _likeness(name, part) for name in adjective.nouns if name != word), default=0)
    if not lexicon.is_known(word):
        if lexicon.stem(word) == lexicon.stem(part) and not lexicon.is_known(part):
            return 1
        short, long = sorted((lexicon.singular(word), lexicon.singular(part)), key=len)
        abbreviation = len(short) >= _SHORTEST_PREFIX + (short != part) and long.startswith(short)
        if abbreviation and short not in _WHOLE_WORDS and not lexicon.is_known(short) and not word.endswith("ed"):
            return 0.95
        if (
            len(root := lexicon.stem(word)) > 3
            and part.startswith(root)
            and root not in _WHOLE_WORDS
            and len(part) - len(root) < 4
        ):
            return 0.9 if not lexicon.is_known(part) else 0
        if len(word) > 3 and lexicon.singular(part[1:]) == lexicon.singular(word):
            return 0.9
        if min(len(word), len(part)) > 4 and DamerauLevenshtein.distance(word, part, score_cutoff=1) == 1:
            return 0.9 if word[0] == part[0] and not lexicon.is_known(part) else 0
    # "Sales" may be the Total column, but "total" is never the Sales column.
    asks_for_a_figure = word in ("total", "number", "count", "no") and part not in ("num", "no")
    return 0.8 if {part, lexicon.singular(part)} & lexicon.synonyms(word) and not asks_for_a_figure else 0


def _abbreviates(name: str, words: Sequence[str]) -> int:
    """How many words it takes to spell the name from their beginnings, or 0."""
    for size in range(min(len(name), len(words[0])) if words else 0, 0, -1):
        if words[0].startswith(name[:size]) and (size >= _SHORTEST_PREFIX or size == len(words[0])):
            if size == len(name):
                return 1
            if rest := _abbreviates(name[size:], words[1:]):
                return 1 + rest
    return 0


def names(text: str, column: str) -> bool:
    """Whether a word of the text is a word of the column's name."""
    return any(_likeness(token.word, part) for token in tokenise(text) for part in _parts(column))
