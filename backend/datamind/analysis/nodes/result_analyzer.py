"""Collect what an execution showed, without a model, and reject a result that answers nothing."""

import asyncio
import re

from langgraph.runtime import Runtime

from datamind.analysis.checking.code import code_problems, definition_problems
from datamind.analysis.checking.fields import answer_fields
from datamind.analysis.facts import fact_tags, method_facts, printed_facts, read_outcomes, sanitise
from datamind.analysis.planning.request import split_request
from datamind.analysis.state import AnalysisState, Result, RunContext, Update
from datamind.methods.outcome import CHART_FILE

_NOTHING = re.compile(r"(?:[^:=\n]*[:=] *)?(?:nan|none|nat|<na>|\[\]|\{\}|series\(\[\].*|)", re.IGNORECASE)


async def result_analyzer(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    outcome = await asyncio.to_thread(_analyse, state, runtime.context)
    if isinstance(outcome, Result):
        return {"problem": None, "result": outcome}
    await runtime.context.journal.rejection(state["attempt"], outcome)
    return {"problem": outcome}


def _analyse(state: AnalysisState, context: RunContext) -> Result | str:
    """The result, or why there is none."""
    execution = state["execution"]
    folder = context.journal.output_folder(state["attempt"])
    printed = sanitise(execution.stdout)
    outcomes = read_outcomes(execution, folder)

    if not outcomes and ("Empty DataFrame" in printed or all(map(_NOTHING.fullmatch, printed.split("\n")))):
        return "The script printed no answer: its result was empty or NaN, or was never printed."

    question, script = state["question"], state["code_history"][-1]
    if not (script.plan or script.by_user):
        meanings, profile = state["meanings"], context.dataset.profile
        problems = [
            *code_problems(script.code, meanings.without_terms(question.text, profile), question.fields, profile),
            *definition_problems(script.code, meanings, profile),
        ]
        if problems:
            return " ".join(dict.fromkeys(problems))

    facts = method_facts(outcomes, fact_tags(script.plan)) if outcomes else printed_facts(printed)
    answer = answer_fields(question.fields, facts, script.plan, split_request(question.text, question.fields))
    if unanswered := [field for field in question.fields if field not in answer]:
        return f"The script gave no single value for {', '.join(unanswered)}."
    chart = folder / CHART_FILE if CHART_FILE in execution.output_files else None
    return Result(printed, facts, answer, outcomes, chart)
