"""Turn a question into a script: a compiled plan, or code that the model writes."""

from langgraph.runtime import Runtime

from datamind.analysis.planning.decisions import Decisions
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from datamind.analysis.planning.planner import plan_question
from datamind.analysis.scripting import write_script
from datamind.analysis.state import AnalysisState, RunContext, Script, Unanswered, Update


async def code_generator(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    if state["code_history"]:  # The user gave the script.
        return {}
    context, question = runtime.context, state["question"]
    llm, strategy = context.models.code, context.settings.analysis.strategy

    if strategy != "code":
        record = context.journal.model_call
        decisions = Decisions(question.text, context.dataset.profile, llm, record) if llm else None
        try:
            plan = question.plan or await plan_question(question, context.dataset, decisions)
        except Lacking as gap:
            return _decline(gap.reason)
        except Uncovered as gap:
            if llm is None:
                return _decline(
                    f"No built-in method covers {gap.what}. A model can write code: choose one with --model."
                )
            if strategy == "plan":
                return _decline(f"No built-in method covers {gap.what}. Try --strategy auto, which can write code.")
        else:
            return {"code_history": [Script(plan.script(), plan)]}
    assert llm, "the code strategy is refused without a model"
    return {"code_history": [await write_script(llm, context, question)]}


def _decline(reason: str) -> Update:
    return {"unanswered": Unanswered("declined", reason)}
