"""A profile's five surfaces. Each is built when it is first used, so a call pays only for its own."""

from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from datamind.config import Settings
from datamind.db import Database
from datamind.vectors import Embedding

if TYPE_CHECKING:
    from datamind.knowledge.graph import Graph
    from datamind.knowledge.kb import KnowledgeBase
    from datamind.knowledge.memory import Memory
    from datamind.knowledge.revisions.pinned import Checkouts
    from datamind.knowledge.skills import Skills
    from datamind.knowledge.sql import Sql


@dataclass
class Workspace:
    db: Database
    settings: Settings
    embedding: Embedding
    # Closes what a surface opens.
    stack: AsyncExitStack
    # Where a project keeps its skills.
    working_folder: Path = field(default_factory=Path.cwd)

    @cached_property
    def kb(self) -> "KnowledgeBase":
        from datamind.knowledge.kb import KnowledgeBase

        return KnowledgeBase(self.db, self.embedding, self.stack)

    @cached_property
    def memory(self) -> "Memory":
        from datamind.knowledge.memory import Memory

        return Memory(self.db, self.settings.data, self.embedding, self.stack)

    @cached_property
    def sql(self) -> "Sql":
        from datamind.knowledge.sql import Sql

        return Sql(self.db, self.settings.sql, self.settings.data.home)

    @cached_property
    def graph(self) -> "Graph":
        from datamind.knowledge.graph import Graph

        return Graph(self.db)

    @cached_property
    def skills(self) -> "Skills":
        from datamind.knowledge.skills import Skills

        return Skills(self.db.folder, self.embedding, self.working_folder)

    @cached_property
    def checkouts(self) -> "Checkouts":
        from datamind.knowledge.revisions.pinned import Checkouts

        return Checkouts(self)
