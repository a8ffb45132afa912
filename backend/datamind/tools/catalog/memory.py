"""Tools for the facts that the user wants kept."""

from pydantic import Field

from datamind.knowledge.memory import Remembered, Scope
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

_FOR_WHOM = {"global": "every profile", "profile": "this profile", "session": "this conversation"}


class Save(Arguments):
    text: Words = Field(description="The fact, as one sentence that stands by itself.")
    scope: Scope = Field(default="profile", description="For every profile, for this one, or for one conversation.")
    session: Words | None = Field(default=None, description="The conversation, if not the current one.")


class Recall(Arguments):
    query: Words = Field(description="A question or a term.")
    session: Words | None = Field(default=None, description="The conversation, if not the current one.")
    limit: int = Field(default=5, ge=1, le=50)


class Forget(Arguments):
    id: Words = Field(description="The memory's id, from memory_recall.")


class MemoryChange(Change):
    id: str
    text: str
    scope: Scope


class Memories(Result):
    memories: list[Remembered]

    def evidence(self) -> list[Evidence]:
        return [Evidence(source="Memory", text=each.text) for each in self.memories]


class Profiles(Result):
    profiles: list[str]
    current: str

    def evidence(self) -> list[Evidence]:
        text = f"The profiles are {', '.join(self.profiles)}. The one in use is {self.current}."
        return [Evidence(source="Profiles", text=text)]


@tool("write")
async def memory_save(context: Context, arguments: Save) -> MemoryChange:
    """Remember a fact, a definition or a preference that the user states."""
    session = arguments.session or context.caller.conversation
    saved = await context.workspace.memory.save(arguments.text, arguments.scope, session)
    summary = f"{'Remembered' if saved.changed else 'Already remembered'} for {_FOR_WHOM[saved.scope]}: {saved.text}"
    return MemoryChange(changed=saved.changed, summary=summary, id=saved.id, text=saved.text, scope=saved.scope)


@tool("read", takes_operation=False)
async def memory_recall(context: Context, arguments: Recall) -> Memories:
    """Recall what the user said earlier: their own definitions, preferences and facts."""
    session = arguments.session or context.caller.conversation
    return Memories(memories=await context.workspace.memory.recall(arguments.query, session, arguments.limit))


@tool("destroy")
async def memory_forget(context: Context, arguments: Forget) -> MemoryChange:
    """Delete one memory, by its id."""
    gone = await context.workspace.memory.forget(arguments.id)
    return MemoryChange(changed=True, summary=f"Forgot: {gone.text}", id=gone.id, text=gone.text, scope=gone.scope)


@tool("read", takes_operation=False)
async def memory_list_profiles(context: Context, arguments: Arguments) -> Profiles:
    """List the names of the profiles, and say which is in use."""
    return Profiles(profiles=context.workspace.memory.profiles(), current=context.workspace.settings.data.profile)


TOOLS: tuple[Tool, ...] = (memory_save, memory_recall, memory_forget, memory_list_profiles)
