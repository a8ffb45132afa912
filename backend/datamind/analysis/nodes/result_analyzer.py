"""Collect what an execution showed, without a model. Everything it reads came from the sandbox, and is untrusted."""

import math
import re
from pathlib import Path

from langgraph.runtime import Runtime
from pydantic import TypeAdapter, ValidationError

from datamind.analysis.checking.code import code_problems
from datamind.analysis.checking.fields import answer_fields
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.request import split_request
from datamind.analysis.state import AnalysisState, Result, RunContext, Update
from datamind.methods.outcome import CHART_FILE, RESULTS_FILE, Fact, Outcome

MAX_PRINTED_CHARACTERS = 4000
MAX_PRINTED_FACTS = 50

_OUTCOMES = TypeAdapter(list[Outcome])
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# pandas ends a printed Series with its name and type, which are no part of the answer.
_PANDAS_FOOTER = re.compile(r"^(?:(?:Name|Freq|Length): .*, )?dtype: \S+$\n?", re.MULTILINE)
_NUMPY_SCALAR = re.compile(r"np\.(?:float|int|uint|str_)\d*\(([^()]*)\)")
_NAMED_VALUE = re.compile(r"^([^\W\d][^:=\n]{0,79}?) *[:=] +(\S.{0,199})$", re.MULTILINE)
_NOTHING = re.compile(r"(?:[^:=\n]*[:=] *)?(?:nan|none|nat|<na>|\[\]|\{\}|series\(\[\].*|)", re.IGNORECASE)
# Nothing, the first line of a printed table, or an object in place of its value.
_NO_SINGLE_VALUE = re.compile(r"nan|none|nat|<na>|-?inf|\[\]|\{\}|.*\S {2,}\S.*|<.* .*>|\w+\(.*", re.IGNORECASE)


def result_analyzer(state: AnalysisState, runtime: Runtime[RunContext]) -> Update:
    execution = state["execution"]
    folder = runtime.context.journal.output_folder(state["attempt"])
    printed = sanitise(execution.stdout)
    outcomes = _outcomes(folder / RESULTS_FILE) if RESULTS_FILE in execution.output_files else []

    if not outcomes and ("Empty DataFrame" in printed or all(map(_NOTHING.fullmatch, printed.split("\n")))):
        return {"problem": "The script printed no answer: its result was empty or NaN, or was never printed."}

    question, script = state["question"], state["code_history"][-1]
    if not script.plan:
        problems = list(code_problems(script.code, question.text, question.fields, runtime.context.dataset.profile))
        if problems:
            return {"problem": " ".join(dict.fromkeys(problems))}

    facts = _method_facts(outcomes, script.plan) if outcomes else _printed_facts(printed)
    answer = answer_fields(question.fields, facts, script.plan, split_request(question.text, question.fields))
    if unanswered := [field for field in question.fields if field not in answer]:
        return {"problem": f"The script gave no single value for {', '.join(unanswered)}."}
    chart = folder / CHART_FILE if CHART_FILE in execution.output_files else None
    return {"problem": None, "result": Result(printed, facts, answer, outcomes, chart)}


def sanitise(stdout: str) -> str:
    text = _NUMPY_SCALAR.sub(r"\1", _PANDAS_FOOTER.sub("", _CONTROL.sub("", stdout))).strip("\n").rstrip()
    if len(text) <= MAX_PRINTED_CHARACTERS:
        return text
    # Cut between words: half a number would be a number that nothing computed.
    return re.sub(r"\S*\Z", "…", text[: MAX_PRINTED_CHARACTERS - 1], count=1)


def _outcomes(path: Path) -> list[Outcome]:
    try:
        return _OUTCOMES.validate_json(path.read_bytes())
    except ValidationError:
        return []  # A free-form script may have a results.json of its own.


def _method_facts(outcomes: list[Outcome], plan: Plan | None) -> dict[str, Fact]:
    """The first call to give a fact names it. Later ones add their method, unless the plan tags them."""
    facts: dict[str, Fact] = {}
    for position, outcome in enumerate(outcomes):
        call = plan.calls[position] if plan else None
        labels = {label.name for label in call.labels} if call else set()
        for name, value in outcome.facts.items():
            tagged = f"{name}[{call.tag}]" if call and call.tag and name not in labels else name
            facts[f"{outcome.method}_{position + 1}.{tagged}" if tagged in facts else tagged] = value
    return facts


def _printed_facts(printed: str) -> dict[str, Fact]:
    named = _NAMED_VALUE.findall(printed)[:MAX_PRINTED_FACTS]
    if not named and "\n" not in printed:
        named = [("value", printed)]
    return {name: _typed(value.strip()) for name, value in named if not _NO_SINGLE_VALUE.fullmatch(value.strip())}


def _typed(text: str) -> Fact:
    if text in ("True", "False"):
        return text == "True"
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,17})", text):
        return int(text)
    if re.fullmatch(r"-?\d+(?:\.\d*(?:e[-+]?\d+)?|e[-+]\d+)", text) and math.isfinite(float(text)):
        return float(text)
    return text
