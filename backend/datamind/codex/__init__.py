"""Codex as the host: it does the reasoning, and DataMind stores data, runs tools and returns evidence."""

from datamind.codex.session import CodexSession
from datamind.codex.turn import Call, Turn

__all__ = ["Call", "CodexSession", "Turn"]
