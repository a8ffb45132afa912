"""Let a natively calling model's answer through only if its evidence bears it out. It gets one more try."""

from langgraph.runtime import Runtime

from datamind.assistant.checking import answer_problems, supporting
from datamind.assistant.citing import marks_in, quoted, with_marks
from datamind.assistant.privacy import is_withheld
from datamind.assistant.state import Answer, ChatContext, ChatState, Update
from datamind.assistant.turn import DiscardEvent

_MOST_QUOTED = 10
_UNCHECKED = "The model's answer had numbers that no tool gave, so it is not shown."


async def answer_checker(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    context, draft, opening = runtime.context, state["reply"].text, state["opening"]
    done = [step for step in context.steps if step.status == "done"]
    found = [step for step in done if not is_withheld(step, context.settings)]
    # What the model was not shown, it cannot have put into its answer.
    withheld = [each for step in done if step not in found for each in step.evidence][-_MOST_QUOTED:]

    told = [*opening["notes"], *opening["remembered"], *(said for _, said in opening["history"])]
    told += [line for line in opening["overview"] if not line.startswith("Memory")]
    problems = answer_problems(draft, context.message, found, "\n".join(told)) if draft else ["It was empty."]
    if not problems:
        evidence = [] if marks_in(draft) else [each for step in found for each in step.evidence]
        text = with_marks(draft, supporting(draft, context.message, evidence))
        is_found = bool(done) or not context.steps
        return {"answer": Answer(f"{text}\n{quoted(withheld)}".strip(), by_model=True, is_found=is_found)}
    context.emit(DiscardEvent())
    if not state["problems"]:
        return {"problems": problems}
    if not done:
        return {"answer": Answer(_UNCHECKED if draft else "The model gave no answer.", is_found=False)}
    return {"answer": Answer(quoted([*(found[-1].evidence[:_MOST_QUOTED] if found else []), *withheld]))}
