"""Let a model that has tool calling of its own make the next calls, or write its answer."""

from dataclasses import replace
from typing import Any

from langgraph.runtime import Runtime

from datamind.assistant.citing import MARK
from datamind.assistant.overview import overview_of
from datamind.assistant.privacy import answer_for_model, is_withheld
from datamind.assistant.routing.commands import likeliest_tools
from datamind.assistant.state import ChatContext, ChatState, Made, Request, Update
from datamind.assistant.turn import DiscardEvent, TokenEvent, ToolStep
from datamind.errors import PromptTooLarge
from datamind.knowledge.background import background_for
from datamind.llm import Exchange, ToolReply, ToolSpec
from datamind.methods.words import shorten
from datamind.prompts import render
from datamind.tools.registry import TOOLS

MAX_REPLY_TOKENS = 800
MAX_RESULT_CHARACTERS = 3000
MAX_TURNS = 6
# All the tools would take half of the usual context. These come first, so that a prefix cache serves them.
_ALWAYS = (
    *("kb_search", "db_list_tables", "db_describe_table", "db_query_sql", "dataset_ask"),
    *("graph_neighbors", "memory_recall", "skill_get", "calculator"),
)
_OTHERS = 5


async def native_caller(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    context, exchanges = runtime.context, state["exchanges"]
    opening = state.get("opening") or await _opening(context)
    if "reply" in state and state["reply"].calls and not state["problems"]:
        exchanges = [*exchanges, Exchange(state["reply"], [_told(context, made) for made in state["made"]])]
    may_call = context.calls_left > 0 and not state["problems"]
    values = opening | {"problems": state["problems"]}
    try:
        reply = await _ask(context, values, exchanges, may_call)
    except PromptTooLarge:
        brief = [replace(each, results=[shorten(text, 400) for text in each.results]) for each in exchanges]
        reply = await _ask(context, values | {"history": []}, brief, may_call)
    pending = [Request(call.name, call.arguments) for call in reply.calls] if may_call else []
    if pending and reply.text:
        context.emit(DiscardEvent())
    return {"opening": opening, "exchanges": exchanges, "reply": reply, "pending": pending}


async def _ask(context: ChatContext, values: dict[str, Any], exchanges: list[Exchange], may_call: bool) -> ToolReply:
    assert context.llm, "only a model calls tools"
    return await context.llm.with_tools(
        render("assistant", **values),
        [ToolSpec(name, TOOLS[name].description, TOOLS[name].own_parameters) for name in values["tools"]],
        exchanges,
        max_tokens=MAX_REPLY_TOKENS,
        record=context.record,
        on_token=lambda text: context.emit(TokenEvent(text=text)),
        may_call=may_call,
    )


async def _opening(context: ChatContext) -> dict[str, Any]:
    workspace, caller = context.workspace, context.caller
    history = [
        (turn.message, shorten(MARK.sub("", answer_for_model(turn, context.settings)), 1000))
        for turn in context.history[-MAX_TURNS:]
    ]
    lately = [step.tool for turn in context.history[-1:] for step in turn.steps if step.tool in TOOLS]
    likeliest = [name for name in await likeliest_tools(workspace.embedding, context.message) if name not in _ALWAYS]
    columns = [column.name for table in await workspace.sql.tables() for column in table.columns]
    return {
        "tools": list(dict.fromkeys([*_ALWAYS, *likeliest[:_OTHERS], *lately])),
        "overview": await overview_of(workspace, caller.conversation),
        "notes": [note.text for note in await background_for(workspace, context.message, columns, caller.conversation)],
        "remembered": [step.arguments["text"] for step in context.steps if step.status == "done"],
        "history": history,
        "message": context.message,
    }


def _told(context: ChatContext, made: Made) -> str:
    step = made.step
    if is_withheld(step, context.settings):
        told = {"done": "The user is shown the result. You may not see it.", "empty": "It found nothing."}
        text = told.get(step.status, "It failed. Check the names and the syntax.")
    else:
        text = _lines(step) or step.problem or ""
    if made.schema and made.schema.evidence and not is_withheld(made.schema, context.settings):
        return f"{text}\nWhat there is:\n{_lines(made.schema)}"
    return text


def _lines(step: ToolStep) -> str:
    lines = "\n".join(f"[{each.number}] {each.source}: {each.text}" for each in step.evidence)
    if len(lines) <= MAX_RESULT_CHARACTERS:
        return lines
    return f"{lines[:MAX_RESULT_CHARACTERS].rpartition(' ')[0]}\n(The rest is left out.)"
