"""The small, constrained decisions that a model makes on the way to a call."""

from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from datamind.assistant import words
from datamind.assistant.citing import MARK
from datamind.assistant.privacy import answer_for_model, is_withheld
from datamind.assistant.routing.lead import Lead
from datamind.assistant.state import ChatContext, Inquiry
from datamind.errors import BadReply
from datamind.llm.client import Schema
from datamind.methods.words import shorten
from datamind.prompts import Prompt, render
from datamind.tools.registry import TOOLS

MOST_CHOICES = 3
# Leads whose scores are this close are the model's to choose among.
_TOSS_UP = 0.08


class Standalone(BaseModel):
    question: str = Field(min_length=3)


async def pick(context: ChatContext, inquiry: Inquiry) -> Lead:
    close = {lead.tool: lead for lead in reversed(inquiry.leads) if lead.score >= inquiry.leads[0].score - _TOSS_UP}
    leads = sorted(close.values(), key=lambda lead: -lead.score)[:MOST_CHOICES]
    if len(leads) > 1:
        names: Any = Literal[tuple(lead.tool for lead in leads)]
        schema = create_model("Choice", tool=(names, ...))
        options = [(TOOLS[lead.tool], lead.hint) for lead in leads]
        if choice := await _ask(context, render("tool_choice", question=inquiry.question, options=options), schema, 20):
            return close[choice.model_dump()["tool"]]
    return leads[0]


async def arguments_for(context: ChatContext, inquiry: Inquiry, lead: Lead) -> dict[str, Any] | None:
    """The lead's own, and the model's for any that it lacks. None if they cannot be had."""
    tool = TOOLS[lead.tool]
    fields = tool.arguments.model_fields
    lacking = [name for name, field in fields.items() if field.is_required() and name not in lead.arguments]
    if not lacking:
        return lead.arguments
    failed = inquiry.made[-1] if inquiry.made else None
    prompt = render(
        "tool_arguments",
        question=inquiry.question,
        tool=tool,
        fields={name: fields[name].description or "" for name in lacking},
        seen=[shorten(each.text, 120) for each in failed.schema.evidence[:10]] if failed and failed.schema else [],
    )
    kinds: dict[str, Any] = dict.fromkeys(lacking, (str, ...))
    written = await _ask(context, prompt, create_model("Arguments", **kinds), 300)
    return lead.arguments | written.model_dump() if written else None


async def standing_alone(context: ChatContext, inquiries: list[Inquiry], question: str) -> str:
    """A follow-up, with what it refers to spelled out. A rewrite that brings in other words is not used."""
    if inquiries and inquiries[-1].question:
        steps = [step for step in inquiries[-1].found[-1:] if not is_withheld(step, context.settings)]
        asked, answered = inquiries[-1].question, " ".join(each.text for step in steps for each in step.evidence[:1])
    elif context.history:
        last = context.history[-1]
        asked, answered = (
            last.questions[-1] if last.questions else last.message,
            answer_for_model(last, context.settings),
        )
    else:
        return question
    answered = shorten(MARK.sub("", answered), 160)
    prompt = render("follow_up", asked=asked, answered=answered, question=question)
    written = await _ask(context, prompt, Standalone, 80)
    own, known = words.terms(question), words.terms(f"{asked} {answered} {question}")
    return written.question if written and own <= words.terms(written.question) <= known else question


async def _ask(context: ChatContext, prompt: Prompt, schema: type[Schema], max_tokens: int) -> Schema | None:
    if context.llm is None:
        return None
    try:
        return await context.llm.structured(prompt, schema, max_tokens=max_tokens, record=context.record)
    except BadReply:
        return None
