"""Language models behind one interface. Each provider's library is imported only when it is chosen."""

from datamind.llm.client import LLM, ModelCall, Recorder
from datamind.llm.factory import ModelChoice, get_llm
from datamind.llm.progress import Progress
from datamind.llm.stream import OnToken
from datamind.llm.tool_calls import Exchange, ToolReply, ToolRequest, ToolSpec

__all__ = [
    "LLM",
    "Exchange",
    "ModelCall",
    "ModelChoice",
    "OnToken",
    "Progress",
    "Recorder",
    "ToolReply",
    "ToolRequest",
    "ToolSpec",
    "get_llm",
]
