"""Browse and delete what the other surfaces hold. A deletion is a tool call, so hooks and the audit log see it."""

from typing import Annotated

from fastapi import APIRouter, Query

from datamind.app.problems import problems
from datamind.app.services import Paged, Served
from datamind.knowledge.graph import TriplePage
from datamind.knowledge.memory import Remembered
from datamind.knowledge.skills import Listing
from datamind.knowledge.skills.skill import Procedure
from datamind.knowledge.sql import Connection, Table

router = APIRouter(tags=["Workspace"])

_DELETION = problems(403, 404)


@router.get("/tables", responses=problems(404))
async def list_tables(
    services: Served,
    page: Paged,
    database: Annotated[
        str | None, Query(max_length=200, description="A connection, in place of the datasets.")
    ] = None,
) -> list[Table]:
    """The datasets as SQL sees them. To delete one, delete its dataset."""
    return page.cut(await services.workspace.sql.tables(database))


@router.get("/connections")
async def list_connections(services: Served) -> list[Connection]:
    """Without their passwords."""
    return await services.workspace.sql.connections()


@router.delete("/connections/{connection_name}", status_code=204, responses=_DELETION)
async def delete_connection(connection_name: str, services: Served) -> None:
    """The database itself is not touched."""
    await services.on_request("db_disconnect", database=connection_name)


@router.get("/triples")
async def list_triples(services: Served, page: Paged, search: Annotated[str, Query(max_length=300)] = "") -> TriplePage:
    """The stored ones, and then those that the datasets give, which have no `id`."""
    return await services.workspace.graph.triples(search, page.limit, page.offset)


@router.delete("/triples/{triple_id}", status_code=204, responses=_DELETION)
async def delete_triple(triple_id: str, services: Served) -> None:
    """Whichever sources state it."""
    await services.on_request("graph_remove_triple", id=triple_id)


@router.get("/skills")
async def list_skills(services: Served) -> Listing:
    """Also what is wrong with any that is broken."""
    return await services.workspace.skills.list()


@router.get("/skills/{skill_name}", responses=problems(404))
async def get_skill(skill_name: str, services: Served) -> Procedure:
    """With its procedure."""
    return await services.workspace.skills.get(skill_name)


@router.delete("/skills/{skill_name}", status_code=204, responses=_DELETION)
async def delete_skill(skill_name: str, services: Served) -> None:
    """Only one of the profile's own."""
    await services.on_request("skill_remove", name=skill_name)


@router.get("/memories")
async def list_memories(services: Served, page: Paged) -> list[Remembered]:
    """Of every scope, the newest first."""
    return page.cut(await services.workspace.memory.everything())


@router.delete("/memories/{memory_id}", status_code=204, responses=_DELETION)
async def delete_memory(memory_id: str, services: Served) -> None:
    """Of any scope."""
    await services.on_request("memory_forget", id=memory_id)
