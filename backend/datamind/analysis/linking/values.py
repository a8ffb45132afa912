"""Find the table's labels in a sentence. This happens here, so that no model needs to see them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import Reading, Span, Standing, Tier, ValueMention
from datamind.analysis.linking.runs import runs, text_of
from datamind.analysis.linking.tokens import QUOTED, Token, squash, words_of
from datamind.datasets.profile import Profile

Labels = Mapping[str, Sequence[str]]
Readings = list[tuple[str, str]]

MAX_LISTED = 20_000
MAX_LABEL_CHARACTERS = 80
# Among more labels than this, some label shares a word with any question.
MAX_FOR_PARTIAL_MATCH = 60
# After a label, these only say what kind of label it is: a "master's degree" is no Technical Degree.
_KINDS_OF_LABEL = {"degree", "department", "division", "plan", "contract", "segment"}
_MAX_WORDS_THAT_EACH_NAME_IT = 4
_ENDINGS = ("y", "n", "ed", "an", "ny", "gy", "ing", "ese", "er", "ers")


def common_labels(profile: Profile) -> Labels:
    return {
        column.name: [top.value for top in column.top_values if isinstance(top.value, str)]
        for column in profile.columns
        if column.role in ("category", "flag") and column.type == "text"
    }


def load_labels(table: Path, profile: Profile, question: str) -> Labels:
    """All labels of each text column or, where there are too many, those that the question quotes or spells exactly."""
    words = [word.strip("\"'?.,;:!()") for word in question.split()]
    spelled = {" ".join(words[start : start + size]) for start in range(len(words)) for size in range(1, 6)}
    spelled |= {match[0][1:-1] for match in QUOTED.finditer(question)}
    wanted = []
    for position, column in enumerate(profile.columns):
        if column.type == "text":
            cells = pl.nth(position)
            fits = cells.str.len_bytes() <= MAX_LABEL_CHARACTERS
            kept = cells.filter(fits if column.distinct <= MAX_LISTED else cells.is_in(sorted(spelled)))
            wanted.append((column.name, kept.unique().sort().implode()))
    if not wanted:
        return {}
    row = pl.scan_parquet(table, glob=False).select(labels for _, labels in wanted).collect().row(0)
    return dict(zip((name for name, _ in wanted), row, strict=True))


class ValueFinder:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._whole: defaultdict[str, Readings] = defaultdict(list)
        self._partial: defaultdict[str, Readings] = defaultdict(list)
        self._initials: defaultdict[str, Readings] = defaultdict(list)
        self._few = {column for column, values in labels.items() if len(values) <= MAX_FOR_PARTIAL_MATCH}
        for column, values in labels.items():
            for value in values:
                self._whole[squash(value)].append((column, value))
                for part in _pieces(value) if column in self._few else ():
                    self._partial[part].append((column, value))
                if column in self._few and re.fullmatch(r"[A-Z][a-z]+(?: [A-Z][a-z]+)+", value):
                    self._initials["".join(word[0] for word in words_of(value))].append((column, value))
        self._common = [text for text, found in self._whole.items() if found[0][0] in self._few and text.isalpha()]
        self._common += self._partial

    def spans(self, tokens: Sequence[Token]) -> Iterator[Span]:
        for start, end, text in runs(tokens):
            stretch = tokens[start:end]
            written, first = text_of(stretch), stretch[0]
            if not first.quote and all(token.kind != "word" for token in stretch) and len(stretch) == 1:
                continue
            if _is_an_amount_of_rain(tokens, start, end, text):
                continue
            if text in _KINDS_OF_LABEL and start and squash(tokens[start - 1].text) in self._whole:
                continue
            plain = all(lexicon.is_everyday(token.word) for token in stretch)
            if found := self._whole.get(text) or self._whole.get(lexicon.singular(text) if len(text) > 3 else text):
                found = [each for each in found if each[1] in (written, first.quote)] or found
                as_labelled = any(value == written for _, value in found) and start > 0 and not written.islower()
                firm = _is_firm(stretch, text, plain, as_labelled or _picks_rows(tokens, start, end))
                if firm or first.quote or as_labelled or first.word not in lexicon.JOINING:
                    mention = self._mention(written, found, firm)
                    yield Span(
                        start, end, mention, Standing(Tier.SURE if firm else Tier.DOUBTFUL, end - start, Reading.LABEL)
                    )
            elif (not plain or _describes(text)) and (found := self._like(text, len(stretch))):
                mention = self._mention(written, found, firm=True)
                yield Span(start, end, mention, Standing(Tier.LIKELY, end - start, Reading.LIKE_A_LABEL))

    def _mention(self, written: str, found: Readings, firm: bool) -> ValueMention:
        listed = frozenset((column, label) for column, label in found if _is_an_item(label, self._labels[column]))
        return ValueMention(written, tuple(found), firm, listed)

    def _like(self, text: str, size: int) -> Readings:
        """The labels that this is another form of, or a part of, or a slip for."""
        if size > 1:
            return self._with_part(text) or self._mistyped(text)
        # NYC is New York.
        by_initials = self._initials.get(text) or self._initials.get(text.removesuffix("c"))
        return self._in_another_form(text) or self._with_part(text) or by_initials or self._mistyped(text)

    def _in_another_form(self, text: str) -> Readings:
        """Such as "rainy" for rain, and "women" for female or for F."""
        roots = [text[:-cut] for cut in (1, 2, 3) if text[-cut:] in _ENDINGS]
        for form in [*roots, *sorted(lexicon.synonyms(text), key=len, reverse=True)]:
            found = [each for each in self._whole.get(form, []) if each[0] in self._few]
            is_a_sex = form not in roots and {"m", "f"} <= self._whole.keys()
            if found and (len(form) > 2 or is_a_sex):
                return found
        return []

    def _with_part(self, text: str) -> Readings:
        return self._partial.get(text) or self._partial.get(lexicon.singular(text), [])

    def _mistyped(self, text: str) -> Readings:
        if len(text) < 5:
            return []
        near = process.extractOne(text, self._common, scorer=DamerauLevenshtein.distance, score_cutoff=1)
        return self._whole.get(near[0]) or self._partial[near[0]] if near and near[0][0] == text[0] else []


def _is_an_item(label: str, labels: Sequence[str]) -> bool:
    """Whether the other labels that hold this one are lists. In "Paris, Texas" it would only ever come first."""
    lists = [re.split(r" *[,;|] *", each) for each in labels if label.casefold() in each.casefold() and each != label]
    return len(lists) > 1 and all(label in items for items in lists) and any(label in items[1:] for items in lists)


def _is_an_amount_of_rain(tokens: Sequence[Token], start: int, end: int, text: str) -> bool:
    """In "how much rain", rain is an amount, whatever the labels are. In "most rain days" it is not."""
    is_measured = start > 0 and tokens[start - 1].word in ("much", "more", "most", "total")
    counts_days = end < len(tokens) and tokens[end].word.startswith("day")
    return is_measured and text in lexicon.synonyms("precipitation") and not counts_days


def _describes(word: str) -> bool:
    """Such as "rainy", which compares nothing."""
    adjective = lexicon.adjective(word)
    return adjective is not None and not adjective.degree and word.endswith("y")


def _picks_rows(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether it stands where only a label could: "for express orders", "how many are standard and late"."""
    earlier = [token.word for token in tokens[:start] if token.word != "the"]
    if end == len(tokens) or tokens[end].word in ("and", "but"):
        return earlier[-1:] in (["are"], ["were"], ["for"], ["via"]) and earlier[0] not in ("which", "what")
    is_led_to = bool(earlier) and earlier[-1] in {*lexicon.PREPOSITIONS, "many", "count"}
    noun = tokens[end].word
    return is_led_to and noun.endswith("s") and (lexicon.singular(noun) in lexicon.THINGS or not lexicon.is_known(noun))


def _is_firm(stretch: Sequence[Token], text: str, plain: bool, as_labelled: bool) -> bool:
    """Whether a label is surely meant. `plain` words are everyday ones; `as_labelled` ones have its capitals."""
    if len(text) < 3 or stretch[0].word in lexicon.GRAMMAR:
        return not plain and (len(stretch) > 1 or (as_labelled and len(text) > 1))
    return not plain or (as_labelled and not stretch[0].quote) or len(stretch) > 2


def _pieces(label: str) -> set[str]:
    words = words_of(label)
    stretches = [words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
    if len(words) > _MAX_WORDS_THAT_EACH_NAME_IT:  # One word from the middle of a phrase is in it by chance.
        stretches = [part for part in stretches if len(part) > 1 or part[0] in (words[0], words[-1])]
    pieces = ("".join(part) for part in stretches if not lexicon.GRAMMAR & {part[0], part[-1]})
    if len(words) > 6 or words[:1] in (["no"], ["not"], ["non"]):
        return set()
    return {piece for piece in pieces if len(piece) > 3 and not piece.isdigit()}
