"""The dispatch point: validate, run the hooks, ask if need be, run the tool, and log the call however it ends."""

import asyncio
import copy
import hashlib
import inspect
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from datamind.errors import DataMindError, InvalidSetting, NeedsApproval, Refused
from datamind.knowledge.revisions import operations
from datamind.knowledge.revisions.shapes import FetchedSkill
from datamind.knowledge.workspace import Workspace
from datamind.tools import audit
from datamind.tools.context import Caller, Context, UseAnalyst, UseModels
from datamind.tools.hooks.built_in import BUILT_IN
from datamind.tools.hooks.hook import Ask, Decision, Deny, Hook, Rewrite, ToolCall
from datamind.tools.hooks.loading import load_hooks
from datamind.tools.paths import Paths
from datamind.tools.registry import tool_named
from datamind.tools.tool import Arguments, Change, Result, Tool

# An argument that is longer is logged by its start and its hash.
_LONGEST_LOGGED = 2000
# These read no surface of a revision, so they need not wait for its rows to be copied.
_NEED_NO_CHECKOUT = {
    "datamind_operation_end",
    "datamind_revision_show",
    "datamind_source_read",
    "datamind_workspace_prepare",
    "skill_get",
    "skill_list",
    "skill_search",
}


class Receipt(BaseModel):
    tool: str
    trace_id: str
    entry: int = Field(description="The number of the call's entry in the audit log.")
    digest: str = Field(description="That entry's digest, which vouches for the whole log up to it.")
    operation_id: str | None = None
    skills: list[FetchedSkill] = Field(default=[], description="Those that the operation has fetched.")


@dataclass(frozen=True)
class Outcome:
    result: Result
    receipt: Receipt | None

    def to_json(self) -> dict[str, Any]:
        receipt = {"receipt": self.receipt.model_dump(exclude_unset=True)} if self.receipt else {}
        return self.result.model_dump(mode="json") | receipt


@dataclass(frozen=True)
class Toolbox:
    context: Context
    hooks: Sequence[Hook] = ()

    async def call(self, name: str, arguments: object, caller: Caller | None = None) -> Outcome:
        """Raises a DataMindError if the call is malformed, is refused or fails."""
        tool, context = tool_named(name), replace(self.context, caller=caller or Caller())
        operation_id, arguments = _without_operation(arguments)
        valid = _validate(tool, arguments)
        log = partial(_log, context, tool)
        decisions: list[str] = []
        try:
            if operation_id:
                context = replace(context, operation=await operations.resume(context.live_db, operation_id))
                log = partial(_log, context, tool)
            if context.pinned and tool.effect != "read":
                raise Refused(
                    f"{tool.name} writes, and this is a read operation. Leave out operation_id, or call "
                    'datamind_operation_begin with the mode "write".'
                )
            valid = await self._screen(context, tool, valid, decisions)
            if context.pinned and tool.takes_operation and tool.name not in _NEED_NO_CHECKOUT:
                context = await context.as_pinned(context.pinned)
            result = await tool.run(context, valid)
        except asyncio.CancelledError:
            await asyncio.shield(log(valid, decisions, "cancelled", ""))
            raise
        except Exception as error:
            detail = str(error) if isinstance(error, DataMindError) else type(error).__name__
            await log(valid, decisions, "refused" if isinstance(error, Refused) else "failed", detail)
            raise
        detail = result.summary if isinstance(result, Change) else ""
        receipt = await asyncio.shield(log(valid, decisions, "done", detail))
        return Outcome(result, None if tool.effect == "read" else receipt)

    async def _screen(self, context: Context, tool: Tool, arguments: Arguments, decisions: list[str]) -> Arguments:
        """The user is asked once, and only about a call that no hook denies."""
        caller, reasons = context.caller, []
        hooks: list[Hook] = [*self.hooks, *(partial(each, context) for each in BUILT_IN)]
        for hook in hooks:
            given = arguments.model_dump(mode="json")
            profile, by_assistant = context.workspace.settings.data.profile, caller.conversation is not None
            call = ToolCall(tool.name, copy.deepcopy(given), tool.effect, caller.trace_id, profile, by_assistant)
            match await _decide(hook, call):
                case Deny(reason):
                    raise Refused(reason)
                case Ask(reason):
                    reasons.append(reason)
                case Rewrite(changes):
                    arguments = _validate(tool, given | dict(changes))
                    decisions.append("rewritten")
        if reasons:
            if caller.approve is None:
                raise NeedsApproval(f"{tool.name} needs your approval. {' '.join(reasons)}")
            if not await caller.approve(" ".join(reasons), arguments.model_dump(mode="json", exclude_none=True)):
                raise Refused(f"You did not approve {tool.name}, so nothing was changed.")
            decisions.append("approved")
        return arguments


