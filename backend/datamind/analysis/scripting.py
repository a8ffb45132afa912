"""Have a model write a script, or rewrite one that failed."""

import re

from datamind.analysis.describe import fit_prompt
from datamind.analysis.state import RunContext, Script
from datamind.llm import LLM
from datamind.prompts import render

MAX_SCRIPT_TOKENS = 500
_CODE_BLOCK = re.compile(r"```[^\n`]*\n(.*?)(?:```|\Z)", re.DOTALL)


async def write_script(
    llm: LLM, context: RunContext, prompt_name: str, question: str, temperature: float = 0, **values: object
) -> Script:
    prompt, _ = fit_prompt(
        llm,
        MAX_SCRIPT_TOKENS,
        context.dataset.profile,
        question,
        context.settings.data.sample_rows,
        lambda table: render(prompt_name, table=table, question=question, **values),
    )
    reply = await llm.text(
        prompt, max_tokens=MAX_SCRIPT_TOKENS, temperature=temperature, record=context.journal.model_call
    )
    block = _CODE_BLOCK.search(reply)
    return Script((block[1] if block else reply).strip() + "\n")
