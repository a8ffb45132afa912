"""Word the finding, and let the wording through only if the execution bears it out."""

import logging
import re

from langgraph.runtime import Runtime
from pydantic import BaseModel, Field

from datamind.analysis.checking.wording import wording_problems
from datamind.analysis.describe import is_private
from datamind.analysis.planning.plan import Plan
from datamind.analysis.recall.wording import BLANK
from datamind.analysis.scan import Family
from datamind.analysis.scan.family import FALSE_DISCOVERY_RATE
from datamind.analysis.state import AnalysisState, RunContext, Update
from datamind.errors import BadReply, ModelError
from datamind.methods.words import number
from datamind.prompts import render

log = logging.getLogger(__name__)

MAX_WORDING_TOKENS = 160
MAX_RESULT_CHARACTERS = 1200
TRIES = 2
# Of the other methods' sentences, a small model makes a copy, or loses what a figure is a figure of.
_REWORDED = {"compare_groups", "correlation"}


class Insight(BaseModel):
    answer: str = Field(min_length=2)


async def insight_writer(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    context, result, question = runtime.context, state["result"], state["question"].text
    plan = state["code_history"][-1].plan
    llm, rejected = context.models.wording, 0
    if plan:
        plain = " ".join(outcome.sentence for outcome in result.outcomes)
        plain = f"In the rows {plan.scope}: {plain}" if plan.scope else plain
        evidence = result.evidence
        stands_alone = evidence and Family().judge(plan, evidence) == "supported"
        if evidence and stands_alone and context.family.judge(plan, evidence) != "supported":
            plain += " Among the many relationships that were tested, this one could be chance."
        elif evidence and evidence.p_value <= FALSE_DISCOVERY_RATE and not stands_alone:
            plain += " The effect is too small to matter."
        llm = llm if _gains_from_rewording(state, context, plan) else None
    else:
        # A small model copies all sixteen digits. The facts keep them.
        plain = re.sub(r"-?\d+\.\d{7,}(?![\de])", lambda match: number(float(match[0]), 6), result.printed)
        # Whoever asks for fields reads those, and whoever wrote the script reads what it prints.
        llm = None if state["question"].fields or state["code_history"][-1].by_user else llm

    if len(plain) > MAX_RESULT_CHARACTERS or not _may_see_result(state, context):
        llm = None
    outline = await context.recollection.outline(plan, plain) if llm and plan else None
    recalled: Update = {"recalled_wording": outline.source.used_for("wording") if outline else None}

    draft: str | None = None
    problems: list[str] = []
    while llm and rejected < TRIES:
        prompt = render("insight", question=question, result=plain, outline=outline, draft=draft, problems=problems)
        try:
            reply = await llm.structured(
                prompt, Insight, max_tokens=MAX_WORDING_TOKENS, record=context.journal.model_call
            )
        except ModelError as error:
            if not isinstance(error, BadReply):
                log.warning("A finding keeps its plain wording. %s", error)
            break
        draft = reply.answer.strip()
        code, notes = state["code_history"][-1].code, "\n".join(each.note.text for each in state["meanings"].defined)
        problems = wording_problems(draft, plain, question, code, result, context.dataset.profile, notes)
        if outline and BLANK in draft:
            problems.append(f'It has a gap, "{BLANK}".')
        if not problems:
            return recalled | {"text": draft, "wording": "model", "rejected_wordings": rejected}
        rejected += 1
    return recalled | {"text": plain, "wording": "method" if plan else "output", "rejected_wordings": rejected}


def _gains_from_rewording(state: AnalysisState, context: RunContext, plan: Plan) -> bool:
    """A method's sentence already answers a direct question or a quality check.

    And a rewording loses a "no", a "but" or an "among these rows" too easily.
    """
    question, result = state["question"], state["result"]
    is_direct = question.origin == "user" or question.category == "preprocessing"
    is_doubtful = result.evidence and context.family.judge(plan, result.evidence) != "supported"
    is_reversed = any(caveat.kind == "reversal" for outcome in result.outcomes for caveat in outcome.caveats)
    is_simple = all(outcome.method in _REWORDED for outcome in result.outcomes)
    return is_simple and not (is_direct or is_doubtful or is_reversed or plan.scope)


def _may_see_result(state: AnalysisState, context: RunContext) -> bool:
    """With `sample_rows = 0`, only aggregates and category labels may go, and free-form code can print anything."""
    if context.settings.data.sample_rows:
        return True
    plan = state["code_history"][-1].plan
    private = {column.name for column in context.dataset.profile.columns if is_private(column)}
    return plan is not None and private.isdisjoint(plan.columns)
