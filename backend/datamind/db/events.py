"""Tell every process's listeners about a change, in the transaction that makes it."""

from typing import Literal

from sqlalchemy.ext.asyncio import AsyncSession

from datamind.db.tables import Event

EventType = Literal["dataset_update", "question_update", "run_update", "insight_update", "job_update", "report_update"]


def announce(session: AsyncSession, dataset_id: str, kind: EventType, /, **payload: object) -> None:
    session.add(Event(dataset_id=dataset_id, type=kind, payload=payload))
