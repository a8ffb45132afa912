"""What a tool is: typed arguments, a typed result, and what it does to the workspace."""

import inspect
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from datamind.tools.context import Context

# `destroy` removes or overwrites something that the user stored.
Effect = Literal["read", "write", "destroy"]

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class Arguments(BaseModel):
    """Hooks know two names: `path` is a file or a folder to read, and `sql` is a query."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Evidence(BaseModel):
    """Something that an answer can rest on, as short plain text."""

    model_config = ConfigDict(frozen=True)

    source: str
    text: str


class Result(BaseModel):
    model_config = ConfigDict(frozen=True)

    @abstractmethod
    def evidence(self) -> list[Evidence]:
        """The result as a model or a person reads it, the best first. Empty if the call found nothing."""

    def why_empty(self) -> str:
        return "It found nothing."


class Change(Result):
    """The result of a write."""

    changed: bool = Field(description="False if the workspace held this already.")
    summary: str = Field(description="What was done, in a sentence.")

    def evidence(self) -> list[Evidence]:
        return [Evidence(source="Receipt", text=self.summary)]


_OPERATION_ID = {"type": "string", "description": "From datamind_operation_begin. Leave it out for live data."}

Run = Callable[[Context, Any], Awaitable[Result]]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    effect: Effect
    arguments: type[Arguments]
    run: Run
    # Whether an `operation_id` means something to it. The dispatcher takes one for any tool.
    takes_operation: bool = True

    @property
    def parameters(self) -> dict[str, Any]:
        own = self.own_parameters
        return (
            own | {"properties": own["properties"] | {"operation_id": _OPERATION_ID}} if self.takes_operation else own
        )

    @property
    def own_parameters(self) -> dict[str, Any]:
        schema = self.arguments.model_json_schema()
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": self.description,
            "effect": self.effect,
            "parameters": self.parameters,
        }


def tool(effect: Effect, *, takes_operation: bool = True) -> Callable[[Run], Tool]:
    """Make a tool of `async def name(context, arguments)`. Its docstring is what a model is told about it."""

    def make(run: Run) -> Tool:
        description = " ".join((inspect.getdoc(run) or "").split())
        return Tool(run.__name__, description, effect, get_type_hints(run)["arguments"], run, takes_operation)

    return make
