"""SQL is the record of everything that DataMind read, asked, ran and found."""

from datamind.db.database import Database, open_database
from datamind.db.location import Location

__all__ = ["Database", "Location", "open_database"]
