from collections.abc import Mapping
from difflib import get_close_matches

from datamind.errors import NotFound
from datamind.tools.catalog import (
    analysis,
    documents,
    graph,
    memory,
    publishing,
    revisions,
    scripts,
    skills,
    sql,
    sql_import,
    utilities,
)
from datamind.tools.tool import Tool

_GROUPS = (documents, sql, sql_import, graph, skills, utilities, memory, analysis, scripts, publishing, revisions)

TOOLS: Mapping[str, Tool] = {tool.name: tool for group in _GROUPS for tool in group.TOOLS}
# They take several calls and exact hashes, which is work for a coding agent or a program, and not for the assistant.
FOR_HOSTS = frozenset(tool.name for tool in (*publishing.TOOLS, *revisions.TOOLS))


def tool_named(name: str) -> Tool:
    if name not in TOOLS:
        near = " or ".join(get_close_matches(name, TOOLS, n=2))
        advice = f"Did you mean {near}?" if near else "`datamind tool list` names them all."
        raise NotFound(f"There is no tool called {name[:80]!r}. {advice}")
    return TOOLS[name]
