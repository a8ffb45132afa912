"""Ask each surface how much of a question it holds. None of this calls a model."""

import asyncio
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.assistant.routing.lead import Lead
from datamind.assistant.words import LIGHT_TERMS, terms
from datamind.knowledge.background import background_for, definition_in
from datamind.knowledge.graph import Entity, Triple
from datamind.knowledge.sql import Table
from datamind.knowledge.workspace import Workspace
from datamind.methods.words import MONTHS, shorten

_COMPUTES = re.compile(
    r"\b(?:how many|total|sum|average|mean(?!\W*$)|median|count|number of|share|percent\w*|most|least|fewest|top"
    r"|\w{3,}est|min\w*|max\w*|per|each|every|by (?:day|week|month|year))\b|多少|总|平均|最",
    re.IGNORECASE,
)
_STATISTICS = re.compile(
    r"\b(?:differ\w*|correlat\w+|relat(?:ed|ionship)|associat\w+|depend\w*|trend\w*|season\w+|distribut\w+|outliers?"
    r"|significan\w+|predict\w*|drives?|affects?|vary|varies|compare|over time|chart|plot|histogram|skew\w*)\b",
    re.IGNORECASE,
)
_MEANING = re.compile(r"\b(?:means?\W*$|mean by|meaning|meant|defin\w+|stands? for|counts? as)", re.I)
_RULE = re.compile(r"\b(?:policy|policies|rules?|allowed)\b", re.IGNORECASE)
_DATED = re.compile(rf"\b(?:in|for|since|during) (?:{'|'.join(MONTHS)}|\d{{4}})\b", re.IGNORECASE)
_METHOD = re.compile(
    r"\bhow (?:do|should|can|would) (?:i|we)\b|\bhow to\b|\b(?:steps|procedure|skill|checklist)\b", re.I
)
_RECOLLECTION = re.compile(r"\b(?:remember|recall|did i (?:say|tell)|i told you)\b", re.IGNORECASE)
_COMPUTING_TERMS = terms(" ".join(lexicon.ANALYSIS))
_AGGREGATES = terms("total sum average median")
_PERIODS = terms(" ".join([*MONTHS, "day week month quarter year"]))
# What the dated rows of the table under discussion may be called.
_HAPPENINGS = terms("incidents events occurrences transactions")
# What a table with such a column is about, though it may never say so.
_IMPLIED = {"attrition": "employees staff people left leave quit", "churn": "customers left leave"}
_NEAREST_TRIPLES = 200
_MOST_TABLES = 3


