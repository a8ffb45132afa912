"""How Codex is told to start DataMind's MCP server."""

import sys
from collections.abc import Iterable
from typing import Any

from datamind.config import DataSettings

NAME = "datamind"


def server_entry(*arguments: str, data: DataSettings, variables: Iterable[str]) -> dict[str, Any]:
    """Codex gives a server almost none of its environment, so `variables` names those to pass on."""
    pinned = {"DATAMIND__DATA__HOME": str(data.home), "DATAMIND__DATA__PROFILE": data.profile}
    return {
        "command": sys.executable,
        # -P keeps the working folder off sys.path, where a project's datamind/ would shadow ours.
        "args": ["-P", *arguments],
        "env": pinned,
        "env_vars": sorted(set(variables) - set(pinned)),
        "startup_timeout_sec": 120,
        # The first publish of a large folder embeds every document.
        "tool_timeout_sec": 3600,
    }
