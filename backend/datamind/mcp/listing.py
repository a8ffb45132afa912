"""A tool as a host is told of it."""

from functools import cache
from typing import Any, get_type_hints

from mcp import types
from pydantic import create_model

from datamind.tools.tool import Tool
from datamind.tools.toolbox import Receipt

Schema = dict[str, Any]

# Titles only repeat the names, and validators disagree about the other two.
_LEFT_OUT = {"$defs", "title", "format", "discriminator"}
_NULL = {"type": "null"}


@cache
def describe(tool: Tool) -> types.Tool:
    result = get_type_hints(tool.run)["return"]
    if tool.effect != "read":
        result = create_model(result.__name__, __base__=result, receipt=Receipt)
    takes, gives = tool.parameters, result.model_json_schema(mode="serialization")
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_plain(takes, takes.get("$defs", {}), nulls=False),
        output_schema=_plain(gives, gives.get("$defs", {}), nulls=True),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "read", destructive_hint=tool.effect == "destroy", open_world_hint=False
        ),
    )


def _plain(schema: Schema, definitions: dict[str, Schema], *, nulls: bool) -> Schema:
    """Without references, which some hosts drop. Without `nulls`, a value that may be null is only optional."""

    def plain(part: Any) -> Any:
        return _plain(part, definitions, nulls=nulls) if isinstance(part, dict) else part

    def without(*keywords: str) -> Schema:
        return {keyword: value for keyword, value in schema.items() if keyword not in keywords}

    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]] | without("$ref"), definitions, nulls=nulls)
    if not nulls and schema.get("anyOf", [])[1:] == [_NULL]:
        rest = without("anyOf") if schema.get("default") is not None else without("anyOf", "default")
        return _plain(schema["anyOf"][0] | rest, definitions, nulls=nulls)
    kept = without(*_LEFT_OUT)
    for keyword, value in kept.items():
        if keyword == "properties":
            kept[keyword] = {name: plain(part) for name, part in value.items()}
        elif keyword in ("anyOf", "oneOf", "prefixItems"):
            kept[keyword] = [plain(part) for part in value]
        elif keyword in ("items", "additionalProperties", "propertyNames"):
            kept[keyword] = plain(value)
    return kept
