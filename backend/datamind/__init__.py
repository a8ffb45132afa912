"""DataMind: from a table to checked findings, charts and a report.

Only the names in `__all__` are public. This module imports nothing heavy, because the
command line's help and every sandboxed script pass through it.
"""

import importlib
import os
from typing import TYPE_CHECKING

from datamind.errors import DataMindError

if TYPE_CHECKING:
    from datamind.library.calls import analyze, ask
    from datamind.library.results import Analysis, Finding
    from datamind.library.tools import call
    from datamind.tools.hooks.hook import Ask, Deny, Rewrite, ToolCall

__all__ = [
    "Analysis",
    "Ask",
    "DataMindError",
    "Deny",
    "Finding",
    "Rewrite",
    "ToolCall",
    "__version__",
    "analyze",
    "ask",
    "call",
]
__version__ = "0.1.0"

_LAZY = {
    **dict.fromkeys(["analyze", "ask"], "library.calls"),
    **dict.fromkeys(["Analysis", "Finding"], "library.results"),
    **dict.fromkeys(["Ask", "Deny", "Rewrite", "ToolCall"], "tools.hooks.hook"),
    "call": "library.tools",
}

# Set before any library reads them: an inherited tracing variable would upload every prompt.
os.environ.update(
    ANONYMIZED_TELEMETRY="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    LANGCHAIN_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    ORT_DISABLE_TELEMETRY="1",
)


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
