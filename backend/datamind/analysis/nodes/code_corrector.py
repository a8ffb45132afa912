"""Rewrite a script from what went wrong with it."""

import re

from langgraph.runtime import Runtime
from rapidfuzz import process, utils

from datamind.analysis.scripting import write_script
from datamind.analysis.state import AnalysisState, RunContext, Update
from datamind.datasets.profile import Profile

MAX_PROBLEM_CHARACTERS = 700
MAX_SUGGESTIONS = 3
_EXCEPTION = re.compile(r"^([A-Za-z_.]*(?:Error|Exception))\b:? ?(.*)", re.MULTILINE)
_SCRIPT_LINE = re.compile(r'File "script\.py", line (\d{1,4})')


async def code_corrector(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    context, history = runtime.context, state["code_history"]
    llm, problem, code = context.models.code, state["problem"] or "", history[-1].code
    assert llm, "the route here needs a model"
    if history[-1].plan:
        return {"code_history": [*history, await write_script(llm, context, state["question"], state["meanings"])]}

    nearest = _nearest_columns(problem, code, context.dataset.profile)
    if not context.settings.data.sample_rows and not state["execution"].ok:
        problem = _without_values(problem, code)
    # At temperature 0, a model that has repeated itself once will do so again.
    temperature = 0.7 if history[-1] in history[:-1] else 0
    script = await write_script(
        llm,
        context,
        state["question"],
        state["meanings"],
        "correction",
        temperature,
        code=code,
        problem=_shorten(problem),
        nearest=nearest,
    )
    return {"code_history": [*history, script]}


def _nearest_columns(problem: str, code: str, profile: Profile) -> dict[str, list[str]]:
    """For each name that the script looked for in vain, the real columns most like it."""
    names = [column.name for column in profile.columns]
    lookups = "\n".join(re.findall(r"^(?:KeyError|AttributeError).*", problem, re.MULTILINE))
    unknown = [name for name in re.findall(r"'([^']+)'", lookups) if name in code and name not in names]
    alike = {
        name: process.extract(name, names, processor=utils.default_process, limit=MAX_SUGGESTIONS, score_cutoff=50)
        for name in unknown
    }
    return {name: [column for column, _, _ in found] for name, found in alike.items() if found}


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
