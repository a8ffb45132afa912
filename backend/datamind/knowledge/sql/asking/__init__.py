"""A question in plain words becomes one query. A model drafts it; code links, repairs and checks it."""

from datamind.knowledge.sql.asking.answer import Asker

__all__ = ["Asker"]
