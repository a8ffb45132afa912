"""A profile's documents, in small passages that are found by their words and by their meaning."""

from datamind.knowledge.kb.base import KnowledgeBase
from datamind.knowledge.kb.reading import SUFFIXES, read_document
from datamind.knowledge.kb.shapes import Added, DocumentInfo, Excerpt, Passage

__all__ = ["SUFFIXES", "Added", "DocumentInfo", "Excerpt", "KnowledgeBase", "Passage", "read_document"]
