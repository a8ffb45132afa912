"""The seam between `LLM` and a provider: one request in, one reply out, and no policy."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from datamind.errors import ModelError
from datamind.llm.schema import JsonSchema
from datamind.llm.stream import OnToken
from datamind.llm.tool_calls import Exchange, ToolReply, ToolRequest, ToolSpec
from datamind.prompts import Prompt


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    max_tokens: int
    temperature: float
    schema: JsonSchema | None = None
    seed: int = 0
    # The reply cache's key is made of the repr, and none of these belongs in it.
    on_token: OnToken | None = field(default=None, repr=False)
    tools: tuple[ToolSpec, ...] = field(default=(), repr=False)
    exchanges: tuple[Exchange, ...] = field(default=(), repr=False)
    may_call: bool = field(default=True, repr=False)

    @property
    def turns(self) -> list[tuple[str, str]]:
        """Roles and texts to send."""
        return [(role, _defused(text)) for role, text in self.prompt.messages]

    @property
    def rounds(self) -> list[Exchange]:
        """The exchanges to send after the turns."""
        return [Exchange(earlier.reply, [_defused(text) for text in earlier.results]) for earlier in self.exchanges]

    @property
    def shown(self) -> str:
        """The whole request, as it is shown to a person."""
        heading = "# tools" if self.may_call else "# tools, not to be called now"
        offer = [f"{heading}\n{', '.join(tool.name for tool in self.tools)}"] if self.tools else []
        return "\n\n".join([*offer, self.prompt.text, *(earlier.shown for earlier in self.exchanges)])


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    cut_off: bool = False
    calls: tuple[ToolRequest, ...] = ()
    original: Any = None

    @property
    def message(self) -> ToolReply:
        return ToolReply(self.text, self.calls, self.original)


@dataclass(frozen=True)
class Transport:
    """A model that is ready for requests. `send` raises only the ModelError family, with no key in the message."""

    send: Callable[[Request], Awaitable[Reply]]
    context_tokens: int
    concurrency: int = 1
    hosted: bool = False
    calls_tools: bool = False


class TryAgain(ModelError):
    """The provider is busy or briefly out of reach. `final` is what the caller gets when retries run out."""

    def __init__(self, final: ModelError, after_seconds: float | None = None) -> None:
        super().__init__(str(final))
        self.final = final
        self.after_seconds = after_seconds


def _defused(text: str) -> str:
    """Unbroken, a marker such as <|im_end|> in a table's text would end its turn."""
    return text.replace("<|", "< |")
