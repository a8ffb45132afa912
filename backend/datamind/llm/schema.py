"""Turns a Pydantic model into the plain JSON Schema that constrained decoders and tool calling accept."""

import json
from collections.abc import Callable, Collection
from typing import Any

from pydantic import BaseModel

JsonSchema = dict[str, Any]

BOUNDS = frozenset(
    {"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
)


def reply_schema(model: type[BaseModel]) -> JsonSchema:
    """No references, no extra keys, and every field required, in the order that the model declares them."""

    def close(node: JsonSchema) -> JsonSchema:
        node.pop("default", None)
        if "properties" in node:
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        return node

    return _rewrite(_plain(model.model_json_schema()), close)


def tool_schema(parameters: JsonSchema) -> JsonSchema:
    """What every provider reads. An optional argument is left out rather than null, and a default is described."""

    def loosen(node: JsonSchema) -> JsonSchema:
        if node.get("additionalProperties") is False:
            del node["additionalProperties"]
        if "default" in node and node["default"] is None:
            del node["default"]
            if kinds := [kind for kind in node.pop("anyOf", ()) if kind != {"type": "null"}]:
                return loosen((kinds[0] if len(kinds) == 1 else {"anyOf": kinds}) | node)
        return node

    return describe_instead(_rewrite(_plain(parameters), loosen), BOUNDS | {"default", "format"})


def _plain(schema: JsonSchema) -> JsonSchema:
    root = dict(schema)
    definitions = root.pop("$defs", {})

    def simplify(node: JsonSchema) -> JsonSchema:
        if reference := node.pop("$ref", None):
            node = definitions[reference.rpartition("/")[2]] | node
        for keyword in ("title", "discriminator"):
            node.pop(keyword, None)
        if "const" in node:
            node["enum"] = [node.pop("const")]
        if "oneOf" in node:
            node["anyOf"] = node.pop("oneOf")
        return node

    return _rewrite(root, simplify)


def describe_instead(schema: JsonSchema, keywords: Collection[str]) -> JsonSchema:
    """Move keywords that a provider rejects into descriptions. The reply is still validated against them."""

    def move(node: JsonSchema) -> JsonSchema:
        if moved := {keyword: node.pop(keyword) for keyword in list(node) if keyword in keywords}:
            node["description"] = f"{node.get('description', '')} {json.dumps(moved, ensure_ascii=False)}".strip()
        return node

    return _rewrite(schema, move)


def enum_values(schema: JsonSchema) -> list[Any]:
    values: list[Any] = []

    def collect(node: JsonSchema) -> JsonSchema:
        values.extend(node.get("enum", ()))
        return node

    _rewrite(schema, collect)
    return values


def _rewrite(schema: JsonSchema, change: Callable[[JsonSchema], JsonSchema]) -> JsonSchema:
    """Apply `change` to a copy of every node, from the top. A property's name is never taken for a keyword."""
    node = change(dict(schema))
    if "properties" in node:
        node["properties"] = {name: _rewrite(child, change) for name, child in node["properties"].items()}
    for keyword in ("items", "additionalProperties"):
        if isinstance(node.get(keyword), dict):
            node[keyword] = _rewrite(node[keyword], change)
    for keyword in ("anyOf", "prefixItems"):
        if keyword in node:
            node[keyword] = [_rewrite(child, change) for child in node[keyword]]
    return node