@dataclass(frozen=True)
class Survey:
    """`wanted` are the terms of the question that no call has accounted for yet."""

    workspace: Workspace
    session: str | None
    question: str
    wanted: frozenset[str]
    tables: list[Table]
    # The names of the tables that the last answer came from.
    recent: frozenset[str] = frozenset()

    def share(self, held: Iterable[str]) -> float:
        weights = {term: 0.3 if term in LIGHT_TERMS else 1.0 for term in self.wanted}
        return sum(weights.get(term, 0) for term in set(held)) / (sum(weights.values()) or 1)

    async def documents(self) -> list[Lead]:
        leads = []
        for passage in await self.workspace.kb.search(self.question, 3):
            held = self.wanted & terms(f"{passage.document} {passage.heading} {passage.text}")
            score = self._by_words_and_meaning(held, passage.similarity) + 0.1 * bool(_MEANING.search(self.question))
            leads.append(Lead("kb_search", score, {"query": self.question, "limit": 3}, held, passage.citation))
        return _best(leads)

    async def memories(self) -> list[Lead]:
        leads, bonus = [], 0.3 * bool(_RECOLLECTION.search(self.question)) + 0.1 * bool(_MEANING.search(self.question))
        for memory in await self.workspace.memory.recall(self.question, self.session, 3):
            held = self.wanted & terms(memory.text)
            score = self._by_words_and_meaning(held, memory.similarity) + bonus
            # A definition answers what its term means. Whatever else is asked about the term only uses it.
            if not bonus and (defined := definition_in(memory.text)) and self.wanted - terms(defined[0]):
                score *= 0.6
            leads.append(Lead("memory_recall", score, {"query": self.question, "limit": 3}, held, shorten(memory.text)))
        return _best(leads)

    async def skills(self) -> list[Lead]:
        if not _METHOD.search(self.question):
            return []
        return [
            Lead("skill_get", 0.25 + similarity, {"name": skill.name}, self.wanted, shorten(skill.description))
            for skill, similarity in await self.workspace.skills.search(self.question, 1)
            if similarity >= 0.3
        ]

    async def table_leads(self) -> list[Lead]:
        """A word that a definition or a dictionary ties to a column counts as that column."""
        columns = [column.name for table in self.tables for column in table.columns]
        notes = await background_for(self.workspace, self.question, columns, self.session)
        meanings = [(note.term, note.meaning) for note in notes]
        held = await asyncio.to_thread(lambda: {table.name: self._held_by(table, meanings) for table in self.tables})
        if not any(held.values()):
            return []
        fits = [(len(held[table.name]), bool(terms(table.name) & self.wanted)) for table in self.tables]
        fitting = [table for table, fit in zip(self.tables, fits, strict=True) if fit == max(fits)]
        best, *rivals = sorted(fitting, key=lambda table: table.name not in self.recent)
        together = frozenset().union(*(held[table.name] for table in self.tables if table.database == best.database))
        is_statistical = bool(_STATISTICS.search(self.question))
        neutral = self.wanted & (_COMPUTING_TERMS | LIGHT_TERMS | terms(" ".join(_COMPUTES.findall(self.question))))
        weight = 1 if _COMPUTES.search(self.question) or is_statistical or _DATED.search(self.question) else 0.8
        weight *= 0.3 if _MEANING.search(self.question) or _RULE.search(self.question) else 1
        hint = f"{best.name}({shorten(', '.join(column.name for column in best.columns), 100)})"

        arguments = {"question": self.question} | ({"database": best.database} if best.database else {})
        score = weight * self.share(together | neutral) ** 2
        leads = [Lead("db_query_nl", score * (0.7 if is_statistical else 1), arguments, together | neutral, hint)]
        # Where several tables fit equally well, the next is asked if one cannot answer.
        asked = [] if best.database else [table.name for table in (best, *rivals) if not table.database][:_MOST_TABLES]
        for name in asked:
            covered = held[name] | neutral
            score = weight * self.share(covered) ** 2 * (1 if is_statistical else 0.7)
            arguments = {"dataset": name, "question": self.question}
            leads.append(Lead("dataset_ask", score, arguments, covered, hint, is_a_guess=len(asked) > 1))
        return leads

    async def graph(self, naming: str) -> list[Lead]:
        """For the entities that `naming` mentions."""
        entities = await self.workspace.graph.mentioned(naming)
        if not entities:
            return []
        network = await self.workspace.graph.network(with_datasets=False)
        named = self.wanted & terms(" ".join(entity.name for entity in entities))
        if len(entities) == 2 and naming == self.question and (path := network.path(entities[0], entities[1])):
            held = named | self._held_in(path) | (self.wanted & terms("connected related linked connection path"))
            arguments = {"entity": entities[0].name, "to": entities[1].name}
            return [Lead("graph_traverse", self.share(held), arguments, held, path[0].sentence)]
        return [self._around(each, list(islice(network.walk(each, 2), _NEAREST_TRIPLES)), named) for each in entities]

    def _around(self, entity: Entity, triples: list[Triple], named: frozenset[str]) -> Lead:
        """Neighbours, unless the question has a word that only a further step explains."""
        near = [each for each in triples if entity.name in (each.subject, each.object)]
        held_near, held_far = self._held_in(near), self._held_in(triples)
        tool, held = ("graph_traverse", held_far) if held_far - held_near else ("graph_neighbors", held_near)
        hint = max(triples, key=lambda each: len(self._held_in([each]))).sentence
        score = self.share(named | held | self.wanted & LIGHT_TERMS) if named or held else 0
        # Knowing the name says little if no relation is about the rest of the question.
        score *= 1 if held or score > 0.99 else 0.5
        return Lead(
            tool, score * (0.8 if _COMPUTES.search(self.question) else 1), {"entity": entity.name}, named | held, hint
        )

    def _held_in(self, triples: Iterable[Triple]) -> frozenset[str]:
        return self.wanted & terms(
            " ".join(f"{each.relation} {each.subject_type} {each.object_type}" for each in triples)
        )

    def _held_by(self, table: Table, meanings: list[tuple[str, str]]) -> frozenset[str]:
        names = [column.name for column in table.columns]
        held = terms(" ".join([table.name, *names]))
        held |= terms(" ".join(other for name in names for word in words_of(name) for other in lexicon.synonyms(word)))
        if any(column.is_date for column in table.columns):
            held |= _PERIODS | (_HAPPENINGS if table.name in self.recent else frozenset())
        held |= terms(" ".join(_IMPLIED.get(word, "") for name in names for word in words_of(name)))
        for column in table.columns:
            held |= frozenset().union(
                *(own for label in column.labels if (own := terms(label)) <= terms(self.question))
            )
        described = {column.name for each in self.tables for column in each.columns}
        for term, meaning in meanings:
            if term in names:
                held |= terms(meaning)
            elif term not in described and any(own and own <= terms(meaning) for own in map(terms, names)):
                held |= terms(term)
        return held & self.wanted

    def _by_words_and_meaning(self, held: frozenset[str], similarity: float | None) -> float:
        """A passage that answers a question has a cosine of about 0.6 with it."""
        by_words = self.share(held)
        # A text that lacks the figure that is asked for can only be about the data.
        weight = 0.7 if self.wanted & _AGGREGATES - held else 0.85
        return weight * (by_words if similarity is None else (by_words + min(1, similarity / 0.6)) / 2)


def _best(leads: list[Lead]) -> list[Lead]:
    return sorted(leads, key=lambda lead: -lead.score)[:1]
