"""Turn a question into a script: a compiled plan, or code that the model writes."""

from dataclasses import replace

from langgraph.runtime import Runtime

from datamind.analysis.meanings.meanings import NO_MEANINGS, Meanings
from datamind.analysis.planning.decisions import Decisions
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.planner import plan_question
from datamind.analysis.scripting import write_script
from datamind.analysis.state import AnalysisState, RunContext, Script, Unanswered, Update
from datamind.knowledge.background.terms import key_of


async def code_generator(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    if state["code_history"]:  # The user gave the script.
        return {}
    context, question = runtime.context, state["question"]
    llm, strategy = context.models.code, context.settings.analysis.strategy

    is_a_check = question.plan and question.category == "preprocessing"
    meanings = NO_MEANINGS if is_a_check else await context.background.of_question(question.text, context.dataset)
    if question.plan and strategy != "code":
        return _planned(_as_proposed(question.plan, meanings), replace(meanings, defined=()))
    for defined in meanings.defined:
        if defined.lacks:
            return _decline(f'The table has no column for "{defined.lacks}", which is part of {defined.cited}.')

    if strategy != "code":
        record = context.journal.model_call
        decisions = Decisions(question.text, context.dataset.profile, llm, record) if llm else None
        try:
            return _planned(await plan_question(question, context.dataset, decisions, meanings), meanings)
        except Lacking as gap:
            return _decline(gap.reason)
        except Uncovered as gap:
            if llm is None:
                return _decline(
                    f"No built-in method covers {gap.what}. A model can write code: choose one with --model."
                )
            if strategy == "plan":
                return _decline(f"No built-in method covers {gap.what}. Try --strategy auto, which can write code.")
    assert llm, "the code strategy is refused without a model"
    return {"code_history": [await write_script(llm, context, question, meanings)], "meanings": meanings}


def _as_proposed(plan: Plan, meanings: Meanings) -> Plan:
    """The scan saw its pattern in the table's own columns, so its plan stands, and says what it passed over."""
    columns = set(map(key_of, plan.columns))
    passed_over = [
        f"This uses the table's own column, not the definition of {each.cited}."
        for each in meanings.defined
        if key_of(each.term) in columns
    ]
    return plan.model_copy(update={"assumptions": [*plan.assumptions, *passed_over]})


def _planned(plan: Plan, meanings: Meanings) -> Update:
    return {"code_history": [Script(plan.script(), plan)], "meanings": meanings}


def _decline(reason: str) -> Update:
    return {"unanswered": Unanswered("declined", reason)}
