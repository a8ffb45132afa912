"""Find the columns that a sentence names: by their own names, or in other words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.likeness import likeness, names, parts_of, words_to_spell
from datamind.analysis.linking.mentions import ColumnMention, Reading, Span, Standing, Tier
from datamind.analysis.linking.runs import is_whole, runs, stock_terms, text_of
from datamind.analysis.linking.tokens import Token, initials_of, squash, words_of
from datamind.datasets.profile import Column, Profile

_MARKERS = {"column", "columns", "variable", "variables", "field", "fields"}
_TELLING = lexicon.ROW_NOUNS | lexicon.THINGS | {"spend", "spent", "place", "kind", "type", "category"}
_TELLING |= {"earn", "earned", "earning"}
_BEFORE_A_NOUN = {"the", "of", "with", "between", "is", "does", "average", "mean", "median", "total", "most", "more"}
# A name with one of these holds a change in the thing, and not the thing: `salary_hike` is no salary.
_CHANGES = {"hike", "raise", "increase", "decrease", "growth", "change", "delta"}
_AMOUNTS = {"more", "less", "over", "under", "above", "below", "between"}
_NO_NOUNS = lexicon.GRAMMAR | lexicon.ANALYSIS
_LARGER_PERIODS = {"minutes": ("hour",), "hours": ("day", "date"), "days": ("month", "date"), "months": ("year",)}
_NO_FIGURES = lexicon.GRAMMAR | lexicon.ROW_NOUNS | {"year", "month", "week", "day", "time", "total", "values"}
_REPEATS = 0.9
_CHOOSING = {"which", "what", "top", "by", "across", "between", "distinct", "unique", "different"}


def key_of_deals(profile: Profile) -> Column | None:
    """A bare `id` that repeats is taken to number the orders, where no other column says anything of those."""
    if any(not lexicon.DEALS.isdisjoint(map(lexicon.singular, words_of(each.name))) for each in profile.columns):
        return None
    keys = (each for each in profile.columns if each.name.casefold() == "id" and each.role == "identifier")
    return next((key for key in keys if key.distinct < _REPEATS * profile.row_count), None)


class ColumnFinder:
    def __init__(self, profile: Profile, aliases: Mapping[str, str]) -> None:
        """`aliases` are further names for columns."""
        columns = profile.columns
        by_name = {column.name: column for column in columns}
        self._named: defaultdict[str, dict[str, Column]] = defaultdict(dict)
        for name, column in [*by_name.items(), *((alias, by_name[name]) for alias, name in aliases.items())]:
            self._named[squash(name)][column.name] = column
        self._aliases = {squash(alias) for alias in aliases}
        self._parts = [(column, parts_of(column.name)) for column in columns]
        if key := key_of_deals(profile):
            self._parts += [(key, (deal, "id")) for deal in sorted(lexicon.DEALS)]
        self._initials: dict[str, Column] = {}
        for column in columns:
            initials = "".join(word[0] for word in words_of(column.name))
            if len(initials) > 2 and not lexicon.is_known(initials):
                self._initials.setdefault(initials, column)

    def spans(self, tokens: Sequence[Token]) -> Iterator[Span]:
        return (span for span in self._readings(tokens) if not self._comes_round_again(tokens, span))

    def _readings(self, tokens: Sequence[Token]) -> Iterator[Span]:
        yield from self._by_name(tokens)
        yield from self._by_initials(tokens)
        yield from self._spelled_out(tokens)
        yield from self._with_initials(tokens)
        yield from self._in_full(tokens)
        yield from self._in_other_words(tokens)

    def _by_name(self, tokens: Sequence[Token]) -> Iterator[Span]:
        for start, end, text in runs(tokens):
            found = self._named.get(text) or self._named.get(lexicon.singular(text)) or self._named.get(f"{text}s")
            if not found:
                continue
            first, written = tokens[start], text_of(tokens[start:end])
            columns = tuple(found.values())
            columns = tuple(each for each in columns if each.name in (written, first.quote)) or columns
            is_marked = bool(first.quote) or (end < len(tokens) and tokens[end].word in _MARKERS)
            is_marked = is_marked or (written == columns[0].name and _stands_as_a_noun(tokens, start, columns[0]))
            as_headed = start > 0 and written == columns[0].name and not written.islower()
            firm = end - start > 1 or is_marked or text in self._aliases or self._is_firm_alone(first, as_headed)
            if firm is not None:
                rank = Standing(Tier.SURE, end - start, Reading.NAME)
                yield Span(start, end, ColumnMention(written, columns, firm), rank)

    def _comes_round_again(self, tokens: Sequence[Token], span: Span) -> bool:
        """Beside a column `month`, `day` is the day of the month, which "how many days" does not count.

        Nor does a flight's number, which is used again each day, tell "flights" apart.
        """
        at, word = span.start, tokens[span.start].word
        if span.end > at + 1 or word in self._named or not isinstance(span.mention, ColumnMention):
            return False
        names = {squash(column.name) for column in span.mention.columns}
        is_a_part = names == {word[:-1]} and any(name in self._named for name in _LARGER_PERIODS.get(word, ()))
        is_timetabled = word in ("flights", "trains") and names <= {word[:-1] + end for end in ("", "no", "number")}
        is_listed = at + 1 < len(tokens) and tokens[at + 1].kind == "number"  # months 1 to 6
        is_chosen = not _CHOOSING.isdisjoint(token.word for token in tokens[max(at - 2, 0) : at])
        return (is_a_part or is_timetabled) and not (is_listed or is_chosen)

    def _is_firm_alone(self, token: Token, as_headed: bool) -> bool | None:
        """None for a word that names no column at all, as "no" does not unless it has the header's capital."""
        text = squash(token.text)
        if token.kind != "number" and token.word not in lexicon.GRAMMAR and len(text) > 2:
            return as_headed or not lexicon.is_known(token.word)
        if as_headed or (text in self._named and token.kind == "word" and not lexicon.is_known(text)):
            return token.kind == "word" and (as_headed or len(text) > 1)
        return None

    def _by_initials(self, tokens: Sequence[Token]) -> Iterator[Span]:
        """Such as COGS, for the cost of goods sold."""
        for at, token in enumerate(tokens):
            if (column := self._initials.get(token.word)) and (token.text.isupper() or len(token.word) > 3):
                mention = ColumnMention(token.text, (column,), firm=True)
                yield Span(at, at + 1, mention, Standing(Tier.LIKELY, 1, Reading.NAME))

    def _spelled_out(self, tokens: Sequence[Token]) -> Iterator[Span]:
        """Names that run abbreviations together, as `lifeexp` and `pclass` do."""
        words = [token.word for token in tokens]
        for name, found in self._named.items():
            for start, word in enumerate(words):
                by_initial = len(name) > 4 and len(word) > 3 and word[0] + "".join(words[start + 1 : start + 2]) == name
                used = 2 if by_initial else words_to_spell(name, words[start:]) if word[:3] == name[:3] else 0
                if used > 1:
                    mention = ColumnMention(text_of(tokens[start : start + used]), tuple(found.values()), firm=True)
                    yield Span(start, start + used, mention, Standing(Tier.SURE, used, Reading.NAME_IN_OTHER_WORDS))

    def _with_initials(self, tokens: Sequence[Token]) -> Iterator[Span]:
        """Names that hold initials: `hs_grad` is "high school graduation", and `systolic_bp` "blood pressure"."""
        words = [token.word for token in tokens]
        for column, parts in self._parts:
            for initials in (part for part in parts if re.fullmatch(r"[^\W\daeiou]{2,3}", part)):
                for first in range(len(words)):
                    spelled = words[first : first + len(initials)]
                    if "".join(word[0] for word in spelled) != initials or all(map(lexicon.is_known, spelled)):
                        continue
                    start, end = first, first + len(initials)
                    start -= start > 0 and names(words[start - 1], column.name)
                    end += end < len(words) and names(words[end], column.name)
                    if end - start > len(initials) or not any(map(lexicon.is_known, spelled)):
                        mention = ColumnMention(text_of(tokens[start:end]), (column,), end - start > len(initials))
                        yield Span(start, end, mention, Standing(Tier.LIKELY, end - start, Reading.PART_OF_A_NAME))

    def _in_full(self, tokens: Sequence[Token]) -> Iterator[Span]:
        """Such as "home runs" for `HR`. Any other reading of one of the words comes first."""
        for column, _ in self._parts:
            if column.role == "identifier" or not column.numbers or not re.fullmatch(r"[A-Z]{2,4}", column.name):
                continue
            for start in range(len(tokens)):
                stretch = tokens[start : start + len(column.name)]
                words = [token.word for token in stretch]
                are_nouns = not any(word in _NO_NOUNS or lexicon.adjective(word) for word in words)
                if initials_of(words) == column.name and are_nouns and not all(map(lexicon.is_known, words)):
                    mention = ColumnMention(text_of(stretch), (column,), firm=False)
                    rank = Standing(Tier.LAST_RESORT, len(words), Reading.PART_OF_A_NAME)
                    yield Span(start, start + len(words), mention, rank)

    def _in_other_words(self, tokens: Sequence[Token]) -> Iterator[Span]:
        stock = stock_terms(tokens)
        fits: defaultdict[tuple[int, int], list[_Fit]] = defaultdict(list)
        for column, parts in self._parts:
            for start in range(len(tokens)):
                for end, total, share in _stretches(tokens, start, parts, stock):
                    fits[start, end].append(_Fit(column, total, share))
        for (start, end), found in fits.items():
            yield _best_span(tokens, start, end, found)


