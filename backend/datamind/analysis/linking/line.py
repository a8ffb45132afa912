"""Write a sentence as a line of lower-case words, in which each mention is a symbol."""

import re
from collections.abc import Iterator, Sequence

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import SYMBOLS, ColumnMention, Mention, Quotation, Reading, Span, ValueMention
from datamind.analysis.linking.runs import stock_terms
from datamind.analysis.linking.tokens import Token, words_of

_LEFT_OUT = {"the", "a", "an", "please", "its", "their"}
_AFTER_A_NAME = {"column", "columns", "variable", "variables", "field", "fields", "values", "value"}
_AFTER_A_COMMAND = {"the", "result", "yes", "whether", "how", "both"}
_OPPOSITES = {"highest": "lowest", "lowest": "highest", "more": "less", "less": "more"}
# In "sqrt(price)" the word before the bracket is no gloss.
_APPLIED = re.compile(r"\b(log(?: N\d+(?: p)?)?|ln|sqrt|abs|exp) \( (C\d+) \)")
_GLOSSED = re.compile(r"(?P<words>(?:\b(?:C\d+|[a-z]+) ){1,2})\( (?P<column>C\d+) \)")


class Line:
    def __init__(self, tokens: Sequence[Token], spans: Sequence[Span], mentions: list[Mention]) -> None:
        """`spans` may overlap. Each one that is used is added to `mentions`, where its place numbers its symbol."""
        self._tokens, self._spans, self._mentions = tokens, _without_overlaps(spans), mentions
        self._stock = stock_terms(tokens)
        self.proper_names: dict[str, str] = {}
        self.passed_over: set[str] = set()

    def text(self) -> str:
        return _GLOSSED.sub(self._without_gloss, _APPLIED.sub(r"\1 of \2", " ".join(self._words())))

    def _words(self) -> Iterator[str]:
        at, after_a_name = 0, False
        while at < len(self._tokens):
            span = self._spans.get(at)
            if span and isinstance(span.mention, ColumnMention) and span.rank.reading != Reading.NAME:
                yield from self._degree(span)
                # In "the longest tenure", the adjective only compares.
                if self._adjective(at) and span.end == at + 1 and self._is_a_number_column(at + 1):
                    yield from self._of_time(at)
                    at += 1
                    continue
            if span and not self._is_only_a_word(span):
                self._mentions.append(span.mention)
                yield f"{SYMBOLS[type(span.mention)]}{len(self._mentions) - 1}"
                at, after_a_name = self._end(span), isinstance(span.mention, ColumnMention)
            else:
                if at and span and isinstance(span.mention, ValueMention):
                    self.passed_over.add(span.mention.text.casefold())
                yield from self._plain(at, after_a_name)
                at, after_a_name = at + 1, False

    def _degree(self, span: Span) -> list[str]:
        """The "highest" of "heaviest", which also names a column."""
        adjectives = (lexicon.adjective(each.word) for each in self._tokens[span.start : span.end])
        return [each.degree for each in adjectives if each and each.degree][:1]

    def _directed(self, at: int, degree: str) -> str:
        """The worst delay is the highest, and the worst rating the lowest."""
        if self._word(at) not in ("best", "better", "worst", "worse") or self._word(at + 1) == "selling":
            return degree
        columns = (
            span.mention.columns[0]
            for start, span in sorted(self._spans.items())
            if start > at and isinstance(span.mention, ColumnMention)
        )
        judged = next((words_of(each.name) for each in columns if each.role in ("measure", "flag")), [])
        return degree if lexicon.UNWELCOME.isdisjoint(map(lexicon.singular, judged)) else _OPPOSITES[degree]

    def _of_time(self, at: int) -> list[str]:
        """The latest price is not the highest, so that word stays."""
        adjective = self._adjective(at)
        return [self._word(at)] if adjective and adjective.nouns == ("date",) else []

    def _end(self, span: Span) -> int:
        """A name such as "weight (kg)" takes its closing bracket with it."""
        inside = [each.text for each in self._tokens[span.start : span.end]]
        return span.end + (self._word(span.end) == ")" and inside.count("(") > inside.count(")"))

    def _plain(self, at: int, after_a_name: bool) -> Iterator[str]:
        token, adjective = self._tokens[at], self._adjective(at)
        # A cashier only looks like a comparison.
        if adjective and not (token.word.endswith("ier") and token.word in adjective.nouns):
            nouns = self._of_time(at) if self._is_a_number_column(at + 1) else adjective.nouns[:1]
            if nouns and token.word == f"{nouns[0]}iest":  # "Happ" is no word to show to anyone.
                nouns = [token.word]
            yield from filter(None, [self._directed(at, adjective.degree), *nouns])
        elif token.text in ("-", "–") and self._is_a_range(at):
            yield "to"
        elif token.word not in _LEFT_OUT and not (after_a_name and token.word in _AFTER_A_NAME):
            yield token.word
            if at and token.text[0].isupper() and not lexicon.is_known(token.word):
                self.proper_names[token.word] = token.text

    def _without_gloss(self, match: re.Match[str]) -> str:
        """In "the size of firm (band)", the words before the bracket only describe the column in it."""
        if not self._mentions[int(match["column"][1:])].firm:
            return match[0]
        kept = match["words"].split()
        while kept and (not lexicon.is_known(kept[-1]) or kept[-1] in ("type", "score", "value")):
            if (word := kept.pop())[0] == "C":
                self._mentions[int(word[1:])] = Quotation(self._mentions[int(word[1:])].text)
        return " ".join([*kept, match["column"]])

    def _is_only_a_word(self, span: Span) -> bool:
        """An everyday word is a column or a label only where the sentence has no other use for it."""
        mention, token = span.mention, self._tokens[span.start]
        if self._is_a_command(span):
            return True
        if mention.firm or token.quote:
            return False
        if isinstance(mention, ValueMention):
            negates = token.word in ("no", "none") and span.end in self._spans
            return negates or self._columns_near(span).isdisjoint(column for column, _ in mention.readings)
        is_one_word = isinstance(mention, ColumnMention) and span.end - span.start == 1
        if is_one_word and self._only_introduces_a_column(span):
            return True
        return is_one_word and token.word in lexicon.ANALYSIS and self._leads_to_a_number(span)

    def _is_a_command(self, span: Span) -> bool:
        """The first word of "Return the mean" has nothing to do with a column called `returned`."""
        opens = (span.start, span.end) == (0, 1) and not self._tokens[0].quote
        is_a_verb = self._word(0) in lexicon.HARMLESS | lexicon.VERBS and self._word(1) not in ("rate", "rates", "by")
        is_the_name = span.rank.reading in (Reading.NAME, Reading.LABEL) and self._word(1) not in _AFTER_A_COMMAND
        return opens and is_a_verb and not is_the_name and not self._word(0).endswith("ed")

    def _only_introduces_a_column(self, span: Span) -> bool:
        """The "loan" of "the commonest loan purpose" is no `loan_id`."""
        following = self._spans.get(span.end)
        is_asked_for = span.start > 0 and self._word(span.start - 1) in ("which", "what", "each", "per", "by", "top")
        is_a_name = following is not None and isinstance(following.mention, ColumnMention) and following.mention.firm
        columns = span.mention.columns if isinstance(span.mention, ColumnMention) else ()
        is_a_thing = self._word(span.start) in lexicon.THINGS or any(each.role == "identifier" for each in columns)
        return is_a_name and is_a_thing and not is_asked_for and not self._word(span.start).endswith("s")

    def _columns_near(self, span: Span) -> set[str]:
        """Those named within two words, and those of a label that is listed beside it: "normal or member"."""
        found: set[str] = set()
        for other in self._spans.values():
            is_near = -3 < other.start - span.end < 2 or 0 <= span.start - other.end < 3
            joint = span.end if other.start == span.end + 1 else other.end if other.end + 1 == span.start else None
            is_listed = joint is not None and self._word(joint) in ("or", "and")
            if is_near and isinstance(other.mention, ColumnMention):
                found |= {column.name for column in other.mention.columns}
            elif is_listed and isinstance(other.mention, ValueMention):
                found |= {column for column, _ in other.mention.readings}
        return found

    def _leads_to_a_number(self, span: Span) -> bool:
        """The "total" of "total quantity" and the "value" of "the mean value of age" do."""
        at = next((at for at in range(span.end, span.end + 3) if self._word(at) not in ("of", "the")), span.end)
        is_a_period = self._word(span.start) in ("year", "month", "day", "hour")
        return (self._is_a_number_column(at) and not is_a_period) or self._word(at) == "number"

    def _is_a_range(self, at: int) -> bool:
        """The dash of "13-19"."""
        return at > 0 and self._word(at - 1)[-1] in "0123456789%" and self._word(at + 1)[-1:].isdigit()

    def _is_a_number_column(self, at: int) -> bool:
        mention = self._spans[at].mention if at in self._spans else None
        return isinstance(mention, ColumnMention) and any(
            each.type in ("integer", "decimal") and each.role != "identifier" and not each.is_year
            for each in mention.columns
        )

    def _adjective(self, at: int) -> lexicon.Adjective | None:
        return None if at in self._stock else lexicon.adjective(self._word(at))

    def _word(self, at: int) -> str:
        return self._tokens[at].word if at < len(self._tokens) else ""


def _without_overlaps(spans: Sequence[Span]) -> dict[int, Span]:
    chosen, taken = {}, set[int]()
    for span in sorted(spans, key=lambda span: span.rank.order):
        if taken.isdisjoint(covered := range(span.start, span.end)):
            chosen[span.start] = span
            taken.update(covered)
    return chosen
