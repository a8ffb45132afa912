"""Store questions, and read them back with the family of tests that they are judged in."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.question import Question
from datamind.analysis.scan import Family
from datamind.db import tables
from datamind.db.base import new_id
from datamind.db.events import announce


@dataclass(frozen=True)
class Place:
    """Where in a batch a question was proposed."""

    exploration_id: str
    position: int


async def store_question(
    session: AsyncSession, dataset_id: str, question: Question, place: Place | None = None
) -> tables.ResearchQuestion:
    """A question that is asked or proposed again keeps its row, and so its id and its runs."""
    alike = select(tables.ResearchQuestion).filter_by(dataset_id=dataset_id, text=question.text, origin=question.origin)
    known = (row for row in await session.scalars(alike) if row.fields == question.fields)
    row = next(known, None) or tables.ResearchQuestion(id=new_id(), dataset_id=dataset_id)
    rewrite_question(session, row, question, place)
    await session.flush()
    return row


def rewrite_question(
    session: AsyncSession, row: tables.ResearchQuestion, question: Question, place: Place | None = None
) -> None:
    for name, value in question.model_dump(mode="json").items():
        setattr(row, name, value)
    row.exploration_id, row.position = (place.exploration_id, place.position) if place else (None, None)
    session.add(row)
    announce(session, row.dataset_id, "question_update", rq_id=row.id)


def question_of(row: tables.ResearchQuestion) -> Question:
    return Question.model_validate(row, from_attributes=True)


async def family_of_question(session: AsyncSession, row: tables.ResearchQuestion) -> Family:
    """The user's own question stands alone."""
    stored = await session.scalar(select(tables.Exploration.family).filter_by(id=row.exploration_id))
    return Family.from_json(stored) if stored else Family()


def most_relevant_first(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Order a query of questions: the latest batch in its own order, earlier batches, and then the user's own."""
    question, batch = tables.ResearchQuestion, tables.Exploration
    return query.outerjoin(batch, batch.id == question.exploration_id).order_by(
        batch.created_at.desc().nulls_last(), question.position, question.created_at, question.id
    )
