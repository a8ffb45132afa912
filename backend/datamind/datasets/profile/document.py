"""A profile as the command line and the server give it to programs."""

from pydantic import BaseModel

from datamind.datasets.profile.model import (
    Alert,
    Association,
    Cell,
    DateRange,
    Histogram,
    Numbers,
    Profile,
    Role,
    ValueCount,
    ValueType,
)


class ColumnSchema(BaseModel, from_attributes=True):
    name: str
    type: ValueType
    role: Role
    nulls: int
    distinct: int
    personal: bool


class ColumnStats(BaseModel, from_attributes=True):
    is_year: bool
    numbers: Numbers | None
    histogram: Histogram | None
    top_values: list[ValueCount]
    dates: DateRange | None
    infinite: int
    stray_spaces: int


class ProfileDocument(BaseModel):
    row_count: int
    column_count: int
    duplicate_rows: int
    schema_summary: list[ColumnSchema]
    stats_summary: dict[str, ColumnStats]
    correlation_summary: list[Association]
    sample_rows: list[dict[str, Cell]]
    alerts: list[Alert]


def profile_document(profile: Profile) -> ProfileDocument:
    return ProfileDocument(
        row_count=profile.row_count,
        column_count=len(profile.columns),
        duplicate_rows=profile.duplicate_rows,
        schema_summary=[ColumnSchema.model_validate(column) for column in profile.columns],
        stats_summary={column.name: ColumnStats.model_validate(column) for column in profile.columns},
        correlation_summary=profile.associations,
        sample_rows=profile.sample,
        alerts=profile.alerts,
    )
