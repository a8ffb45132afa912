"""SQL is the record of everything that DataMind read, asked, ran and found."""

from datamind.db.database import Database, open_database

__all__ = ["Database", "open_database"]
