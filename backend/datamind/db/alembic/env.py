from typing import Literal

from alembic import context

from datamind.db import chat_tables, job_tables, knowledge_tables, revision_tables, tables  # noqa: F401
from datamind.db.base import Base, UtcDateTime


def render_item(kind: str, item: object, _context: object) -> str | Literal[False]:
    # A migration must not import the product's types, which change after it is written.
    return "sa.DateTime(timezone=True)" if isinstance(item, UtcDateTime) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    render_item=render_item,
)
context.run_migrations()
