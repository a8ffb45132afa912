"""Answer each question from its evidence. A small model's wording stands only if the evidence bears it out."""

import logging
import re
from itertools import chain

from langgraph.runtime import Runtime

from datamind.analysis.checking.numbers import numbers_in
from datamind.assistant import words
from datamind.assistant.checking import answer_problems, is_borrowed, is_reversed, rewording_problems, supporting
from datamind.assistant.citing import quoted, with_marks
from datamind.assistant.excerpts import excerpts
from datamind.assistant.overview import overview_of
from datamind.assistant.privacy import is_withheld
from datamind.assistant.state import Answer, ChatContext, ChatState, Inquiry, Update
from datamind.assistant.turn import Citation, DiscardEvent, TokenEvent
from datamind.errors import BadReply, ModelError
from datamind.prompts import render

log = logging.getLogger(__name__)

MAX_ANSWER_TOKENS = 80
# The other tools' evidence is an answer as it stands. So is a list.
_TEXTS = {"kb_search", "memory_recall"}
_REWORDED = {"db_query_nl", "graph_neighbors", "graph_traverse", *_TEXTS}
# A passage or a triple whose lead scored less shares only a word or two with the question.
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
    if (is_text or inquiry.found[-1].tool.startswith("graph")) and inquiry.followed[-1].score < _SURE:
        return Answer(
            f"I am not sure that your workspace answers this. The nearest is:\n{quoted(shown)}", is_found=False
        )
    if _gains_from_rewording(context, inquiry, shown) and (draft := await _draft(context, inquiry.question, shown)):
        # It was shown only the excerpts, so the rest of the evidence cannot vouch for it.
        steps = [step.model_copy(update={"evidence": [], "result": None}) for step in inquiry.found]
        known = " ".join(each.text for each in shown)
        problems = [
            *answer_problems(draft, inquiry.question, steps, known),
            *rewording_problems(draft, inquiry.question, shown),
        ]
        is_off = is_text and is_borrowed(draft, inquiry.question, shown)
        if not (problems or is_off or _misstates_the_graph(inquiry, draft, shown)):
            context.emit(TokenEvent(text="\n"))
            # A query's result may rest on a definition, which the reader has to see.
            rests_on = [each for each in shown if each.source == "Memory" and inquiry.found[0].tool == "db_query_nl"]
            cited = {each.number: each for each in [*supporting(draft, inquiry.question, shown), *rests_on]}
            return Answer(with_marks(draft, cited.values()), by_model=True)
        context.emit(DiscardEvent())
    guessed = [lead.arguments["dataset"] for lead in inquiry.followed if lead.is_a_guess]
    if guessed and inquiry.found[0].tool == "dataset_ask":
        return Answer(f"{quoted(shown)}\nThis is from the table {guessed[-1]}. Name another to ask that one.")
    return Answer(quoted(shown))


def _gains_from_rewording(context: ChatContext, inquiry: Inquiry, shown: list[Citation]) -> bool:
    """A small model says yes to most questions, swaps figures and misjudges a rule, and no check could tell."""
    results = [step.evidence[0].text for step in inquiry.found if step.tool == "db_query_nl"]
    has_figures_to_swap = any("\n" in text or len(list(numbers_in(text))) > 1 for text in results)
    is_a_case = inquiry.found[-1].tool in _TEXTS and any(numbers_in(inquiry.question))
    return (
        all(step.tool in _REWORDED and not is_withheld(step, context.settings) for step in inquiry.found)
        and len(shown) <= _MOST_LINES
        and not has_figures_to_swap
        and not (is_a_case or words.is_yes_or_no(inquiry.question))
    )


def _misstates_the_graph(inquiry: Inquiry, draft: str, shown: list[Citation]) -> bool:
    """Part of a list, a chain without one of its links, or a relation turned round is another answer."""
    stated = (zip((step.result or {}).get("triples", []), step.evidence, strict=False) for step in inquiry.found)
    return any(
        is_reversed(draft, triple["subject"], triple["relation"], triple["object"])
        or any(triple[end].casefold() not in f"{inquiry.question} {draft}".casefold() for end in ("subject", "object"))
        for triple, citation in chain.from_iterable(stated)
        if citation in shown
    )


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
    except ModelError as error:
        if not isinstance(error, BadReply):
            log.warning("An answer keeps its plain wording. %s", error)
        context.emit(DiscardEvent())
        return None


async def _no_answer(context: ChatContext, inquiry: Inquiry) -> Answer:
    if problems := [
        each.step.problem for each in inquiry.made if each.step.status != "empty" or each.step.tool == "dataset_ask"
    ]:
        is_refused = inquiry.made[-1].step.status == "refused"
        return Answer(f"{problems[-1]}" if is_refused else f"I could not answer that. {problems[0]}", is_found=False)
    if words.is_removal(inquiry.question):
        return Answer(
            "Delete that on the dashboard's Workspace page. I can remove a document or forget a note.", is_found=False
        )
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
