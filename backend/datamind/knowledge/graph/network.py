"""The graph at one moment, in NetworkX. Nodes are the keys of names, and there is one edge for each relation."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import networkx as nx
from rapidfuzz import fuzz, process

from datamind.datasets.read.remarks import quoted
from datamind.db.knowledge_tables import TripleRecord
from datamind.errors import NotFound
from datamind.knowledge.graph.names import Finder, key, label
from datamind.knowledge.graph.store import identity
from datamind.knowledge.graph.triple import UNTYPED, Direction, Entity, Triple
from datamind.methods.words import first_few

_ALIKE = 75


class Network:
    def __init__(self, records: Sequence[TripleRecord], automatic: Sequence[Triple] = ()) -> None:
        stated = [*automatic, *map(_stated, records)]
        self.entities = _entities(stated, guessed={row.id for row in records if row.version})
        self._graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        merged: dict[tuple[str, str, str], Triple] = {}
        for triple in sorted(stated, key=lambda each: each.id is None):
            first = merged.setdefault(identity(triple), triple)
            if first is not triple:
                sources = list(dict.fromkeys([*first.sources, *triple.sources]))
                changes = {"sources": sources, "detail": first.detail or triple.detail}
                merged[identity(triple)] = first.model_copy(update=changes)
        self.triples: list[Triple] = []
        for (start, relation, end), triple in merged.items():
            one, other = self.entities[start], self.entities[end]
            ends = {"subject": one.name, "subject_type": one.type, "object": other.name, "object_type": other.type}
            self.triples.append(triple.model_copy(update=ends))
            self._graph.add_edge(start, end, relation, triple=self.triples[-1])

    @cached_property
    def finder(self) -> Finder:
        return Finder(entity.name for entity in self.entities.values())

    def entity(self, name: str) -> Entity:
        if found := self.entities.get(key(name)) or self.entities.get(key(self.finder.whole(name) or "")):
            return found
        if near := [entity.name for entity in self.search(name)[:5]]:
            raise NotFound(f"The graph has no entity called {name!r}. The nearest are {quoted(near)}.")
        advice = "graph_schema shows what it holds" if self.entities else "It is empty: add a table or some triples"
        raise NotFound(f"The graph has no entity called {name!r}. {advice}.")

    def relation(self, name: str, near: Entity) -> str:
        if label(name) not in {triple.relation for triple in self.triples}:
            own = first_few(dict.fromkeys(triple.relation for _, triple in self._edges(key(near.name))), 15)
            raise NotFound(f"The graph has no relation called {name!r}. Those of {near.name} are {own}.")
        return label(name)

    def search(self, query: str, of_type: str | None = None) -> list[Entity]:
        """By name, by type, or by a likeness of spelling, in that order. No query finds all, the best linked first."""
        types = Counter(entity.type for entity in self.entities.values())
        type_named = Finder(types).whole
        if of_type and not type_named(of_type):
            raise NotFound(
                f"The graph has no entity of the type {of_type!r}. Its types: {first_few(types, 15) or 'none'}."
            )
        allowed = {type_named(of_type)} if of_type else set(types)
        nodes = [node for node, entity in self.entities.items() if entity.type in allowed]
        nodes.sort(key=lambda node: -self._graph.degree[node])
        wanted, wanted_type = key(query), type_named(query)
        found = sorted((node for node in nodes if wanted in node), key=lambda node: node != wanted)
        found += [node for node in map(key, self.finder.find(query)) if self.entities[node].type in allowed]
        found += [node for node in nodes if self.entities[node].type == wanted_type]
        if not found:
            # A name of a letter or two is part of nearly any query.
            names = [node for node in nodes if len(node) > 3]
            alike = process.extract(wanted, names, scorer=fuzz.WRatio, score_cutoff=_ALIKE, limit=None)
            found = [node for node, _, _ in alike]
        return [self.entities[node] for node in dict.fromkeys(found)]

    def walk(
        self, start: Entity, depth: int, relations: Collection[str] = (), direction: Direction = "both"
    ) -> Iterator[Triple]:
        """Each triple within `depth` steps once, the nearest first.

        At each distance, entities and their relations take turns, so that a hub does not crowd out the rest.
        """
        frontier = [key(start.name)]
        reached, seen = set(frontier), set[int]()
        for _ in range(depth):
            turns = Counter[tuple[str, str, bool]]()
            ring = []
            for node in frontier:
                for other, triple in self._edges(node, direction):
                    if id(triple) not in seen and (not relations or triple.relation in relations):
                        seen.add(id(triple))
                        group = node, triple.relation, triple.subject == self.entities[node].name
                        turns[group] += 1
                        ring.append((turns[group], other, triple))
            ring.sort(key=lambda step: step[0])
            yield from (triple for _, _, triple in ring)
            frontier = list(dict.fromkeys(other for _, other, _ in ring if other not in reached))
            reached.update(frontier)

    def path(self, start: Entity, end: Entity, relations: Collection[str] = ()) -> list[Triple]:
        """A shortest chain of triples, whichever way each points. Empty if there is none."""

        def allowed(*edge: str) -> bool:
            return not relations or edge[2] in relations

        graph = nx.subgraph_view(self._graph, filter_edge=allowed)
        try:
            nodes = nx.shortest_path(graph.to_undirected(as_view=True), key(start.name), key(end.name))
        except nx.NetworkXNoPath:
            return []
        links = (graph.get_edge_data(one, other) or graph.get_edge_data(other, one) for one, other in pairwise(nodes))
        return [next(iter(link.values()))["triple"] for link in links]

    def _edges(self, node: str, direction: Direction = "both") -> Iterator[tuple[str, Triple]]:
        if direction != "in":
            yield from ((end, data["triple"]) for _, end, data in self._graph.out_edges(node, data=True))
        if direction != "out":
            yield from ((start, data["triple"]) for start, _, data in self._graph.in_edges(node, data=True))


def _stated(row: TripleRecord) -> Triple:
    return Triple(
        id=row.id,
        subject=row.subject,
        subject_type=row.subject_type,
        relation=row.relation,
        object=row.object,
        object_type=row.object_type,
        sources=[row.source],
    )


def _entities(triples: Iterable[Triple], guessed: Collection[str]) -> dict[str, Entity]:
    """The first spelling and the last type win, but a type that a model guessed never replaces one."""
    names: dict[str, str] = {}
    types: dict[str, str] = {}
    for triple in triples:
        for name, kind in ((triple.subject, triple.subject_type), (triple.object, triple.object_type)):
            names.setdefault(node := key(name), name)
            if kind and not (node in types and triple.id in guessed):
                types[node] = kind
    return {node: Entity(name=name, type=types.get(node, UNTYPED)) for node, name in names.items()}
