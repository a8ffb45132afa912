"""Tool calls and their results, to and from LangChain's messages."""

from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.messages.tool import tool_call

from datamind.llm.tool_calls import Exchange, ToolRequest, read_call


def calls_in(message: AIMessage) -> tuple[ToolRequest, ...]:
    """Read from the streamed text, because LangChain's `tool_calls` repairs unfinished JSON."""
    written = message.tool_call_chunks if isinstance(message, AIMessageChunk) else []
    return tuple(read_call(call["id"] or uuid4().hex, call["name"] or "", call["args"] or "") for call in written)


def messages_of(exchange: Exchange) -> list[BaseMessage]:
    reply = exchange.reply
    original = reply.original or AIMessage("")
    asked = AIMessage(
        # Signed thoughts are in the blocks of the content, or in the additional arguments.
        content=original.content if isinstance(original.content, list) else reply.text,
        additional_kwargs=original.additional_kwargs,
        response_metadata=original.response_metadata,
        # Servers refuse a conversation that holds malformed arguments.
        tool_calls=[tool_call(id=call.id, name=call.name, args=call.arguments or {}) for call in reply.calls],
    )
    return [asked, *(ToolMessage(result, tool_call_id=call.id) for call, result in exchange.answered)]
