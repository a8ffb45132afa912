import asyncio
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from datamind.errors import ModelError, ModelUnavailable
from datamind.knowledge.graph import Direction, Entity, Statement, Triple, extraction, store
from datamind.knowledge.graph.triple import Name
from datamind.methods.words import count, first_few
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

Limit = Annotated[int, Field(ge=1, le=500)]
Term = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]
_MOST_KINDS = 50


class EntityType(BaseModel):
    name: str
    count: int
    examples: list[str]


class Schema(Result):
    entity_count: int
    triple_count: int
    types: list[EntityType]
    relations: dict[str, int]
    sources: dict[str, int]
    truncated: bool = Field(description="Whether there are rarer types, relations or sources than those listed.")

    def evidence(self) -> list[Evidence]:
        if not self.triple_count:
            return []
        types = first_few((f"{each.name} (such as {each.examples[0]})" for each in self.types), 12)
        texts = [f"Relations: {first_few(self.relations, 20)}", f"Entity types: {types}"]
        return [Evidence(source="Graph", text=text) for text in texts]


class Entities(Result):
    entities: list[Entity]
    total: int

    def evidence(self) -> list[Evidence]:
        found = [Evidence(source="Graph", text=f"{each.name} ({each.type})") for each in self.entities]
        return found + _more(self.total > len(self.entities))


class Triples(Result):
    entity: Entity
    triples: list[Triple]
    truncated: bool = Field(description="Whether the limit left out triples within the depth.")

    @classmethod
    async def first(cls, entity: Entity, triples: Iterable[Triple], limit: int) -> "Triples":
        found = await asyncio.to_thread(lambda: list(islice(triples, limit + 1)))
        return cls(entity=entity, triples=found[:limit], truncated=len(found) > limit)

    def evidence(self) -> list[Evidence]:
        found = [Evidence(source=f"Graph: {first_few(each.sources, 3)}", text=each.sentence) for each in self.triples]
        return found + _more(self.truncated)


class Stored(Change):
    added: int = 0
    updated: int = 0
    known: int = 0


class Extracted(Change):
    triples: list[Statement] = []
    dropped: int = Field(default=0, description="The model's triples that the text did not bear out.")
    error: str | None = None


class Forgotten(Change):
    removed: int


def _more(is_cut: bool) -> list[Evidence]:
    return [Evidence(source="Graph", text="There are more than these.")] if is_cut else []


@tool("read")
async def graph_schema(context: Context, arguments: Arguments) -> Schema:
    """List the graph's entity types, relations and sources."""
    network = await context.workspace.graph.network()
    names: dict[str, list[str]] = {}
    for entity in network.entities.values():
        names.setdefault(entity.type, []).append(entity.name)
    types = [EntityType(name=name, count=len(each), examples=each[:3]) for name, each in names.items()]
    relations = Counter(triple.relation for triple in network.triples)
    sources = Counter(source for triple in network.triples for source in triple.sources)
    return Schema(
        entity_count=len(network.entities),
        triple_count=len(network.triples),
        types=sorted(types, key=lambda each: -each.count)[:_MOST_KINDS],
        relations=dict(relations.most_common(_MOST_KINDS)),
        sources=dict(sources.most_common(_MOST_KINDS)),
        truncated=max(len(types), len(relations), len(sources)) > _MOST_KINDS,
    )


class SearchEntities(Arguments):
    query: Term = Field(default="", description="A name, or part of one.")
    type: Term | None = Field(default=None, description="Only entities of this type.")
    limit: Limit = 20


@tool("read")
async def graph_search_entities(context: Context, arguments: SearchEntities) -> Entities:
    """Find entities in the graph by name or type."""
    network = await context.workspace.graph.network()
    found = await asyncio.to_thread(network.search, arguments.query, arguments.type)
    return Entities(entities=found[: arguments.limit], total=len(found))


class Neighbors(Arguments):
    entity: Name = Field(description="The name of a person, company, product, table or other thing.")
    relation: Term | None = Field(default=None, description="Only this relation.")
    direction: Direction = Field(default="both", description="`out` if the entity is the subject, `in` if the object.")
    limit: Limit = 50


