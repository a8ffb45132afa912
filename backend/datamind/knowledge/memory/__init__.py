"""Short facts that the user wants kept: for every profile, for this one, or for one conversation."""

from datamind.knowledge.memory.memory import Memory, Remembered, Saved, Scope

__all__ = ["Memory", "Remembered", "Saved", "Scope"]
