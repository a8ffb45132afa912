"""Find the table's labels in a sentence. This happens here, so that no model needs to see them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import Span, ValueMention
from datamind.analysis.linking.runs import runs, text_of
from datamind.analysis.linking.tokens import QUOTED, Token, squash, words_of
from datamind.datasets.profile import Profile

Labels = Mapping[str, Sequence[str]]
Readings = list[tuple[str, str]]

MAX_LISTED = 20_000
MAX_LABEL_CHARACTERS = 80
# Among more labels than this, some label shares a word with any question.
MAX_FOR_PARTIAL_MATCH = 60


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
            # In "how much rain", rain is an amount, whatever the labels are.
            if (
                start
                and tokens[start - 1].word in ("much", "more", "most", "total")
                and text in lexicon.synonyms("precipitation")
            ):
                if not "".join(token.word for token in tokens[end : end + 1]).startswith("day"):
                    continue
            plain = all(lexicon.is_known(token.word) or lexicon.adjective(token.word) for token in stretch)
            if found := self._whole.get(text) or (len(text) > 3 and self._whole.get(lexicon.singular(text))):
                found = [each for each in found if each[1] in (written, first.quote)] or found
                as_labelled = any(value == written for _, value in found) and start > 0 and not written.islower()
                if len(text) < 3 or first.word in lexicon.GRAMMAR:
                    firm = (len(stretch) > 1 and not plain) or (as_labelled and not plain and len(text) > 1)
                else:
                    firm = not plain or (as_labelled and not first.quote) or len(stretch) > 2
                if firm or first.quote or as_labelled or first.word not in lexicon.JOINING:
                    yield Span(
                        start, end, ValueMention(written, tuple(found), firm), (0 if firm else 2, start - end, 1)
                    )
            elif not plain and (found := self._like(text, len(stretch))):
                yield Span(start, end, ValueMention(written, tuple(found), firm=True), (1, start - end, 2.5))

    def _like(self, text: str, size: int) -> Readings:
        """The labels that this is another form of, or a part of, or a slip for."""
        forms = [text[:-cut] for cut in (1, 2, 3) if text[-cut:] in ("y", "n", "ed", "an", "ny", "gy", "ing", "ese")]
        for form in [*forms, *sorted(lexicon.synonyms(text), key=len, reverse=True)] if size == 1 else []:
            if found := [each for each in self._whole.get(form, []) if each[0] in self._few]:
                if len(form) > 2 or (form not in forms and {"m", "f"} <= self._whole.keys()):
                    return found
        if found := self._partial.get(text) or self._partial.get(lexicon.singular(text)):
            return found
        # NYC is New York.
        if size == 1 and (found := self._initials.get(text) or self._initials.get(text.removesuffix("c"))):
            return found
        typed = process.extractOne(text, self._common, scorer=DamerauLevenshtein.distance, score_cutoff=1)
        return (
            self._whole.get(typed[0]) or self._partial[typed[0]]
            if typed and len(text) > 4 and typed[0][0] == text[0]
            else []
        )


def _pieces(label: str) -> set[str]:
    words = words_of(label)
    stretches = (words[start:end] for start in range(len(words)) for end in range(start + 1, len(words) + 1))
    pieces = ("".join(part) for part in stretches if not lexicon.GRAMMAR & {part[0], part[-1]})
    return (
        set()
        if len(words) > 6 or words[:1] in (["no"], ["not"], ["non"])
        else {piece for piece in pieces if len(piece) > 3 and not piece.isdigit()}
    )
