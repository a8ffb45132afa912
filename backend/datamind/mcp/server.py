"""The server, whatever carries it. Every call goes through the toolbox, and so through its hooks and its log."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext

from datamind import __version__
from datamind.errors import DataMindError, Stopping
from datamind.mcp import results
from datamind.mcp.approval import Approval, AskAndRetry
from datamind.mcp.listing import describe
from datamind.mcp.models import is_named
from datamind.prompts import render
from datamind.tools.context import Caller
from datamind.tools.hooks.hook import Ask, Decision, Deny, ToolCall
from datamind.tools.registry import TOOLS
from datamind.tools.toolbox import Outcome, Toolbox

_NEED_A_MODEL = {"db_query_nl", "graph_add_triples_from_text"}
_ABOUT_OTHER_PROFILES = {"memory_list_profiles"}

_log = logging.getLogger(__name__)


def create_server(toolbox: Toolbox, stopping: asyncio.Event) -> Server[Any]:
    """Setting `stopping` ends every call with an error."""
    settings = toolbox.context.workspace.settings
    toolbox = replace(toolbox, hooks=[*toolbox.hooks, _own_profile])
    has_model = is_named(settings.llm.code_model or settings.llm.model)
    unlisted = _ABOUT_OTHER_PROFILES | (set() if has_model else _NEED_A_MODEL)

    async def list_tools(request: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[describe(tool) for name, tool in TOOLS.items() if name not in unlisted])

    async def call_tool(
        request: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        caller = Caller(Approval(request, params, settings))
        try:
            outcome = await _until(stopping, toolbox.call(params.name, params.arguments or {}, caller))
            return await asyncio.to_thread(results.success, outcome)
        except AskAndRetry as asking:
            return asking.result
        except DataMindError as error:
            return results.failure(str(error))
        except Exception as error:
            _log.exception("%s failed.", params.name)
            cause = f"{params.name} failed with an unexpected {type(error).__name__}."
            return results.failure(f"{cause} The details are in the DataMind server's log.")

    return Server(
        "datamind",
        version=__version__,
        title="DataMind",
        instructions=render("host", profile=settings.data.profile).messages[0].text,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _own_profile(call: ToolCall) -> Decision:
    if call.name in _ABOUT_OTHER_PROFILES:
        return Deny(f"This server is bound to the profile {call.profile}, and tells nothing of others.")
    if call.name == "memory_save" and call.arguments["scope"] == "global":
        return Ask("Every profile will see this memory.")
    return None


async def _until(stopping: asyncio.Event, call: Coroutine[Any, Any, Outcome]) -> Outcome:
    """In a task of its own: AnyIO cancels again at every await, which would cut short a rollback or an audit entry."""
    task, stop = asyncio.create_task(call), asyncio.create_task(stopping.wait())
    try:
        await asyncio.wait([task, stop], return_when=asyncio.FIRST_COMPLETED)
    finally:
        task.cancel()
        stop.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.gather(task, stop, return_exceptions=True)
    if task.cancelled():
        raise Stopping("The DataMind server is stopping. Call again once it is back.")
    return task.result()
