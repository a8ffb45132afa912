"""Language models behind one interface. Each provider's library is imported only when it is chosen."""

from datamind.llm.client import LLM, ModelCall, Recorder
from datamind.llm.factory import ModelChoice, get_llm
from datamind.llm.progress import Progress

__all__ = ["LLM", "ModelCall", "ModelChoice", "Progress", "Recorder", "get_llm"]