def _stands_as_a_noun(tokens: Sequence[Token], at: int, column: Column) -> bool:
    """As "high" and "low" do in "the median of high and of low"."""
    is_last = at + 1 == len(tokens) or tokens[at + 1].word in ("and", ",")
    is_a_figure = column.role == "measure" and tokens[at].word not in _NO_FIGURES
    return at > 0 and tokens[at - 1].word in ("of", "between") and is_last and is_a_figure


class _Fit(NamedTuple):
    column: Column
    likeness: float
    # Of the words of the column's name.
    share: float


def _best_span(tokens: Sequence[Token], start: int, end: int, fits: list[_Fit]) -> Span:
    whole, best = max((fit.share == 1, fit.likeness) for fit in fits)
    fitting = [fit for fit in fits if (fit.share == 1, fit.likeness) == (whole, best)]
    columns = tuple(fit.column for fit in sorted(fitting, key=lambda fit: -fit.share))
    is_plain = all(lexicon.is_everyday(token.word) for token in tokens[start:end])
    # It takes all of a name, or two of its words.
    firm = not is_plain and best >= (1 if whole else 1.9)
    tier = Tier.SURE if whole and end - start > 1 else Tier.LIKELY
    # "Rainy days" are those labelled rain, if any are, sooner than a measure of precipitation.
    describes = end - start == 1 and (adjective := lexicon.adjective(tokens[start].word)) and not adjective.degree
    reading = Reading.NAME_IN_OTHER_WORDS if whole and not describes else Reading.PART_OF_A_NAME
    rank = Standing(tier, end - start, reading, best)
    return Span(start, end, ColumnMention(text_of(tokens[start:end]), columns, firm), rank)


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
        if (tokens[at].quote or "").casefold() == word and lexicon.adjective(word):
            return  # A quoted "young" is a label, and no word for the age.
        best, part = max((likeness(word, part), part) for part in left)
        if not best or _counts_something_else(word, part, parts):
            return
        left.remove(part)
        total += best
        telling = telling or _is_telling(tokens, at)
        # "Total charges" is all of TotalCharges, but in "total price" of UnitPriceTotal, "total" asks for a sum.
        opens_plainly = lexicon.is_known(tokens[start].word) and at > start and len(left) > 1
        is_enough = (not left and (telling or at > start)) or (telling and not opens_plainly)
        if is_enough and _CHANGES.isdisjoint(left) and is_whole(tokens, start, at + 1):
            yield at + 1, total, 1 - len(left) / len(parts)


def _counts_something_else(word: str, part: str, parts: tuple[str, ...]) -> bool:
    """`customer_service_calls` holds calls, and no "customers"."""
    is_of_others = part != parts[-1] and parts[-1] != lexicon.singular(parts[-1]) and len(parts) > 2
    return is_of_others and word == f"{part}s" and part in lexicon.THINGS


def _is_telling(tokens: Sequence[Token], at: int) -> bool:
    """Whether a word can point to a column by itself. "High" can where it is a noun: "the average high in May"."""
    word = tokens[at].word
    earlier, later = tokens[at - 1].word if at else "", tokens[at + 1].word if at + 1 < len(tokens) else ""
    if word in ("high", "low"):
        return not later or lexicon.is_known(later)
    if word in ("amount", "score"):
        return later != "of" and earlier in {*_BEFORE_A_NOUN, "and"}
    if word in ("make", "makes", "paid"):
        return later in _AMOUNTS
    if word == "pay" and later == "gap":
        return True
    is_a_noun = word in lexicon.VERBS and earlier in _BEFORE_A_NOUN and not word.endswith("ed")
    return is_a_noun or not lexicon.is_known(word) or lexicon.singular(word) in _TELLING