def open_toolbox(workspace: Workspace, working_folder: Path | None, models: UseModels, analyst: UseAnalyst) -> Toolbox:
    context = Context(workspace, Paths(workspace.db, workspace.settings, working_folder), models, analyst)
    return Toolbox(context, load_hooks(workspace.settings.tools.hooks))


async def _decide(hook: Hook, call: ToolCall) -> Decision:
    """A hook that breaks stops the call, since it may have been about to."""
    name = getattr(hook, "__name__", "A hook")
    try:
        decision = hook(call)
        decision = await decision if inspect.isawaitable(decision) else decision
    except DataMindError:
        raise
    except Exception as error:
        raise Refused(f"{name} failed, so {call.name} did not run: {type(error).__name__}: {error}") from error
    if not isinstance(decision, Decision):
        raise Refused(f"{name} returned {decision!r}, so {call.name} did not run. Return Deny, Ask, Rewrite or None.")
    return decision


def _without_operation(arguments: object) -> tuple[str | None, object]:
    if not isinstance(arguments, Mapping):
        return None, arguments
    rest = dict(arguments)
    given = rest.pop("operation_id", None)
    # An empty one must not quietly read live data.
    if given is not None and not (isinstance(given, str) and re.fullmatch(r"[ -~]{1,80}", given)):
        raise InvalidSetting("operation_id has to be the text that datamind_operation_begin gave, or be left out.")
    return given, rest


def _validate(tool: Tool, arguments: object) -> Arguments:
    takes = f"It takes {', '.join(tool.arguments.model_fields) or 'no arguments'}."
    if not isinstance(arguments, Mapping):
        raise InvalidSetting(f"The arguments of {tool.name} have to be a JSON object. {takes}")
    try:
        # Through JSON, so that every front end accepts the same, and nothing that cannot be stored gets in.
        return tool.arguments.model_validate_json(json.dumps(dict(arguments), default=str))
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, each['loc']))[:80] or 'arguments'}: {each['msg']}" for each in error.errors()]
        raise InvalidSetting(f"{tool.name} cannot take these arguments ({'; '.join(problems[:3])}). {takes}") from error


async def _log(
    context: Context, tool: Tool, arguments: Arguments, decisions: list[str], outcome: str, detail: str
) -> Receipt:
    trace_id = context.caller.trace_id
    fields: dict[str, Any] = {
        "trace_id": trace_id,
        "by": "assistant" if context.caller.conversation else "user",
        "tool": tool.name,
        "arguments": {name: _short(value) for name, value in arguments.model_dump(mode="json").items()},
        "decisions": decisions,
        "outcome": outcome,
        "detail": _short(detail),
    }
    within: dict[str, Any] = {}
    if operation := context.operation:
        within = {"operation_id": operation.id, "skills": operation.skills}
        fields |= within | {"revision": operation.revision}
    entry = await audit.append(context.workspace.db, fields)
    return Receipt(tool=tool.name, trace_id=trace_id, entry=entry.seq, digest=entry.digest, **within)


def _short(value: object) -> object:
    text = value if isinstance(value, str) else json.dumps(value)
    if len(text) <= _LONGEST_LOGGED:
        return value
    return f"{text[:_LONGEST_LOGGED]}… sha256:{hashlib.sha256(text.encode()).hexdigest()}"
