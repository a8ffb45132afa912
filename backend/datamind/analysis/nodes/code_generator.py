"""Turn a question into a script: a compiled plan, or code that the model writes."""

from langgraph.runtime import Runtime

from datamind.analysis.planning.planner import plan_question
from datamind.analysis.scripting import write_script
from datamind.analysis.state import AnalysisState, RunContext, Script, Unanswered, Update


async def code_generator(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    context, question = runtime.context, state["question"]
    llm, strategy = context.models.code, context.settings.analysis.strategy

    if strategy != "code":
        plan = question.plan
        if plan is None and llm:
            plan = await plan_question(question.text, llm, context)
        if plan:
            return {"code_history": [Script(plan.script(), plan)]}
    if llm is None:
        return _decline("This question needs a model. Choose one with --model.")
    if strategy == "plan":
        return _decline("No built-in method covers the whole question. Try --strategy auto, which can write code.")
    return {"code_history": [await write_script(llm, context, "code", question.text)]}


def _decline(reason: str) -> Update:
    return {"unanswered": Unanswered("declined", reason)}
