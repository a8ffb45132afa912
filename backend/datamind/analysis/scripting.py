"""Have a model write a script, or rewrite one that failed."""

import re

from datamind.analysis.checking.code import last_value, names_assigned
from datamind.analysis.describe import fit_prompt
from datamind.analysis.meanings.meanings import Meanings
from datamind.analysis.planning.expressions import literal
from datamind.analysis.question import Question
from datamind.analysis.state import RunContext, Script
from datamind.llm import LLM
from datamind.prompts import render

MAX_SCRIPT_TOKENS = 500
_CODE_BLOCK = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)", re.DOTALL)
_CHART = re.compile(r"\b(?:chart|plot|graph|draw|histogram|visuali[sz]e)", re.IGNORECASE)
# Small models load the table again whatever they are told, from a file that they make up.
_RELOAD = re.compile(r"\bpd\.read_(?:csv|excel|parquet|json)\((?:[^()]|\([^()]*\))*\)")
_IDLE = re.compile(r"^df = df *(?:#.*)?$", re.MULTILINE)


async def write_script(
    llm: LLM,
    context: RunContext,
    question: Question,
    meanings: Meanings,
    prompt_name: str = "code",
    temperature: float = 0,
    **values: object,
) -> Script:
    # Refuse now what the sandbox would refuse after the tokens were spent.
    context.sandbox.require_confinement()
    wants_chart = question.expected_output_type == "chart" or bool(_CHART.search(question.text))
    example = None
    # A past script would show how to answer without the definitions.
    if prompt_name == "code" and not meanings.defined:
        from_plans = context.settings.analysis.strategy == "code" and not question.fields
        example = await context.recollection.example(question, from_plans=from_plans)
    values |= {"question": question, "wants_chart": wants_chart, "example": example, "hints": meanings.hints()}
    needed = [*meanings.aliases.values(), *(name for each in meanings.defined for name in each.reads)]
    prompt, _ = fit_prompt(
        llm,
        MAX_SCRIPT_TOKENS,
        context.dataset.profile,
        " ".join([question.text, *map(literal, needed)]),
        context.settings.data.sample_rows,
        lambda table: render(prompt_name, table=table, **values),
    )
    reply = await llm.text(
        prompt, max_tokens=MAX_SCRIPT_TOKENS, temperature=temperature, record=context.journal.model_call
    )
    block = _CODE_BLOCK.search(reply)
    code = _IDLE.sub("", _RELOAD.sub("df", block[1] if block else reply)).strip()
    recalled = example.source.used_for("code") if example else None
    return Script("\n".join([code, *_prints(code, question.fields)]) + "\n", recalled=recalled)


def _prints(code: str, fields: list[str]) -> list[str]:
    """Print the requested variables. A script that prints nothing shows its last value, as a notebook would."""
    assigned, last = names_assigned(code), last_value(code)
    lines = [f'print("{field}:", {field})' for field in fields if field in assigned]
    if not lines and last and "print(" not in code:
        lines = [f'print("{last if last.isidentifier() else "value"}:", {last})']
    return [line for line in lines if line not in code]
