"""The loop that answers one message."""

from functools import cache
from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from datamind.assistant.nodes.answer_checker import answer_checker
from datamind.assistant.nodes.answer_writer import answer_writer
from datamind.assistant.nodes.fact_extractor import fact_extractor
from datamind.assistant.nodes.native_caller import native_caller
from datamind.assistant.nodes.tool_chooser import tool_chooser
from datamind.assistant.nodes.tool_runner import tool_runner
from datamind.assistant.state import ChatContext, ChatState


def route_after_tools(state: ChatState, runtime: Runtime[ChatContext]) -> Literal["native_caller", "tool_chooser"]:
    return "native_caller" if runtime.context.is_native and state["questions"] else "tool_chooser"


def route_after_choice(state: ChatState) -> Literal["tool_runner", "answer_writer"]:
    return "tool_runner" if state["pending"] else "answer_writer"


def route_after_reply(state: ChatState) -> Literal["tool_runner", "answer_checker"]:
    return "tool_runner" if state["pending"] else "answer_checker"


def route_after_check(state: ChatState) -> Literal["native_caller", "__end__"]:
    return "__end__" if "answer" in state else "native_caller"


def step_limit(max_calls: int) -> int:
    """Choose and run for each call, and a draft, a second draft and their checks."""
    return 2 * max_calls + 8


@cache
def chat_graph() -> CompiledStateGraph[ChatState, ChatContext]:
    graph = StateGraph(ChatState, context_schema=ChatContext)
    graph.add_node(fact_extractor)
    graph.add_node(tool_runner)
    graph.add_node(tool_chooser)
    graph.add_node(answer_writer)
    graph.add_node(native_caller)
    graph.add_node(answer_checker)

    graph.add_edge(START, "fact_extractor")
    graph.add_edge("fact_extractor", "tool_runner")
    graph.add_conditional_edges("tool_runner", route_after_tools)
    graph.add_conditional_edges("tool_chooser", route_after_choice)
    graph.add_conditional_edges("native_caller", route_after_reply)
    graph.add_conditional_edges("answer_checker", route_after_check)
    return graph.compile()
