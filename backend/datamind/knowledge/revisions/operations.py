"""Operations are rows, so any process can go on with one that another began."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.db import Database
from datamind.db.base import now
from datamind.db.revision_tables import Operation, Preparation
from datamind.errors import NotFound, WrongState
from datamind.knowledge.revisions.history import HEAD_ID, NOTHING_PUBLISHED
from datamind.knowledge.revisions.shapes import FetchedSkill

IDLE_HOURS = 12
_IDLE = timedelta(hours=IDLE_HOURS)


async def begin(db: Database, mode: str) -> Operation:
    async with db.write() as session:
        await _expire(session)
        operation = Operation(mode=mode, revision=await session.scalar(HEAD_ID), expires_at=now() + _IDLE)
        if mode == "read" and operation.revision is None:
            raise WrongState(f"{NOTHING_PUBLISHED}, or leave out operation_id to read the live data.")
        session.add(operation)
    return operation


async def resume(db: Database, operation_id: str) -> Operation:
    """Each use puts off its expiry."""
    async with db.write() as session:
        operation = await session.get(Operation, operation_id)
        if operation is None or operation.expires_at < now():
            raise NotFound(
                f"There is no operation {operation_id!r} in this profile. One expires after {IDLE_HOURS} idle hours. "
                "Call datamind_operation_begin for a new one."
            )
        operation.expires_at = now() + _IDLE
    return operation


async def end(db: Database, operation_id: str) -> None:
    async with db.write() as session:
        await session.execute(delete(Operation).filter_by(id=operation_id))
        await session.execute(delete(Preparation).filter_by(operation_id=operation_id))


async def pinned(session: AsyncSession) -> set[str]:
    """The revisions that are being read."""
    reading = select(Operation.revision).filter_by(mode="read").where(Operation.expires_at >= now())
    return set(filter(None, await session.scalars(reading)))


async def note_skill(db: Database, operation_id: str, skill: FetchedSkill) -> None:
    async with db.write() as session:
        if (operation := await session.get(Operation, operation_id)) and skill.model_dump() not in operation.skills:
            operation.skills = [*operation.skills, skill.model_dump()]


def skills_of(operation: Operation) -> list[FetchedSkill]:
    return [FetchedSkill.model_validate(each) for each in operation.skills]


async def note_prepared(
    db: Database, operation_id: str, folder: str, versions: Mapping[str, str], head: str | None
) -> None:
    async with db.write() as session:
        await _expire(session)
        await move_on(session, operation_id, folder, head)
        session.add(Preparation(operation_id=operation_id, folder=folder, versions=versions))


async def prepared(db: Database, operation_id: str, folder: str) -> dict[str, Any] | None:
    async with db.read() as session:
        row = await session.scalar(select(Preparation).filter_by(operation_id=operation_id, folder=folder))
    return row.versions if row and (operation_id or row.created_at > now() - _IDLE) else None


async def move_on(session: AsyncSession, operation_id: str, folder: str, head: str | None) -> None:
    """The caller has seen this head, and is done with what it prepared."""
    await session.execute(delete(Preparation).filter_by(operation_id=operation_id, folder=folder))
    await session.execute(update(Operation).filter_by(id=operation_id, mode="write").values(revision=head))


async def _expire(session: AsyncSession) -> None:
    await session.execute(delete(Operation).where(Operation.expires_at < now()))
    orphaned = Preparation.operation_id.not_in(select(Operation.id))
    await session.execute(delete(Preparation).where(orphaned, Preparation.created_at < now() - _IDLE))
