"""The pipeline that answers one question."""

from functools import cache
from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from datamind.analysis.nodes.code_corrector import code_corrector
from datamind.analysis.nodes.code_generator import code_generator
from datamind.analysis.nodes.give_up import give_up
from datamind.analysis.nodes.insight_writer import insight_writer
from datamind.analysis.nodes.result_analyzer import result_analyzer
from datamind.analysis.nodes.sandbox_execute import sandbox_execute
from datamind.analysis.nodes.visualization_builder import visualization_builder
from datamind.analysis.state import AnalysisState, RunContext

Retry = Literal["code_corrector", "give_up"]


def route_after_writing(state: AnalysisState) -> Literal["sandbox_execute", "__end__"]:
    return "__end__" if "unanswered" in state else "sandbox_execute"


def route_after_execution(state: AnalysisState) -> Literal["result_analyzer", Retry]:
    return "result_analyzer" if state["execution"].ok else _retry(state)


def route_after_analysis(state: AnalysisState) -> Literal["insight_writer", Retry]:
    return _retry(state) if state["problem"] else "insight_writer"


def route_after_insight(state: AnalysisState) -> Literal["visualization_builder", "__end__"]:
    return "visualization_builder" if state["result"].chart else "__end__"


def _retry(state: AnalysisState) -> Retry:
    # A plan fails only where the data cannot bear its method, and no rewrite changes the data.
    is_refused = state["code_history"][-1].plan is not None and not state["execution"].ok
    may_retry = state["may_write_code"] and state["attempt"] < state["max_attempts"]
    return "code_corrector" if may_retry and not is_refused else "give_up"


def step_limit(max_attempts: int) -> int:
    """Write, run and read for each attempt, then word and label. LangGraph's own default is over 10,000."""
    return 3 * max_attempts + 3


@cache
def analysis_graph() -> CompiledStateGraph[AnalysisState, RunContext]:
    graph = StateGraph(AnalysisState, context_schema=RunContext)
    graph.add_node(code_generator)
    graph.add_node(sandbox_execute)
    graph.add_node(code_corrector)
    graph.add_node(give_up)
    graph.add_node(result_analyzer)
    graph.add_node(insight_writer)
    graph.add_node(visualization_builder)

    graph.add_edge(START, "code_generator")
    graph.add_conditional_edges("code_generator", route_after_writing)
    graph.add_conditional_edges("sandbox_execute", route_after_execution)
    graph.add_edge("code_corrector", "sandbox_execute")
    graph.add_conditional_edges("result_analyzer", route_after_analysis)
    graph.add_conditional_edges("insight_writer", route_after_insight)
    return graph.compile()
