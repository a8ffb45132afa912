"""Choose the next call for a model that has no tool calling of its own, or for none.

Rules shortlist the tools. The model decides only between those that fit about equally well.
"""

from dataclasses import replace

from langgraph.runtime import Runtime

from datamind.assistant import words
from datamind.assistant.routing.decisions import arguments_for, pick, standing_alone
from datamind.assistant.routing.shortlist import first_leads, further_leads
from datamind.assistant.state import ChatContext, ChatState, Inquiry, Request, Update

# After a failure, a much worse fit would only answer another question.
_LEAST_SHARE_OF_FIRST = 0.6


async def tool_chooser(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    context, questions, inquiries = runtime.context, list(state["questions"]), list(state["inquiries"])
    if inquiries:
        inquiries[-1] = await _after_call(context, replace(inquiries[-1], made=(*inquiries[-1].made, *state["made"])))
    elif state["made"]:
        inquiries.append(Inquiry("", (), made=tuple(state["made"])))

    while questions or (inquiries and inquiries[-1].leads):
        if not (inquiries and inquiries[-1].leads):
            question = questions.pop(0)
            if words.leans_on_earlier(question):
                question = await standing_alone(context, inquiries, question)
            inquiries.append(Inquiry(question, tuple(await first_leads(context, question))))
        inquiry = inquiries[-1]
        if not (inquiry.leads and context.calls_left > 0):
            inquiries[-1] = replace(inquiry, leads=())
            continue
        lead = inquiry.leads[0] if inquiry.made else await pick(context, inquiry)
        inquiries[-1] = inquiry = replace(inquiry, leads=tuple(each for each in inquiry.leads if each is not lead))
        if (arguments := await arguments_for(context, inquiry, lead)) is not None:
            inquiries[-1] = replace(inquiry, followed=(*inquiry.followed, lead))
            return {"questions": questions, "inquiries": inquiries, "pending": [Request(lead.tool, arguments)]}
    return {"questions": [], "inquiries": inquiries, "pending": []}


async def _after_call(context: ChatContext, inquiry: Inquiry) -> Inquiry:
    last, lead = inquiry.made[-1], inquiry.followed[-1]
    if last.step.status == "refused":
        return replace(inquiry, leads=())
    if len(inquiry.found) > (last.step.status == "done"):
        return inquiry
    if last.step.status == "done":
        return replace(inquiry, leads=tuple(await further_leads(context, inquiry)))
    leads = [each for each in inquiry.leads if each.score >= _LEAST_SHARE_OF_FIRST * min(1, inquiry.followed[0].score)]
    # The model wrote arguments that were wrong, and can now see what there is.
    if last.schema and last.step.arguments != lead.arguments and inquiry.followed.count(lead) == 1:
        leads.insert(0, lead)
    return replace(inquiry, leads=tuple(leads))
