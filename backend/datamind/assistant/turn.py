"""One message and what came of it, as it is stored and as every front end shows it."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_MESSAGE_CHARACTERS = 4000


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class Citation(Part):
    """A piece of evidence. An answer points at it with its number in square brackets."""

    number: int
    source: str
    text: str


class ToolStep(Part):
    tool: str
    arguments: dict[str, Any]
    status: Literal["running", "done", "empty", "failed", "refused", "cancelled"] = "running"
    problem: str | None = Field(default=None, description="Why it gave no evidence.")
    result: dict[str, Any] | None = Field(default=None, description="As `tool call` prints it.")
    evidence: list[Citation] = []


class Turn(Part):
    id: str = Field(description="Also the trace id of its calls in the audit log.")
    message: str
    questions: list[str] = Field(default=[], description="How it was understood, where rules chose the tools.")
    steps: list[ToolStep] = []
    status: Literal["answered", "unanswered", "failed", "cancelled"]
    answer: str = Field(description="The checked answer, or why there is none.")
    wording: Literal["model", "evidence"] = Field(description="`evidence` is the tools' own text, unchanged.")
    citations: list[Citation] = []
    duration_ms: int = 0


class StepEvent(Part):
    """A call has started or ended. `place` is its index among the turn's steps."""

    type: Literal["tool"] = "tool"
    place: int
    step: ToolStep


class TokenEvent(Part):
    """A piece of a draft, which nothing has checked yet."""

    type: Literal["token"] = "token"
    text: str


class DiscardEvent(Part):
    """The pieces so far are not part of the answer."""

    type: Literal["discard"] = "discard"


class ApprovalEvent(Part):
    """The running call waits for the user's decision."""

    type: Literal["approval"] = "approval"
    id: str
    reason: str
    arguments: dict[str, Any]


class AnswerEvent(Part):
    """The last event. Its answer replaces the draft."""

    type: Literal["answer"] = "answer"
    turn: Turn


ChatEvent = Annotated[StepEvent | TokenEvent | DiscardEvent | ApprovalEvent | AnswerEvent, Field(discriminator="type")]
Listener = Callable[[ChatEvent], None]
