"""Typed plans: what they may hold, how a question becomes one, and the scripts they compile to."""
