"""Take one message through the graph. However that ends, it ends as a stored turn."""

import asyncio
import logging
import time
from dataclasses import replace
from typing import Any

from datamind.assistant import conversations
from datamind.assistant.citing import cited_in
from datamind.assistant.graph import chat_graph, step_limit
from datamind.assistant.state import ChatContext, ChatState
from datamind.assistant.turn import MAX_MESSAGE_CHARACTERS, AnswerEvent, Listener, ToolStep, Turn
from datamind.errors import DataMindError, InvalidSetting
from datamind.tools.context import Approver, Caller
from datamind.tools.toolbox import Toolbox

log = logging.getLogger(__name__)


async def reply(toolbox: Toolbox, conversation_id: str, message: str, emit: Listener, approve: Approver | None) -> Turn:
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise InvalidSetting(
            f"The message has {len(message):,} characters. Shorten it to {MAX_MESSAGE_CHARACTERS:,}, "
            "or save the text as a file and add that."
        )
    db, started = toolbox.context.workspace.db, time.monotonic()
    caller = Caller(approve, conversation=conversation_id)
    steps: list[ToolStep] = []

    async def finish(**outcome: Any) -> Turn:
        turn = Turn(
            id=caller.trace_id,
            message=message,
            steps=[
                each.model_copy(update={"status": "cancelled"}) if each.status == "running" else each for each in steps
            ],
            duration_ms=round((time.monotonic() - started) * 1000),
            **{"wording": "evidence"} | outcome,
        )
        await conversations.add_turn(db, conversation_id, turn)
        emit(AnswerEvent(turn=turn))
        return turn

    try:
        async with toolbox.context.models() as models:
            history, record = (
                await conversations.turns_of(db, conversation_id),
                replace(toolbox.context, caller=caller).record,
            )
            context = ChatContext(toolbox, models.code, caller, message, history, emit, record, steps)
            state = ChatState(questions=[], pending=[], made=[], inquiries=[], exchanges=[], problems=[])
            limit = step_limit(context.settings.chat.max_calls)
            ended = await chat_graph().ainvoke(state, {"recursion_limit": limit}, context=context)
    except asyncio.CancelledError:
        await asyncio.shield(finish(status="cancelled", answer="You stopped this."))
        raise
    except DataMindError as error:
        return await finish(status="failed", answer=str(error))
    except Exception as error:
        log.exception("A message failed unexpectedly.")
        return await finish(status="failed", answer=f"DataMind hit an internal error: {error!r}")
    answer = ended["answer"]
    return await finish(
        questions=[inquiry.question for inquiry in ended["inquiries"] if inquiry.question],
        status="answered" if answer.is_found else "unanswered",
        answer=answer.text,
        wording="model" if answer.by_model else "evidence",
        citations=cited_in(answer.text, steps),
    )
