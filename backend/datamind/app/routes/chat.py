from collections.abc import AsyncIterable
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.sse import EventSourceResponse
from pydantic import Field

from datamind.app.chats import Running
from datamind.app.problems import problems
from datamind.app.schemas import Body, Reply, Words
from datamind.app.services import Paged, Served
from datamind.assistant import conversations
from datamind.assistant.turn import ChatEvent, Turn
from datamind.db import chat_tables

router = APIRouter(prefix="/conversations", tags=["Chat"])


class Message(Body):
    text: Words


class Approval(Body):
    approved: bool


class Conversation(Reply):
    id: str
    title: str = Field(description="Its first message.")
    updated_at: datetime


class Transcript(Conversation):
    turns: list[Turn]
    answering: str | None = Field(description="The message that is being answered. Its `events` follow that.")


async def _known(conversation_id: str, services: Served) -> chat_tables.Conversation:
    return await conversations.find(services.db, conversation_id)


Known = Annotated[chat_tables.Conversation, Depends(_known)]


# A dependency, since a refusal has to come before the stream's first byte.
async def _started(body: Message, conversation: Known, services: Served) -> Running:
    return services.chats.start(conversation.id, body.text)


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """FastAPI would describe a stream's errors as streams too, and they are JSON."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    described = problems(401, 413, 422, *statuses)
    return {status: {"description": each["description"], "content": content} for status, each in described.items()}


@router.post("", status_code=201)
async def start_conversation(services: Served) -> Conversation:
    """An empty one. Its first message becomes its title."""
    return Conversation.model_validate(await conversations.start(services.db))


@router.get("")
async def list_conversations(services: Served, page: Paged) -> list[Conversation]:
    """The last one used first."""
    async with services.db.read() as session:
        rows = await session.scalars(page.of(conversations.latest_first()))
        return [Conversation.model_validate(row) for row in rows]


@router.get("/{conversation_id}", responses=problems(404))
async def get_conversation(conversation: Known, services: Served) -> Transcript:
    """Its turns, and any message that is being answered."""
    running = services.chats.running.get(conversation.id)
    turns = await conversations.turns_of(services.db, conversation.id)
    return Transcript(
        **dict(Conversation.model_validate(conversation)), turns=turns, answering=running and running.message
    )


@router.delete("/{conversation_id}", status_code=204, responses=problems(404))
async def delete_conversation(conversation: Known, services: Served) -> None:
    """With its prompts, and the memories that were only for it."""
    await services.chats.stop(conversation.id)
    await conversations.remove(services.workspace, conversation.id)


@router.post("/{conversation_id}/messages", response_class=EventSourceResponse, responses=_refusals(404, 409))
async def send_message(turn: Annotated[Running, Depends(_started)]) -> AsyncIterable[ChatEvent]:
    """Server-sent events: each call, the draft's tokens, any approval that is needed, and last the checked answer."""
    async for event in turn.follow():
        yield event


@router.get("/{conversation_id}/events", response_class=EventSourceResponse, responses=_refusals(404))
async def follow_message(conversation: Known, services: Served) -> AsyncIterable[ChatEvent]:
    """The events of the message that is being answered, from its first. There are none if it has been answered."""
    if turn := services.chats.running.get(conversation.id):
        async for event in turn.follow():
            yield event


@router.post("/{conversation_id}/stop", status_code=204, responses=problems(404))
async def stop_message(conversation: Known, services: Served) -> None:
    """The turn is stored as `cancelled`."""
    await services.chats.stop(conversation.id)


@router.post("/{conversation_id}/approvals/{approval_id}", status_code=204, responses=problems(404))
async def decide_approval(approval_id: str, body: Approval, conversation: Known, services: Served) -> None:
    """Allow or refuse the call that an `approval` event announced."""
    services.chats.decide(conversation.id, approval_id, approved=body.approved)
