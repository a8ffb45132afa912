from typing import Any

from fastapi import APIRouter
from pydantic import Field

from datamind.app.problems import problems
from datamind.app.schemas import Body, Reply
from datamind.app.services import Served
from datamind.tools.context import Caller, approve_all
from datamind.tools.registry import TOOLS
from datamind.tools.tool import Effect

router = APIRouter(prefix="/tools", tags=["Tools"])


class Tool(Reply):
    name: str
    description: str
    effect: Effect
    parameters: dict[str, Any] = Field(description="A JSON Schema.")


class Call(Body):
    arguments: dict[str, Any] = {}
    approve: bool = Field(default=False, description="Say yes if a hook asks.")


@router.get("")
async def list_tools() -> list[Tool]:
    """Each with the JSON Schema of its arguments."""
    return [Tool.model_validate(tool) for tool in TOOLS.values()]


@router.post("/{tool_name}", responses=problems(403, 404, 409, 503))
async def call_tool(tool_name: str, body: Call, services: Served) -> dict[str, Any]:
    """The tool's result. That of a write has a `receipt`.

    A `path` has to be an upload, or in DATAMIND__TOOLS__ALLOWED_PATHS.
    """
    caller = Caller(approve_all if body.approve else None)
    return (await services.toolbox.call(tool_name, body.arguments, caller)).to_json()
