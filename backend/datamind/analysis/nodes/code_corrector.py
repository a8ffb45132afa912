"""Rewrite a script from what went wrong with it."""

import re

from langgraph.runtime import Runtime

from datamind.analysis.scripting import write_script
from datamind.analysis.state import AnalysisState, RunContext, Update

MAX_PROBLEM_CHARACTERS = 700
_EXCEPTION = re.compile(r"^([A-Za-z_.]*(?:Error|Exception))\b:? ?(.*)", re.MULTILINE)
_SCRIPT_LINE = re.compile(r'File "script\.py", line (\d{1,4})')


async def code_corrector(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    context, history = runtime.context, state["code_history"]
    llm, problem, code = context.models.code, state["problem"] or "", history[-1].code
    assert llm, "only a model's own script is corrected"

    if not context.settings.data.sample_rows and not state["execution"].ok:
        problem = _without_values(problem, code)
    # At temperature 0, a model that has repeated itself once will do so again.
    temperature = 0.7 if history[-1] in history[:-1] else 0
    script = await write_script(
        llm, context, "correction", state["question"].text, temperature, code=code, problem=_shorten(problem)
    )
    return {"code_history": [*history, script]}


def _shorten(problem: str) -> str:
    half = MAX_PROBLEM_CHARACTERS // 2
    return problem if len(problem) <= 2 * half else f"{problem[:half]}\n…\n{problem[-half:]}"


def _without_values(stderr: str, code: str) -> str:
    """Where and how the script failed. A message can quote any cell, so only the script's own text stays."""
    lines, exceptions = _SCRIPT_LINE.findall(stderr), _EXCEPTION.findall(stderr)
    if not (lines and exceptions):
        return "The script failed."
    kind, message = exceptions[0]
    own_text = [quoted for quoted in re.findall(r"'([^']+)'", message) if quoted in code]
    return f"{kind} in line {lines[-1]}" + "".join(f", about {quoted!r}" for quoted in own_text)
