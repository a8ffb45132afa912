"""The files that go with a report's text."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from datamind.analysis.finding import Stage
from datamind.reports.charts import Charts
from datamind.reports.stored import StoredTable


@dataclass(frozen=True)
class Companions:
    """The names of the cleaning's files."""

    table: str
    recipe: str
    script: str


@dataclass(frozen=True)
class Attachments:
    """A report that is rendered outside a folder has only its charts."""

    charts: Charts
    tables: Mapping[Stage, StoredTable] = field(default_factory=dict)
    companions: Companions | None = None
