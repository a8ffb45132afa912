"""Profile a stored table: each column's role and statistics, associations, alerts and a sample."""

from datamind.datasets.profile.build import PROFILE_VERSION, profile_table
from datamind.datasets.profile.model import (
    Alert,
    AlertKind,
    Association,
    Cell,
    Column,
    DateRange,
    Histogram,
    Numbers,
    Profile,
    Role,
    ValueCount,
    ValueType,
)

__all__ = [
    "PROFILE_VERSION",
    "Alert",
    "AlertKind",
    "Association",
    "Cell",
    "Column",
    "DateRange",
    "Histogram",
    "Numbers",
    "Profile",
    "Role",
    "ValueCount",
    "ValueType",
    "profile_table",
]
