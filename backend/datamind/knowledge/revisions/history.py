"""The revisions, and which of them is the head."""

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.db import Database
from datamind.db.revision_tables import RevisionRecord
from datamind.errors import NotFound, WrongState
from datamind.knowledge.revisions.shapes import Revision

HEAD_ID = select(RevisionRecord.id).filter_by(is_head=True)
NEWEST_FIRST = select(RevisionRecord).order_by(RevisionRecord.created_at.desc())
NOTHING_PUBLISHED = "Nothing is published yet. Publish a folder with datamind_workspace_publish"


async def head(db: Database) -> Revision | None:
    async with db.read() as session:
        row = await session.scalar(select(RevisionRecord).filter_by(is_head=True))
    return Revision.model_validate(row) if row else None


async def revision(db: Database, revision_id: str) -> Revision:
    async with db.read() as session:
        row = await session.get(RevisionRecord, revision_id)
    if row is None:
        raise NotFound(f"There is no revision {revision_id[:80]!r}. datamind_revision_list names those that are kept.")
    return Revision.model_validate(row)


def check_head(found: str | None, expected: str | None) -> None:
    if found != expected:
        raise WrongState(
            f"Another publish or a rollback came first: the head is now {found}, not {expected or 'empty'}. Nothing "
            "was changed. Call datamind_workspace_prepare again, and then publish."
        )


async def swap_head(session: AsyncSession, expected: str | None, new: str) -> None:
    check_head(await session.scalar(HEAD_ID), expected)
    await session.execute(update(RevisionRecord).filter_by(is_head=True).values(is_head=False))
    await session.execute(update(RevisionRecord).filter_by(id=new).values(is_head=True))
