"""What a workspace holds, in a few lines."""

from datamind.knowledge.workspace import Workspace
from datamind.methods.words import count, first_few

_MOST_NAMES = 20


async def overview_of(workspace: Workspace, session: str | None) -> list[str]:
    """A line for each surface that holds something."""
    triples = (await workspace.graph.network(with_datasets=False)).triples
    memories = await workspace.memory.visible(session)
    named = {
        "Tables": [table.name for table in await workspace.sql.tables()],
        "Databases": [connection.name for connection in await workspace.sql.connections()],
        "Documents": [document.name for document in await workspace.kb.documents()],
        "Relations in the graph": list(dict.fromkeys(triple.relation for triple in triples)),
        "Memory": [count(len(memories), "note")] if memories else [],
        "Skills": [skill.name for skill in (await workspace.skills.list()).skills],
    }
    return [f"{surface}: {first_few(names, _MOST_NAMES)}" for surface, names in named.items() if names]
