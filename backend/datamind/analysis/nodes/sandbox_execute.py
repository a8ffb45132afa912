"""Run the latest script, and record it and what it did."""

from langgraph.runtime import Runtime

from datamind.analysis.state import AnalysisState, RunContext, Update


async def sandbox_execute(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    context, script, attempt = runtime.context, state["code_history"][-1], state["attempt"] + 1
    code_id = await context.journal.script(attempt, script.code, script.plan)
    execution = await context.sandbox.run(
        script.code,
        context.dataset.table,
        context.journal.output_folder(attempt),
        columns=script.plan.columns_to_load if script.plan else None,
        model_written=script.plan is None,
    )
    await context.journal.execution(attempt, code_id, execution)
    problem = None if execution.ok else execution.stderr.strip() or f"The script exited with {execution.exit_code}."
    return {"attempt": attempt, "execution": execution, "problem": problem}
