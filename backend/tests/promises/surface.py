"""Everything that a program can rely on, as text. `make surface` records additions in surface.txt.

Under each name stands what it `needs`, what else it `takes`, and what it `gives`, each with its kinds of value.
"""

import dataclasses
import inspect
import json
import re
import sys
from pathlib import Path

import typer
from pydantic import BaseModel

import datamind
from datamind import methods
from datamind.app.application import describe_api
from datamind.cli.main import app
from datamind.config import Settings
from datamind.datasets.read import ReadOptions
from datamind.tools.registry import TOOLS

RECORD = Path(__file__).with_name("surface.txt")
_OR = " | "


def describe(*parts):
    text, parts = "", parts or (python, commands, settings, routes, tools)
    for name, items in sorted((each for part in parts for each in part()), key=lambda each: each[0]):
        merged = {}
        for verb, path, kinds in items:
            merged.setdefault((verb, path), set()).update(kinds)
        lines = [f"  {verb} {path}: {_OR.join(sorted(kinds))}".rstrip(": ") for (verb, path), kinds in merged.items()]
        text += "\n".join([name, *sorted(lines), ""])
    return text


def breaks(recorded, current):
    """Each change that could stop a program which was written against `recorded`."""
    before, after = _parse(recorded), _parse(current)
    found = [f"{name} is gone" for name in before if name not in after]
    for name in before.keys() & after.keys():
        old, new = before[name], after[name]
        for (side, path), (_, kinds) in old.items():
            if (side, path) not in new:
                found.append(f"{name} no longer {side} {path}")
            elif lost := kinds - new[side, path][1]:
                found.append(f"{name}: {path} has lost {_OR.join(sorted(lost))}")
            elif side == "gives" and "null" in new[side, path][1] - kinds:
                found.append(f"{name}: {path} can now be null")
        for (side, path), (is_needed, _) in new.items():
            # Nobody sends the inside of a field that is new itself.
            is_reachable = "." not in path or (side, path.rpartition(".")[0]) in old
            if is_needed and is_reachable and not old.get((side, path), (False,))[0]:
                found.append(f"{name} now needs {path}")
    return sorted(found)


def _parse(text):
    surface = {}
    for line in text.splitlines():
        if item := re.fullmatch(r"  (\w+) (.+?)(?:: (.+))?", line):
            verb, path, kinds = item.groups()
            key = "gives" if verb == "gives" else "takes", path
            surface[next(reversed(surface))][key] = verb == "needs", set(kinds.split(_OR) if kinds else ())
        else:
            surface[line] = {}
    return surface


def python():
    for module in (datamind, methods):
        for name in module.__all__:
            yield from _object(f"python {module.__name__}.{name}", getattr(module, name))


def _object(name, thing):
    if inspect.isfunction(thing):
        yield name, _parameters(thing)
    elif not inspect.isclass(thing) or issubclass(thing, Exception):
        yield name, []
    elif issubclass(thing, BaseModel):
        yield name, _fields(thing.model_json_schema(mode="serialization"), "gives")
    else:
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        yield name, [*(_parameters(thing) if fields else ()), *(("gives", field, ()) for field in fields)]
        for member in vars(thing).keys() - fields:
            if not member.startswith("_"):
                yield from _object(f"{name}.{member}", getattr(thing, member))


def _parameters(function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(parameters, 1):
        if each.name == "reading":
            yield from (("takes", name, ()) for name in ReadOptions.model_fields)
        elif each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield "takes", "*" if each.kind is each.VAR_POSITIONAL else "**", ()
        else:
            # A stored script that leaves an argument out would compute something else with another default.
            kinds = [] if each.default is each.empty else [f"default {each.default!r}"]
            kinds += [] if each.kind is each.KEYWORD_ONLY else [f"position {position}"]
            yield "needs" if each.default is each.empty else "takes", each.name, kinds


def commands(command=None, name="command datamind"):
    command, items = command or typer.main.get_command(app), []
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        names = [f"argument {arguments.index(each) + 1}"] if each in arguments else [*each.opts, *each.secondary_opts]
        kinds = ["switch"] if getattr(each, "is_flag", False) else map(json.dumps, each.type_descriptor.choices or ())
        kinds = [*kinds, *["repeatable"] * each.multiple]
        items += [("needs" if each.required else "takes", flag, kinds) for flag in names]
    yield name, items
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def settings():
    for section, field in Settings.model_fields.items():
        fields = _fields(field.annotation.model_json_schema(), "takes")
        yield f"settings DATAMIND__{section.upper()}", [(verb, path.upper(), kinds) for verb, path, kinds in fields]


def routes():
    document = describe_api().openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            items = [("gives", "operation", [operation["operationId"]])]
            for each in operation.get("parameters", ()):
                name = f"{each['in']} {each['name']}"
                items += _walk(each["schema"], document, "needs" if each["required"] else "takes", name)
            body = operation.get("requestBody", {})
            for media, content in body.get("content", {}).items():
                name = "body" if media == "application/json" else "form"
                items += _walk(content.get("schema", {}), document, "needs" if body.get("required") else "takes", name)
            for status, response in operation["responses"].items():
                # Every error has the one shape, which the route for signing in records.
                if status.startswith("2") or (operation["operationId"], status) == ("login", "401"):
                    schema = response.get("content", {}).get("application/json", {}).get("schema", {})
                    items += _walk(schema, document, "gives", status)
            yield f"route {method.upper()} {path}", items


def tools():
    for tool in TOOLS.values():
        result = inspect.get_annotations(tool.run, eval_str=True)["return"].model_json_schema(mode="serialization")
        yield f"tool {tool.name}", [*_fields(tool.parameters, "takes"), *_fields(result, "gives")]


def _fields(schema, verb):
    return [(said, path[1:], kinds) for said, path, kinds in _walk(schema, schema, verb, "") if path]


def _walk(schema, root, verb, path, inside=()):
    """A JSON Schema's fields by their paths, so that the names of its classes are free to change."""
    if reference := schema.get("$ref"):
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        yield from () if reference in inside else _walk(target, root, verb, path, (*inside, reference))
        return
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        for choice in choices:
            yield from _walk(choice, root, verb, path, inside)
        return
    values = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
    yield verb, path, list(map(json.dumps, values)) or ([schema["type"]] if "type" in schema else [])
    optional, fields = "gives" if verb == "gives" else "takes", schema.get("properties", {})
    # One of several shapes is told by a field with a fixed value.
    if inside and (tag := next((field["const"] for field in fields.values() if "const" in field), None)):
        path = f"{path}<{tag}>"
        yield optional, path, ()
    for name, field in fields.items():
        is_needed = verb != "gives" and name in schema.get("required", ())
        yield from _walk(field, root, "needs" if is_needed else optional, f"{path}.{name}", inside)
    for key, mark in (("items", "[]"), ("additionalProperties", "{}")):
        if isinstance(schema.get(key), dict) and schema[key]:
            yield from _walk(schema[key], root, optional, path + mark, inside)


if __name__ == "__main__":
    current = describe()
    if broken := breaks(RECORD.read_text(), current):
        sys.exit("\n".join(["Nothing was recorded, because programs would stop working:", *broken]))
    RECORD.write_text(current)
