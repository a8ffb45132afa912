"""What the workspace knows about a question's words: definitions, and the lines of a data dictionary."""

from datamind.knowledge.background.definitions import definition_in
from datamind.knowledge.background.gathering import background_for, background_of_table
from datamind.knowledge.background.note import Note

__all__ = ["Note", "background_for", "background_of_table", "definition_in"]
