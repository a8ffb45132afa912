"""What a script hands back through `./output`: written inside the sandbox, validated outside it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

RESULTS_FILE = "results.json"
CHART_FILE = "chart.png"
CHART_LABELS_FILE = "chart.json"

Fact = bool | int | float | str
Magnitude = Literal["negligible", "small", "medium", "large"]
CaveatKind = Literal[
    "reversal", "small_sample", "missing_data", "dependent_rows", "outlier_driven", "assumption", "left_out"
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Caveat(Record):
    kind: CaveatKind
    text: str


class Evidence(Record):
    """A test of one relationship, before false-discovery control."""

    test: str
    p_value: float = Field(ge=0, le=1)
    effect_name: str
    effect: float
    strength: float = Field(ge=0, le=1, description="The effect on the scale of a correlation, to rank findings.")
    magnitude: Magnitude


class Table(Record):
    """A result table small enough to print. `total_rows` is its length before it was cut."""

    columns: list[str]
    rows: list[list[Fact | None]]
    total_rows: int


class Outcome(Record):
    """What one method found."""

    method: str
    headline: str = Field(description="The finding in a few words, fit for a heading.")
    sentence: str = Field(description="The finding in one to three plain sentences, with its numbers.")
    computed: str = Field(description="What was computed, in plain words.")
    facts: dict[str, Fact]
    table: Table | None = None
    evidence: Evidence | None = None
    denial: str = Field(default="", description="With `evidence`, the headline that says there is no clear effect.")
    caveats: list[Caveat] = []


class ChartLabels(Record):
    """What a figure says about itself. A label that it lacks is empty."""

    kind: str
    title: str
    x_label: str
    y_label: str


# What RESULTS_FILE holds.
OUTCOMES = TypeAdapter(list[Outcome])
