"""Tie a question's words to the table's real columns and values.

Each sentence becomes a line of lower-case words in which every mention is a symbol, so that planning can read it
with plain patterns: "How heavy are females over 3?" becomes "how C0 are V1 > N2".
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.columns import ColumnFinder
from datamind.analysis.linking.comparisons import with_signs
from datamind.analysis.linking.literals import literal_spans
from datamind.analysis.linking.mentions import (
    SYMBOLS,
    ColumnMention,
    Mention,
    NumberMention,
    Quotation,
    Span,
    ValueMention,
)
from datamind.analysis.linking.runs import stock_terms
from datamind.analysis.linking.tokens import Token, sentences, tokenise
from datamind.analysis.linking.values import Labels, ValueFinder, common_labels
from datamind.datasets.profile import Profile

_LEFT_OUT = {"the", "a", "an", "please", "its", "their"}
_AFTER_A_NAME = {"column", "columns", "variable", "variables", "field", "fields", "values", "value"}


@dataclass(frozen=True)
class Links:
    sentences: list[str]
    mentions: list[Mention]
    # The words that were written with a capital inside a sentence, and link to nothing.
    proper_names: dict[str, str]

    @property
    def columns(self) -> list[str]:
        named = (each for each in self.mentions if isinstance(each, ColumnMention) and len(each.columns) == 1)
        return list(dict.fromkeys(each.columns[0].name for each in named if each.firm))

    @property
    def values(self) -> list[tuple[str, str]]:
        return [each.readings[0] for each in self.mentions if isinstance(each, ValueMention) and each.firm]

    @property
    def numbers(self) -> list[float]:
        return [each.value for each in self.mentions if isinstance(each, NumberMention) and each.firm]


def link(text: str, profile: Profile, labels: Labels | None = None, aliases: Mapping[str, str] | None = None) -> Links:
    """Without `labels`, the profile's commonest are looked for. `aliases` are further names for columns."""
    columns = ColumnFinder(profile.columns, aliases or {})
    values = ValueFinder(common_labels(profile) if labels is None else labels)
    links = Links([], [], {})
    for sentence in sentences(text):
        tokens = tokenise(sentence)
        spans = _without_overlaps([*columns.spans(tokens), *values.spans(tokens), *literal_spans(tokens)])
        links.sentences.append(with_signs(_without_glosses(" ".join(_symbols(tokens, spans, links)), links)))
    return links


def _without_glosses(line: str, links: Links) -> str:
    """In "the ticket class (Pclass)", the words before the bracket only describe the column in it."""

    def gloss(match: re.Match[str]) -> str:
        if not links.mentions[int(match["column"][1:])].firm:
            return match[0]
        kept = match["words"].split()
        while kept and (kept[-1][0] == "C" or not lexicon.is_known(kept[-1]) or kept[-1] in ("type", "score", "value")):
            if (word := kept.pop())[0] == "C":
                links.mentions[int(word[1:])] = Quotation(links.mentions[int(word[1:])].text)
        return " ".join([*kept, match["column"]])

    return re.sub(r"(?P<words>(?:\b(?:C\d+|[a-z]+) ){1,2})\( (?P<column>C\d+) \)", gloss, line)


def _without_overlaps(spans: Sequence[Span]) -> dict[int, Span]:
    chosen, taken = {}, set[int]()
    for span in sorted(spans, key=lambda span: span.rank):
        if taken.isdisjoint(covered := range(span.start, span.end)):
            chosen[span.start] = span
            taken.update(covered)
    return chosen


def _symbols(tokens: Sequence[Token], spans: Mapping[int, Span], links: Links) -> Iterator[str]:
    at, after_name, stock = 0, False, stock_terms(tokens)
    while at < len(tokens):
        token, span, after = tokens[at], spans.get(at), spans.get(at + 1)
        adjective = None if at in stock else lexicon.adjective(token.word)
        if span and isinstance(span.mention, ColumnMention) and span.rank[2] > 0:
            adjectives = (lexicon.adjective(each.word) for each in tokens[at : span.end])
            yield from [each.degree for each in adjectives if each and each.degree][:1]
            # In "the longest tenure", the adjective only compares.
            if adjective and span.end == at + 1 and after and _is_number_column(after.mention):
                at += 1
                continue
        if span and not _is_only_a_word(tokens, span, spans):
            yield f"{SYMBOLS[type(span.mention)]}{len(links.mentions)}"
            links.mentions.append(span.mention)
            inside = [each.text for each in tokens[at : span.end + 1]]
            closes = inside[-1] == ")" and inside[:-1].count("(") > inside[:-1].count(")")
            at, after_name = span.end + closes, isinstance(span.mention, ColumnMention)
            continue
        if adjective and not (token.word.endswith("ier") and token.word in adjective.nouns):
            before_a_column = after and _is_number_column(after.mention)
            yield from filter(None, [adjective.degree, *(() if before_a_column else adjective.nouns[:1])])
        elif token.text in ("-", "–") and _is_range(tokens, at):
            yield "to"
        elif token.word not in _LEFT_OUT and not (after_name and token.word in _AFTER_A_NAME):
            yield token.word
            if at and token.text[0].isupper() and not lexicon.is_known(token.word):
                links.proper_names[token.word] = token.text
        at, after_name = at + 1, False


def _is_range(tokens: Sequence[Token], at: int) -> bool:
    return 0 < at < len(tokens) - 1 and tokens[at + 1].kind == "number" and tokens[at - 1].text[-1] in "0123456789%"


def _is_number_column(mention: Mention) -> bool:
    return isinstance(mention, ColumnMention) and any(each.type in ("integer", "decimal") for each in mention.columns)


def _is_only_a_word(tokens: Sequence[Token], span: Span, spans: Mapping[int, Span]) -> bool:
    """An everyday word is a column or a label only where the sentence has no other use for it."""
    mention, token = span.mention, tokens[span.start]
    if mention.firm or token.quote:
        return False
    if isinstance(mention, ValueMention):
        near = (
            other.mention
            for other in spans.values()
            if -3 < other.start - span.end < 2 or 0 <= span.start - other.end < 3
        )
        named = {column.name for other in near if isinstance(other, ColumnMention) for column in other.columns}
        after = (
            spans.get(span.end + 1)
            if "".join(each.word for each in tokens[span.end : span.end + 1]) in ("or", "and")
            else None
        )
        named |= (
            {column for column, _ in after.mention.readings}
            if after and isinstance(after.mention, ValueMention)
            else set()
        )
        negates = token.word in ("no", "none") and span.end in spans
        return negates or named.isdisjoint(column for column, _ in mention.readings)
    if not (isinstance(mention, ColumnMention) and span.end - span.start == 1 and token.word in lexicon.ANALYSIS):
        return False
    # The "total" of "total quantity" and the "value" of "the mean value of age", in a table that has such columns.
    rest = [at for at in range(span.end, min(span.end + 3, len(tokens))) if tokens[at].word not in ("of", "the")]
    if not rest:
        return False
    following = spans.get(rest[0])
    leads_a_column = following is not None and _is_number_column(following.mention)
    return (leads_a_column and token.word not in ("year", "month", "day", "hour")) or tokens[rest[0]].word == "number"
