"""The HTTP API and its WebSocket. docs/api.md is its manual."""
