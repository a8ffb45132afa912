"""Tools that begin and end operations, and look after the revisions."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from datamind.errors import InvalidSetting, NotFound
from datamind.knowledge.revisions import history, operations
from datamind.knowledge.revisions.shapes import FetchedSkill, Revision
from datamind.methods.words import count
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

_SOURCE = "Revisions"


class Begin(Arguments):
    mode: Literal["read", "write"] = Field(description="`read` pins the published revision. `write` is for publishing.")


class OperationInfo(Result):
    operation_id: str
    mode: str
    revision: str | None

    def evidence(self) -> list[Evidence]:
        return [Evidence(source=_SOURCE, text=f"Operation {self.operation_id}, to {self.mode}, at {self.revision}.")]


class Ended(OperationInfo):
    skills: list[FetchedSkill]


@tool("read", takes_operation=False)
async def datamind_operation_begin(context: Context, arguments: Begin) -> OperationInfo:
    """Begin an operation, and pass its operation_id to later calls. A read one sees one revision throughout."""
    operation = await operations.begin(context.live_db, arguments.mode)
    return OperationInfo(operation_id=operation.id, mode=operation.mode, revision=operation.revision)


@tool("read")
async def datamind_operation_end(context: Context, arguments: Arguments) -> Ended:
    """End an operation, which frees the revision that it pins, and list the skills that it fetched."""
    if not (operation := context.operation):
        raise InvalidSetting("Give the operation_id of the operation to end.")
    await operations.end(context.live_db, operation.id)
    skills = operations.skills_of(operation)
    return Ended(operation_id=operation.id, mode=operation.mode, revision=operation.revision, skills=skills)


class Page(Arguments):
    limit: int = Field(default=200, ge=1, le=5000)
    offset: int = Field(default=0, ge=0)


class Entry(BaseModel):
    id: str
    created_at: datetime
    folder: str
    sources: int
    is_head: bool
    is_pinned: bool


class Revisions(Result):
    revisions: list[Entry]

    def evidence(self) -> list[Evidence]:
        return [
            Evidence(source=f"Revision {each.id}", text=f"{count(each.sources, 'source')}, after {each.folder}")
            for each in self.revisions
        ]


@tool("read", takes_operation=False)
async def datamind_revision_list(context: Context, arguments: Page) -> Revisions:
    """List the published revisions, the newest first."""
    async with context.live_db.read() as session:
        pinned = await operations.pinned(session)
        rows = await session.scalars(history.NEWEST_FIRST.offset(min(arguments.offset, 2**31)).limit(arguments.limit))
        found = [Revision.model_validate(row) for row in rows]
    extras = ({"sources": len(each.sources), "is_pinned": each.id in pinned} for each in found)
    return Revisions(revisions=[Entry(**dict(each) | extra) for each, extra in zip(found, extras, strict=True)])


class Show(Page):
    revision: Words | None = Field(default=None, description="By default the pinned one, or else the head.")


class Shown(Revision, Result):
    total: int

    def evidence(self) -> list[Evidence]:
        return [Evidence(source=each.uri, text=f"{each.kind}, {each.version}") for each in self.sources]


@tool("read")
async def datamind_revision_show(context: Context, arguments: Show) -> Shown:
    """List a revision's sources, with their versions and the surfaces that they are on."""
    db, wanted = context.live_db, arguments.revision or context.pinned
    if not (found := await (history.revision(db, wanted) if wanted else history.head(db))):
        raise NotFound(f"{history.NOTHING_PUBLISHED}.")
    page = found.sources[arguments.offset :][: arguments.limit]
    return Shown(**dict(found) | {"sources": page}, total=len(found.sources))


class RollBack(Arguments):
    revision: Words = Field(description="An id from datamind_revision_list.")


class RolledBack(Change):
    revision: str


@tool("destroy")
async def datamind_revision_rollback(context: Context, arguments: RollBack) -> RolledBack:
    """Make another revision the head, and bring the live data in line with it. No source file is touched."""
    from datamind.knowledge.revisions.publishing import roll_back

    changed, notes = await roll_back(context.live_db, arguments.revision)
    summary = f"The head is {'now' if changed else 'already'} {arguments.revision}."
    return RolledBack(changed=changed, summary=" ".join([summary, *notes[:3]]), revision=arguments.revision)


class Prune(Arguments):
    keep: int = Field(default=5, ge=0, description="How many of the newest to keep.")


class Pruned(Change):
    removed: list[str]


@tool("destroy")
async def datamind_revision_prune(context: Context, arguments: Prune) -> Pruned:
    """Delete old revisions and what only they used. The head stays, and so does any that is being read."""
    from datamind.knowledge.revisions.publishing import prune

    removed = await prune(context.live_db, arguments.keep)
    return Pruned(changed=bool(removed), summary=f"Removed {count(len(removed), 'revision')}.", removed=removed)


TOOLS: tuple[Tool, ...] = (
    datamind_operation_begin,
    datamind_operation_end,
    datamind_revision_list,
    datamind_revision_show,
    datamind_revision_rollback,
    datamind_revision_prune,
)
