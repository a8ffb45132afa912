"""What is known about a table. Stored as JSON, so every number is finite."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Cell = bool | int | float | str | None
Role = Literal["measure", "category", "flag", "date", "identifier", "text", "constant"]
ValueType = Literal["integer", "decimal", "boolean", "text", "date", "datetime", "time"]
AlertKind = Literal[
    "missing",
    "duplicates",
    "skew",
    "outliers",
    "sentinel",
    "near_constant",
    "spelling_variants",
    "personal_data",
    "constant",
    "infinite",
    "stray_spaces",
    "numbers_as_text",
    "dates_as_text",
]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Numbers(Part):
    """Over the finite values, as pandas gives them, with the sample's standard deviation.

    `outliers` counts the values more than 1.5 interquartile ranges outside the quartiles.
    """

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
    """NaN counts as missing, and a missing value is not a distinct one.

    Measures and years have a `histogram`. `top_values` are the commonest values, but of an identifier or a text only
    those that repeat. `stray_spaces` counts the cells with white space at either end.
    """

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
    infinite: int = 0
    stray_spaces: int = 0


class Association(Part):
    """How closely two columns go together, in the `rows` where both are filled. Only a correlation has a sign."""

    first: str
    second: str
    measure: Literal["pearson", "correlation_ratio", "cramers_v"]
    value: float
    rows: int = 0


class Alert(Part):
    """Something to know before trusting the data. `count` is the number of cells or rows concerned.

    `clear` says that the repair is safe to make without asking. `values` holds the sentinels, or the cells that keep
    a column from being numbers or dates. `groups` holds the spellings of each label, the commonest first.
    """

    kind: AlertKind
    column: str | None
    text: str
    count: int
    values: list[Cell] = []
    clear: bool = False
    groups: list[list[str]] = []
    date_format: str | None = None


class Profile(Part):
    """`association_rows` is the size of the seeded sample that the associations were measured on."""

    row_count: int
    duplicate_rows: int
    columns: list[Column]
    associations: list[Association]
    alerts: list[Alert]
    sample: list[dict[str, Cell]]
    association_rows: int = 0

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)
