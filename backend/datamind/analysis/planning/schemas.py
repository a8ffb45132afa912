"""Reply schemas whose column names can only be real columns of the right kind."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Union

from pydantic import BaseModel, Field, create_model

from datamind.analysis.planning.catalog import Method
from datamind.datasets.profile import Column

MAX_LISTED_COLUMNS = 6


def one_of(values: Iterable[object]) -> Any:
    return Literal[tuple(values)]


def any_of(models: Iterable[type[BaseModel] | None]) -> Any:
    return Union[tuple(model for model in models if model)]  # noqa: UP007


def call_schema(method: Method, columns: Sequence[Column], **more_fields: Any) -> type[BaseModel] | None:
    """The schema of one call to a method, or None if the columns cannot fill its parameters."""
    fields: dict[str, Any] = {"method": (one_of([method.name]), ...)}
    usable: set[str] = set()
    for parameter, accepts in method.parameters.items():
        names = [column.name for column in columns if accepts(column)]
        if not names:
            return None
        usable.update(names)
        if parameter == "columns":
            listed: Any = list
            fields[parameter] = (listed[one_of(names)], Field(min_length=1, max_length=MAX_LISTED_COLUMNS))
        else:
            fields[parameter] = (one_of(names), ...)
    if len(usable) < len(method.parameters):
        return None
    return create_model(method.name, **fields, **more_fields)
