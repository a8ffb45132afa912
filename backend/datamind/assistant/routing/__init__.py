"""Narrow the tools down to the few that fit a question, by what it says and by what the workspace holds."""
