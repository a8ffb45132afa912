"""The typed steps of cleaning, and the recipe that they add up to."""

import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StrictStr, model_validator

from datamind.methods.words import count, listing, shorten

Number = StrictInt | StrictFloat
Value = StrictBool | StrictInt | StrictFloat | StrictStr


class _Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # A repair restores what the file meant. Any other step changes what it says.
    repairs: ClassVar[bool] = False

    on: StrictBool = True
    why: str = ""


class _Repair(_Step):
    repairs: ClassVar[bool] = True

    column: str


class Trim(_Repair):
    action: Literal["trim"] = "trim"

    def words(self) -> str:
        return f"Trim the spaces around the text of {self.column}."


class MergeSpellings(_Repair):
    """In each group, the first spelling replaces the others."""

    action: Literal["merge_spellings"] = "merge_spellings"
    groups: list[Annotated[list[str], Field(min_length=2)]] = Field(min_length=1)

    @property
    def replacements(self) -> dict[str, str]:
        return {other: usual for usual, *others in self.groups for other in others}

    def words(self) -> str:
        return f"Merge the spellings of {count(len(self.groups), 'label')} in {self.column}."


class SentinelToMissing(_Repair):
    action: Literal["sentinel_to_missing"] = "sentinel_to_missing"
    values: list[Value] = Field(min_length=1)

    def words(self) -> str:
        return f"Treat {listing([quoted(value) for value in self.values])} in {self.column} as missing."


class Convert(_Repair):
    """Cells that do not fit become missing."""

    action: Literal["convert"] = "convert"
    to: Literal["number", "date"]
    format: str | None = None

    @model_validator(mode="after")
    def _check_format(self) -> Self:
        if self.to == "number":
            if self.format is not None:
                raise ValueError('format is only for to = "date"')
            return self
        parts = "".join(sorted(re.findall("%(.)", (self.format or "").replace("%B", "%m").replace("%b", "%m"))))
        if parts not in ("Ydm", "HMYdm", "HMSYdm") or not re.fullmatch(r"(%.|[ ,./:T-])+", self.format or ""):
            raise ValueError("format needs %Y, %d and one of %m, %b and %B, and may add %H:%M or %H:%M:%S")
        return self

    def words(self) -> str:
        return f"Convert {self.column} from text to {self.to}s."


class DropDuplicates(_Step):
    action: Literal["drop_duplicates"] = "drop_duplicates"

    def words(self) -> str:
        return "Drop the rows that repeat an earlier row."


class DropColumn(_Step):
    action: Literal["drop_column"] = "drop_column"
    column: str

    def words(self) -> str:
        return f"Drop the column {self.column}."


class Cap(_Step):
    """At `lower` and `upper` if either is given, else at `reach` interquartile ranges outside the quartiles."""

    action: Literal["cap"] = "cap"
    column: str
    reach: float = Field(default=1.5, gt=0, le=1000, strict=True)
    lower: Number | None = None
    upper: Number | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.lower is not None and self.upper is not None and self.lower > self.upper:
            raise ValueError("lower is above upper")
        return self

    def words(self) -> str:
        limits = [quoted(limit) for limit in (self.lower, self.upper) if limit is not None]
        where = listing(limits) if limits else f"{self.reach:g} interquartile ranges outside its quartiles"
        return f"Cap {self.column} at {where}."


class Impute(_Step):
    """With `value` if it is given, else with the statistic that `using` names."""

    action: Literal["impute"] = "impute"
    column: str
    using: Literal["median", "mean", "commonest"] = "median"
    value: Value | None = None

    @property
    def statistic(self) -> str:
        return "commonest value" if self.using == "commonest" else self.using

    def words(self) -> str:
        filling = f"its {self.statistic}" if self.value is None else quoted(self.value)
        return f"Fill the gaps in {self.column} with {filling}."


ValueStep = Trim | MergeSpellings | SentinelToMissing | Convert | Cap | Impute
Step = Annotated[ValueStep | DropDuplicates | DropColumn, Field(discriminator="action")]


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    steps: list[Step] = []

    @property
    def applied(self) -> list[Step]:
        """The steps that are on, repairs first: a median or a quartile means nothing before them."""
        return sorted((step for step in self.steps if step.on), key=lambda step: not step.repairs)

    @property
    def waiting(self) -> list[Step]:
        return [step for step in self.steps if not step.on]


def column_of(step: Step) -> str | None:
    """None for a step on whole rows."""
    return None if isinstance(step, DropDuplicates) else step.column


def quoted(value: Value) -> str:
    if isinstance(value, str):
        return f'"{shorten(value, 40)}"'
    return f"{value:.10g}" if isinstance(value, float) else str(value)
