"""Run the pending calls through the dispatch point. A call that fails comes back as data."""

from dataclasses import replace

from langgraph.runtime import Runtime

from datamind.assistant.citing import numbered
from datamind.assistant.state import ChatContext, ChatState, Made, Request, Update
from datamind.assistant.turn import StepEvent, ToolStep
from datamind.errors import DatabaseUnavailable, DataMindError, ModelUnavailable, Refused

# By a tool's prefix, the one that says what its surface holds.
_SCHEMAS = {
    "db": "db_list_tables",
    "dataset": "db_list_tables",
    "graph": "graph_schema",
    "kb": "kb_list_documents",
    "skill": "skill_list",
}


async def tool_runner(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    context, made = runtime.context, []
    for request in state["pending"]:
        step = await _run(context, request)
        made.append(Made(step, await _schema_for(context, step) if step.status in ("empty", "failed") else None))
    return {"pending": [], "made": made}


async def _schema_for(context: ChatContext, step: ToolStep) -> ToolStep | None:
    """A call mostly comes to nothing because it names something that the surface calls otherwise."""
    name = _SCHEMAS.get(step.tool.partition("_")[0])
    if name in (None, step.tool):
        return None
    if seen := next((each for each in context.steps if each.tool == name), None):
        return seen
    return await _run(context, Request(name, {})) if context.calls_left > 1 else None


async def _run(context: ChatContext, request: Request) -> ToolStep:
    step = ToolStep(tool=request.tool, arguments=request.arguments or {})
    if context.calls_left <= 0:
        return step.model_copy(update={"status": "failed", "problem": "No calls are left. Answer from what you have."})
    place = len(context.steps)
    context.steps.append(step)
    context.emit(StepEvent(place=place, step=step))
    ending: dict[str, object]
    outage, caller = None, replace(context.caller, is_quoting_user=request.is_quoting_user)
    try:
        outcome = await context.toolbox.call(request.tool, request.arguments, caller)
    except DataMindError as error:
        ending = {"status": "refused" if isinstance(error, Refused) else "failed", "problem": str(error)}
        is_outage = isinstance(error, DatabaseUnavailable) or (isinstance(error, ModelUnavailable) and context.llm)
        outage = error if is_outage else None
    else:
        evidence = numbered(outcome.result.evidence(), context.steps)
        ending = {"status": "done" if evidence else "empty", "result": outcome.to_json(), "evidence": evidence}
        ending["problem"] = None if evidence else outcome.result.why_empty()
    context.steps[place] = step = step.model_copy(update=ending)
    context.emit(StepEvent(place=place, step=step))
    if outage:
        raise outage
    return step
