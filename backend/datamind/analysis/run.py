"""Take one question through the graph. However that ends, it ends as a stored finding."""

import asyncio
import logging
from typing import Any

from datamind.analysis.checking.code import columns_used
from datamind.analysis.checking.headlines import headline_for
from datamind.analysis.facts import fact_tags
from datamind.analysis.finding import Finding, Rerun, Verdict
from datamind.analysis.graph import analysis_graph, step_limit
from datamind.analysis.journal import RunEnded
from datamind.analysis.meanings.meanings import NO_MEANINGS
from datamind.analysis.quality import stage_for
from datamind.analysis.recall.past import is_worth_recalling
from datamind.analysis.records.runs import CANCELLED
from datamind.analysis.state import AnalysisState, RunContext, Script, Unanswered
from datamind.datasets.clean.steps import Step
from datamind.errors import DatabaseUnavailable, DataMindError, ModelUnavailable, SandboxUnavailable
from datamind.methods.outcome import Caveat

log = logging.getLogger(__name__)

# These work towards the next execution. The other nodes work on the last one.
_BEFORE_AN_EXECUTION = {"code_generator", "code_corrector", "sandbox_execute"}


async def run_question(context: RunContext, remedies: list[Step], script: str | None = None) -> Finding:
    """`remedies` are the cleaning steps that deal with what the question is about. A `script` is run as it is."""
    journal, max_attempts = context.journal, 1 if script else context.settings.analysis.max_attempts
    state = AnalysisState(
        question=journal.question,
        attempt=0,
        max_attempts=max_attempts,
        may_write_code=context.models.code is not None and context.settings.analysis.strategy != "plan",
        code_history=[Script(script, by_user=True)] if script else [],
        meanings=NO_MEANINGS,
    )
    try:
        await journal.start(max_attempts)
        steps: Any = analysis_graph().astream(
            state, {"recursion_limit": step_limit(max_attempts)}, context=context, stream_mode=["tasks", "values"]
        )
        async for mode, chunk in steps:
            if mode == "values":
                state = chunk
            elif "input" in chunk:
                await journal.step(chunk["name"], state["attempt"] + (chunk["name"] in _BEFORE_AN_EXECUTION))
    except asyncio.CancelledError:
        # Whoever cancels a queued run ends it. If only its process is stopping, it runs again later.
        if not journal.is_queued:
            state["unanswered"] = Unanswered("cancelled", CANCELLED)
            await _finish(state, context, remedies)
        raise
    except RunEnded:
        state["unanswered"] = Unanswered("cancelled", CANCELLED)
    except DatabaseUnavailable:
        # It says nothing about the question. A queued run starts again once the database is back.
        raise
    except (ModelUnavailable, SandboxUnavailable) as error:
        state["unanswered"] = Unanswered("failed", str(error), type(error).__name__)
    except DataMindError as error:
        state["unanswered"] = Unanswered("failed", str(error))
    except Exception as error:
        log.exception("A question failed unexpectedly: %s", journal.question.text)
        state["unanswered"] = Unanswered("failed", f"DataMind hit an internal error: {error!r}")
    return await _finish(state, context, remedies)


async def _finish(state: AnalysisState, context: RunContext, remedies: list[Step]) -> Finding:
    finding = _finding(state, context, remedies)
    stderr = state["execution"].stderr if "execution" in state else None
    recallable = context.settings.recall.learn and is_worth_recalling(finding)
    await context.journal.finish(finding, stderr, state.get("rejected_wordings", 0), recallable=recallable)
    return finding


def _finding(state: AnalysisState, context: RunContext, remedies: list[Step]) -> Finding:
    question = state["question"]
    recalled = [question.recalled, *(each.recalled for each in state["code_history"]), state.get("recalled_wording")]
    known: dict[str, Any] = {
        "run_id": context.journal.run_id,
        "question": question.text,
        "category": question.category,
        "origin": question.origin,
        "rationale": question.rationale,
        "columns": question.columns,
        "attempts": state["attempt"],
        "tokens": context.journal.tokens,
        "recalled": list(filter(None, recalled)),
    }
    script = state["code_history"][-1] if state["code_history"] else None
    plan = script.plan if script else None
    if script:
        columns = plan.columns if plan else columns_used(script.code, context.dataset.profile)
        known |= {"strategy": script.strategy, "code": script.code, "columns": columns}
        known["cleaning"] = context.dataset.steps_behind(columns or None)
    if unanswered := state.get("unanswered"):
        return Finding(**known, status=unanswered.status, text=unanswered.reason, error=unanswered.error)

    result = state["result"]
    outcomes, evidence = result.outcomes, result.evidence
    assumptions = [*(plan.assumptions if plan else []), *state["meanings"].assumptions]
    assumed = [Caveat(kind="assumption", text=text) for text in assumptions]
    assumed += [Caveat(kind="left_out", text=plan.left_out)] if plan and plan.left_out else []
    verdict: Verdict = "unchecked"
    if plan:
        verdict = context.family.judge(plan, evidence) if evidence else "descriptive"
    computed = (
        [*(step.words() for step in plan.steps), *(each.computed for each in outcomes)]
        if plan
        else ["Your own script." if script and script.by_user else "A script that the model wrote."]
    )
    return Finding(
        **known,
        status="succeeded",
        rerun=Rerun(
            stage=stage_for(question),
            columns=plan.columns_to_load if plan else None,
            tags=fact_tags(plan),
            printed=None if outcomes else result.printed,
        ),
        computed=" ".join(filter(None, computed)),
        facts=result.facts,
        answer=result.answer,
        tables=[outcome.table for outcome in outcomes if outcome.table],
        evidence=evidence,
        verdict=verdict,
        proposed_steps=remedies,
        knowledge=state["meanings"].used(known["columns"], were_shown=not plan),
        caveats=list(dict.fromkeys([*assumed, *(caveat for each in outcomes for caveat in each.caveats)])),
        headline=", ".join(filter(None, [headline_for(outcomes, verdict), plan.scope])) if plan else "",
        text=state["text"],
        wording=state["wording"],
        chart=result.chart,
        chart_labels=state.get("chart_labels"),
    )