@tool("read")
async def graph_neighbors(context: Context, arguments: Neighbors) -> Triples:
    """Show who or what is directly related to an entity, or which tables a table joins."""
    network = await context.workspace.graph.network()
    entity = network.entity(arguments.entity)
    relations = [network.relation(arguments.relation, entity)] if arguments.relation else []
    return await Triples.first(entity, network.walk(entity, 1, relations, arguments.direction), arguments.limit)


class Traverse(Arguments):
    entity: Name = Field(description="The name to start from.")
    depth: int = Field(default=2, ge=1, le=6, description="How many relations to follow in a row.")
    relations: list[Name] | None = Field(default=None, max_length=20, description="Follow only these.")
    to: Term | None = Field(default=None, description="Another entity, for the shortest path to it at any depth.")
    limit: Limit = 50


@tool("read")
async def graph_traverse(context: Context, arguments: Traverse) -> Triples:
    """Follow a chain of relations from an entity, or find how two entities are connected."""
    network = await context.workspace.graph.network()
    entity = network.entity(arguments.entity)
    relations = [network.relation(name, entity) for name in arguments.relations or []]
    if arguments.to:
        path = await asyncio.to_thread(network.path, entity, network.entity(arguments.to), relations)
        return await Triples.first(entity, path, arguments.limit)
    return await Triples.first(entity, network.walk(entity, arguments.depth, relations), arguments.limit)


class Upsert(Arguments):
    triples: list[Statement] = Field(min_length=1, max_length=5000)
    source: Name = Field(default="user", description="Where the triples that name no source come from.")


@tool("write")
async def graph_upsert_triples(context: Context, arguments: Upsert) -> Stored:
    """Store relations between entities in the graph, each as a subject, a relation and an object."""
    written = await store.upsert(context.workspace.db, arguments.triples, arguments.source)
    added, updated, known = written["added"], written["updated"], written["known"]
    summary = f"Added {count(added, 'triple')} to the graph."
    summary += f" Changed the types of {updated:,}." if updated else ""
    summary += f" It held {known:,} already." if known else ""
    return Stored(changed=bool(added or updated), summary=summary, added=added, updated=updated, known=known)


class FromText(Arguments):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=extraction.MAX_TEXT)]
    source: Name = Field(default="text", description="Where the text comes from.")


@tool("write")
async def graph_add_triples_from_text(context: Context, arguments: FromText) -> Extracted:
    """Read the relations that a text states, and store them in the graph."""
    db, source, version = context.workspace.db, arguments.source, extraction.version_of(arguments.text)
    if await store.has_version(db, source, version):
        return Extracted(changed=False, summary=f"The graph has this text's triples already, from {source}.")
    async with context.model(without="give the triples to graph_upsert_triples") as llm:
        try:
            found = await extraction.extract(llm, context.record, arguments.text)
        except ModelUnavailable:
            raise
        except ModelError as error:
            summary = f"Nothing was stored. {error} Try a shorter text, or use graph_upsert_triples."
            return Extracted(changed=False, summary=summary, error=str(error))
    added = (await store.upsert(db, found.statements, source, version))["added"]
    summary = f"Added {count(added, 'triple')} from {source}." if added else "Found no relation, so stored nothing."
    summary += f" Left out {found.dropped:,} that the text does not bear out." if found.dropped else ""
    return Extracted(changed=bool(added), summary=summary, triples=found.statements, dropped=found.dropped)


class Forget(Arguments):
    source: Words = Field(description="A source that graph_schema lists, such as a file's uri.")


@tool("destroy")
async def graph_forget_source(context: Context, arguments: Forget) -> Forgotten:
    """Remove from the graph every triple that came from one source."""
    removed = await store.forget(context.workspace.db, arguments.source)
    summary = f"Removed {count(removed, 'triple')} of {arguments.source}. Those that another source states stay."
    return Forgotten(changed=True, summary=summary, removed=removed)


class Remove(Arguments):
    id: Name = Field(description="The triple's id, from graph_neighbors.")


@tool("destroy")
async def graph_remove_triple(context: Context, arguments: Remove) -> Change:
    """Remove one triple from the graph, whatever its sources."""
    await context.workspace.graph.remove(arguments.id)
    return Change(changed=True, summary="Removed the triple.")


TOOLS: tuple[Tool, ...] = (
    graph_schema,
    graph_search_entities,
    graph_neighbors,
    graph_traverse,
    graph_upsert_triples,
    graph_add_triples_from_text,
    graph_forget_source,
    graph_remove_triple,
)
