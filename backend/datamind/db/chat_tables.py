"""The tables of conversations, and of the tool calls that anyone made."""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy.orm import Mapped, mapped_column

from datamind.db.base import Base, Row, now, owned_by

ConversationId = Annotated[str, owned_by("conversation")]


class Conversation(Row):
    __tablename__ = "conversation"

    title: Mapped[str]
    updated_at: Mapped[datetime] = mapped_column(default=now)


class TurnRecord(Row):
    """One message of the user's, with the calls that it led to and the answer. Its id is those calls' trace id."""

    __tablename__ = "turn"

    conversation_id: Mapped[ConversationId]
    turn: Mapped[dict[str, Any]]


class AuditEntry(Base):
    """`digest` covers `seq`, `body` and the digest before it. The body is text, so that it keeps its very bytes."""

    __tablename__ = "audit_entry"

    seq: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    body: Mapped[str]
    digest: Mapped[str]
