"""Read-only SQL over a profile's datasets and over the databases that it is connected to."""

from datamind.knowledge.sql.model import Column, Connection, Rows, Table
from datamind.knowledge.sql.surface import Sql

__all__ = ["Column", "Connection", "Rows", "Sql", "Table"]
