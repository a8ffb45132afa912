"""Have the model fill a plan for a question, and keep it only if it covers the question."""

from typing import Any, Literal

from pydantic import create_model

from datamind.analysis.describe import fit_prompt
from datamind.analysis.planning.catalog import METHODS, make_call
from datamind.analysis.planning.expressions import equals
from datamind.analysis.linking import Links, link
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.schemas import any_of, call_schema, one_of
from datamind.analysis.planning.steps import Filter, Step
from datamind.analysis.state import RunContext
from datamind.errors import BadReply
from datamind.llm import LLM
from datamind.prompts import render

MAX_PLAN_TOKENS = 120
Statistic = Literal["count", "distinct", "sum", "mean", "median", "min", "max", "std"]


async def plan_question(question: str, llm: LLM, context: RunContext) -> Plan | None:
    profile = context.dataset.profile
    links = link(question, profile)
    prompt, table = fit_prompt(
        llm,
        MAX_PLAN_TOKENS,
        profile,
        question,
        context.settings.data.sample_rows,
        lambda table: render("plan", methods=METHODS.values(), table=table, question=question),
    )
    named = [column for column in table.columns if column.name in links.columns]
    choices = [call_schema(method, named) for method in METHODS.values()]
    if named:
        column: Any = one_of([*(column.name for column in named), None])
        fields: dict[str, Any] = {"statistic": (Statistic, ...), "column": (column, ...), "by": (column, ...)}
        choices.append(create_model("aggregate", method=(one_of(["aggregate"]), ...), **fields))
    choices.append(create_model("other", method=(one_of(["other"]), ...)))
    schema = create_model("Plan", call=(any_of(choices), ...))
    try:
        reply = await llm.structured(prompt, schema, max_tokens=MAX_PLAN_TOKENS, record=context.journal.model_call)
    except BadReply:
        return None

    chosen = reply.model_dump(exclude_none=True)["call"]
    name = chosen.pop("method")
    if name == "other":
        return None
    if name == "aggregate":
        options = {"statistic": chosen.pop("statistic")}
        call = Call(method=name, columns=chosen, options=options)
    else:
        call = make_call(name, chosen, profile)
    filtered = [(name, value) for name, value in links.values if name not in call.subjects]
    steps: list[Step] = [Filter(condition=equals(name, value)) for name, value in filtered]
    plan = Plan(steps=steps, calls=[call])
    return plan if covers(plan, filtered, links) else None


def covers(plan: Plan, filtered: list[Any], links: Links) -> bool:
    """Whether the plan uses everything that the question names. A plan that does not answers an easier question."""
    return (
        set(links.columns) <= set(plan.columns)
        and set(links.values) <= set(filtered)
        and len(dict(filtered)) == len(filtered)
        and not links.numbers
    )
