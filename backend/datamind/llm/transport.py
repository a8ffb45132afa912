"""The seam between `LLM` and a provider: one request in, one reply out, and no policy."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from datamind.errors import ModelError
from datamind.llm.schema import JsonSchema
from datamind.prompts import Prompt


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    max_tokens: int
    temperature: float
    schema: JsonSchema | None = None
    seed: int = 0

    @property
    def turns(self) -> list[tuple[str, str]]:
        """Roles and texts to send. Unbroken, a marker such as <|im_end|> in a table's text would end its turn."""
        return [(role, text.replace("<|", "< |")) for role, text in self.prompt.messages]


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    cut_off: bool = False


@dataclass(frozen=True)
class Transport:
    """A model that is ready for requests. `send` raises only the ModelError family, with no key in the message."""

    send: Callable[[Request], Awaitable[Reply]]
    context_tokens: int
    concurrency: int = 1
    hosted: bool = False


class TryAgain(ModelError):
    """The provider is busy or briefly out of reach. `final` is what the caller gets when retries run out."""

    def __init__(self, final: ModelError, after_seconds: float | None = None) -> None:
        super().__init__(str(final))
        self.final = final
        self.after_seconds = after_seconds
