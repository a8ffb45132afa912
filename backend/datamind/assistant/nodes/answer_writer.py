"""Answer each question from its evidence. A small model's wording stands only if the evidence bears it out."""

import re

from langgraph.runtime import Runtime

from datamind.analysis.checking.numbers import numbers_in
from datamind.assistant import words
from datamind.assistant.checking import answer_problems, is_borrowed, rewording_problems, supporting
from datamind.assistant.citing import quoted, with_marks
from datamind.assistant.excerpts import excerpts
from datamind.assistant.overview import overview_of
from datamind.assistant.privacy import is_withheld
from datamind.assistant.state import Answer, ChatContext, ChatState, Inquiry, Update
from datamind.assistant.turn import Citation, DiscardEvent, TokenEvent
from datamind.errors import BadReply
from datamind.prompts import render

MAX_ANSWER_TOKENS = 80
# The other tools' evidence is an answer as it stands. So is a list.
_TEXTS = {"kb_search", "memory_recall"}
_REWORDED = {"db_query_nl", "graph_neighbors", "graph_traverse", *_TEXTS}
# A passage whose lead scored less shares only a word or two with the question.
_SURE = 0.45
_MOST_LINES = 3
_THANKS = re.compile(r"\W*(?:thanks|thank you|ok|okay|great|good|perfect)\b[^?]*", re.IGNORECASE)
_GREETING = re.compile(r"\W*(?:hi|hello|hey|help|what can you do|who are you)\W*", re.IGNORECASE)


async def answer_writer(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    parts = [await _answer(runtime.context, inquiry) for inquiry in state["inquiries"]]
    by_model, is_found = any(part.by_model for part in parts), any(part.is_found for part in parts)
    return {"answer": Answer("\n".join(dict.fromkeys(part.text for part in parts)), by_model, is_found)}


async def _answer(context: ChatContext, inquiry: Inquiry) -> Answer:
    if not inquiry.found:
        return await _no_answer(context, inquiry)
    shown = [each for step in inquiry.found for each in await excerpts(context, inquiry, step)]
    is_text = inquiry.found[-1].tool in _TEXTS
    if is_text and inquiry.followed[-1].score < _SURE:
        return Answer(
            f"I am not sure that your workspace answers this. The nearest is:\n{quoted(shown)}", is_found=False
        )
    if _gains_from_rewording(context, inquiry, shown) and (draft := await _draft(context, inquiry.question, shown)):
        steps = [inquiry.found[0].model_copy(update={"evidence": []}), *inquiry.found[1:]]
        known = " ".join(each.text for each in shown)
        problems = [*answer_problems(draft, steps, known), *rewording_problems(draft, inquiry.question, shown)]
        is_off = is_text and is_borrowed(draft, inquiry.question, shown)
        if not (problems or is_off or await _drops_a_name(context, inquiry, draft, shown)):
            context.emit(TokenEvent(text="\n"))
            # A query's result may rest on a definition, which the reader has to see.
            rests_on = [each for each in shown if each.source == "Memory" and inquiry.found[0].tool == "db_query_nl"]
            cited = {each.number: each for each in [*supporting(draft, inquiry.question, shown), *rests_on]}
            return Answer(with_marks(draft, cited.values()), by_model=True)
        context.emit(DiscardEvent())
    return Answer(quoted(shown))


def _gains_from_rewording(context: ChatContext, inquiry: Inquiry, shown: list[Citation]) -> bool:
    """A small model says yes to most questions and misjudges which rule fits a number, and no check could tell."""
    is_a_case = inquiry.found[-1].tool in _TEXTS and any(numbers_in(inquiry.question))
    return (
        all(step.tool in _REWORDED and not is_withheld(step, context.settings) for step in inquiry.found)
        and sum(len(each.text.splitlines()) for each in shown) <= _MOST_LINES
        and not (is_a_case or words.is_yes_or_no(inquiry.question))
    )


async def _drops_a_name(context: ChatContext, inquiry: Inquiry, draft: str, shown: list[Citation]) -> bool:
    """Part of a list, or a chain without one of its links, is another answer."""
    from_graph = {each.number for step in inquiry.found if step.tool.startswith("graph") for each in step.evidence}
    names = await context.workspace.graph.mentioned("\n".join(each.text for each in shown if each.number in from_graph))
    return any(entity.name.casefold() not in f"{inquiry.question} {draft}".casefold() for entity in names)


async def _draft(context: ChatContext, question: str, shown: list[Citation]) -> str | None:
    if context.llm is None:
        return None
    try:
        return await context.llm.text(
            render("answer", question=question, evidence=[each.text for each in shown]),
            max_tokens=MAX_ANSWER_TOKENS,
            record=context.record,
            on_token=lambda text: context.emit(TokenEvent(text=text)),
        )
    except BadReply:
        context.emit(DiscardEvent())
        return None


async def _no_answer(context: ChatContext, inquiry: Inquiry) -> Answer:
    if problems := [
        each.step.problem for each in inquiry.made if each.step.status != "empty" or each.step.tool == "dataset_ask"
    ]:
        is_refused = inquiry.made[-1].step.status == "refused"
        return Answer(f"{problems[-1]}" if is_refused else f"I could not answer that. {problems[0]}", is_found=False)
    if _THANKS.fullmatch(inquiry.question):
        return Answer("You are welcome.")
    if context.calls_left <= 0 and not inquiry.made:
        return Answer(f"I ran out of tool calls before this: {inquiry.question}", is_found=False)
    is_greeting = bool(_GREETING.fullmatch(inquiry.question))
    opening = (
        "Ask me about what your workspace holds." if is_greeting else "I found nothing about that in your workspace."
    )
    overview = await overview_of(context.workspace, context.caller.conversation)
    return Answer("\n".join([opening, *overview]), is_found=is_greeting)
