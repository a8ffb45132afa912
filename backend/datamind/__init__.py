"""DataMind: from a table to checked findings, charts and a report.

Only the names in `__all__` are public. This module imports nothing heavy, because the
command line's help and every sandboxed script pass through it.
"""

import os

from datamind.errors import DataMindError

__all__ = ["DataMindError", "__version__"]
__version__ = "0.1.0"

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
