"""Conversations in SQL."""

from sqlalchemy import Select, delete, select

from datamind.assistant.turn import Turn
from datamind.db import Database
from datamind.db.base import now
from datamind.db.chat_tables import Conversation, TurnRecord
from datamind.errors import NotFound
from datamind.knowledge.workspace import Workspace
from datamind.methods.words import shorten


def latest_first() -> Select[Conversation]:
    return select(Conversation).order_by(Conversation.updated_at.desc())


async def start(db: Database) -> Conversation:
    """Its first message becomes its title."""
    async with db.write() as session:
        session.add(conversation := Conversation(title=""))
    return conversation


async def find(db: Database, conversation_id: str) -> Conversation:
    async with db.read() as session:
        if conversation := await session.get(Conversation, conversation_id):
            return conversation
    raise NotFound(f"There is no conversation with the id {conversation_id!r}.")


async def turns_of(db: Database, conversation_id: str) -> list[Turn]:
    in_order = select(TurnRecord.turn).filter_by(conversation_id=conversation_id).order_by(TurnRecord.created_at)
    async with db.read() as session:
        return [Turn.model_validate(turn) for turn in await session.scalars(in_order)]


async def add_turn(db: Database, conversation_id: str, turn: Turn) -> None:
    async with db.write() as session:
        # It may have been deleted meanwhile.
        if conversation := await session.get(Conversation, conversation_id):
            conversation.title = conversation.title or shorten(" ".join(turn.message.split()), 80)
            conversation.updated_at = now()
            session.add(TurnRecord(id=turn.id, conversation_id=conversation_id, turn=turn.model_dump(mode="json")))


async def remove(workspace: Workspace, conversation_id: str) -> None:
    """With its turns, its prompts and the memories of its session."""
    await find(workspace.db, conversation_id)
    await workspace.memory.forget_session(conversation_id)
    async with workspace.db.write() as session:
        await session.execute(delete(Conversation).filter_by(id=conversation_id))
