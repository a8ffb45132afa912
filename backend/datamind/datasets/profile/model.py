"""What is known about a table. Stored as JSON, so every number is finite."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Cell = bool | int | float | str | None
Role = Literal["measure", "category", "flag", "date", "identifier", "text", "constant"]
ValueType = Literal["integer", "decimal", "boolean", "text", "date", "datetime", "time"]
AlertKind = Literal[
    "missing", "duplicates", "skew", "outliers", "sentinel", "near_constant", "spelling_variants", "personal_data"
]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Numbers(Part):
    mean: float
    std: float | None
    min: float
    q1: float
    median: float
    q3: float
    max: float
    skew: float | None
    outliers: int


class Histogram(Part):
    edges: list[float]
    counts: list[int]


class ValueCount(Part):
    value: Cell
    count: int


class DateRange(Part):
    first: str
    last: str


class Column(Part):
    name: str
    type: ValueType
    role: Role
    nulls: int
    distinct: int
    personal: bool = False
    is_year: bool = False
    numbers: Numbers | None = None
    histogram: Histogram | None = None
    top_values: list[ValueCount] = []
    dates: DateRange | None = None


class Association(Part):
    """How closely two columns go together. Only a correlation has a sign."""

    first: str
    second: str
    measure: Literal["pearson", "correlation_ratio", "cramers_v"]
    value: float


class Alert(Part):
    kind: AlertKind
    column: str | None
    text: str
    count: int
    values: list[Cell] = []


class Profile(Part):
    row_count: int
    duplicate_rows: int
    columns: list[Column]
    associations: list[Association]
    alerts: list[Alert]
    sample: list[dict[str, Cell]]

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)
