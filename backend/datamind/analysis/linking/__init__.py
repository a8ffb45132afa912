"""Tie a question's words to the table's real columns and values.

Each sentence becomes a line of lower-case words in which every mention is a symbol, so that planning can read it
with plain patterns: "How heavy are females over 3?" becomes "how C0 are V1 > N2".
"""

from collections.abc import Mapping
from dataclasses import dataclass

from datamind.analysis.linking.columns import ColumnFinder
from datamind.analysis.linking.comparisons import with_signs
from datamind.analysis.linking.line import Line
from datamind.analysis.linking.literals import literal_spans
from datamind.analysis.linking.mentions import ColumnMention, Mention, NumberMention, ValueMention
from datamind.analysis.linking.tokens import sentences, tokenise
from datamind.analysis.linking.values import Labels, ValueFinder, common_labels
from datamind.datasets.profile import Profile


@dataclass(frozen=True)
class Links:
    sentences: list[str]
    mentions: list[Mention]
    # The words that were written with a capital inside a sentence, and link to nothing.
    proper_names: dict[str, str]
    # Everyday words that are also labels, and were read as words.
    passed_over: set[str]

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
    columns = ColumnFinder(profile, aliases or {})
    values = ValueFinder(common_labels(profile) if labels is None else labels)
    links = Links([], [], {}, set())
    for sentence in sentences(text):
        tokens = tokenise(sentence)
        spans = [*columns.spans(tokens), *values.spans(tokens), *literal_spans(tokens)]
        line = Line(tokens, spans, links.mentions)
        links.sentences.append(with_signs(line.text()))
        links.proper_names.update(line.proper_names)
        links.passed_over.update(line.passed_over)
    return links
