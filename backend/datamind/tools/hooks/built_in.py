"""The hooks that every call passes, after the user's own, so that no rewrite gets around them."""

from datamind.errors import Refused
from datamind.tools.context import Context
from datamind.tools.hooks.hook import Ask, Decision, Deny, ToolCall


async def allowed_paths(context: Context, call: ToolCall) -> Decision:
    if path := call.arguments.get("path"):
        try:
            await context.paths.locate(path)
        except Refused as refusal:
            return Deny(str(refusal))
    return None


async def destructive_sql(context: Context, call: ToolCall) -> Decision:
    if call.arguments.get("sql"):
        try:
            await context.workspace.sql.check(call.arguments["sql"], call.arguments.get("database"))
        except Refused as refusal:
            return Deny(str(refusal))
    return None


async def assistants_writes(context: Context, call: ToolCall) -> Decision:
    """A document or a cell can talk a model into anything, so only the user's own words are stored unasked."""
    if not call.by_assistant or call.effect == "read" or context.caller.is_quoting_user:
        return None
    if call.name == "memory_forget":
        memories = await context.workspace.memory.everything()
        for memory in (each for each in memories if each.id == call.arguments["id"]):
            return Ask(f"This deletes the memory “{memory.text}”")
    loses = call.effect == "destroy" or call.arguments.get("if_exists") == "replace"
    return Ask("This removes or replaces something that you stored." if loses else "This adds to your workspace.")


BUILT_IN = (allowed_paths, destructive_sql, assistants_writes)
