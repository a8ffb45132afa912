"""What flows through a turn's graph: plain data in the state, and services in the context."""

from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from datamind.assistant.routing.lead import Lead
from datamind.assistant.turn import Listener, ToolStep, Turn
from datamind.config import Settings
from datamind.knowledge.workspace import Workspace
from datamind.llm import LLM, Exchange, Recorder, ToolReply
from datamind.tools.context import Caller
from datamind.tools.toolbox import Toolbox


@dataclass(frozen=True)
class ChatContext:
    toolbox: Toolbox
    llm: LLM | None
    caller: Caller
    message: str
    history: list[Turn]
    emit: Listener
    record: Recorder
    # Here and not in the state, so that a turn which is cancelled in the middle of a node keeps them.
    steps: list[ToolStep] = field(default_factory=list)

    @property
    def workspace(self) -> Workspace:
        return self.toolbox.context.workspace

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def is_native(self) -> bool:
        manner = self.settings.chat.tool_calling
        return self.llm is not None and (manner == "native" or (manner == "auto" and self.llm.calls_tools))

    @property
    def calls_left(self) -> int:
        return self.settings.chat.max_calls - len(self.steps)


@dataclass(frozen=True)
class Request:
    tool: str
    # None where a model wrote something that is no JSON object.
    arguments: dict[str, Any] | None
    is_quoting_user: bool = False


@dataclass(frozen=True)
class Made:
    """A call's step, and the look at the schema that followed it if it came to nothing."""

    step: ToolStep
    schema: ToolStep | None = None


@dataclass(frozen=True)
class Inquiry:
    """One question of the message, with the calls that were made for it and the leads that are left."""

    question: str
    leads: tuple[Lead, ...]
    followed: tuple[Lead, ...] = ()
    made: tuple[Made, ...] = ()

    @property
    def found(self) -> list[ToolStep]:
        return [each.step for each in self.made if each.step.status == "done"]


@dataclass(frozen=True)
class Answer:
    text: str
    by_model: bool = False
    is_found: bool = True


class ChatState(TypedDict):
    # The parts of the message that nothing has dealt with yet.
    questions: list[str]
    pending: list[Request]
    # What the last pending calls gave.
    made: list[Made]
    answer: NotRequired[Answer]

    # Where a model chooses from a few tools.
    inquiries: list[Inquiry]

    # Where it calls tools natively.
    opening: NotRequired[dict[str, Any]]
    reply: NotRequired[ToolReply]
    exchanges: list[Exchange]
    # What was wrong with its first draft.
    problems: list[str]


Update = dict[str, object]
