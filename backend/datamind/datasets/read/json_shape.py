"""Finds the records in a JSON document, whichever way they are laid out."""

from collections.abc import Iterator
from typing import Any

from datamind.datasets.read import limits
from datamind.datasets.read.remarks import Remarks, quoted
from datamind.errors import UnreadableData

# An object with more keys than this is data itself, not a wrapper around data.
WRAPPER_KEYS = 30
NAME_KEYS = ("columns", "fields", "headers", "header", "column_names")
ABOUT_KEYS = {"meta", "metadata", "schema", "links", *NAME_KEYS}
ROW_KEYS = ("data", "rows", "values", "records")


def find_records(document: Any, key: str | None, remarks: Remarks) -> list[Any]:
    if key is not None:
        chosen = _follow(document, key)
        return _records(chosen) or (chosen if isinstance(chosen, list) else [chosen])
    found = dict(_candidates(document, ()))
    if not found:
        return document if isinstance(document, list) else [document]
    tables = {path: rows for path, rows in found.items() if not _bare(rows) and not ABOUT_KEYS.intersection(path)}
    path = max(tables or found, key=lambda path: (not _bare(found[path]), len(found[path])))
    if not path:
        return found[path]
    if _bare(found[path]) and len(document) > 1:
        return document if isinstance(document, list) else [document]
    name = ".".join(path)
    rivals = [".".join(other) or "." for other, rows in tables.items() if other != path and len(rows) > 1]
    if rivals:
        remarks.warn(f"Read the records under {name!r}, which has the most. Use --json-key for {quoted(rivals)}.")
    else:
        beside = [other for other in document if other != path[0]] if isinstance(document, dict) else []
        left = f", and left out {quoted(beside)}" if beside else ""
        remarks.note(f"Read the records under {name!r}{left} (--json-key).")
    descriptions = (rows for other, rows in found.items() if other and other[-1] in NAME_KEYS)
    return next(
        filter(None, (_named_rows({"columns": names, "data": found[path]}) for names in descriptions)), found[path]
    )


def _follow(node: Any, key: str) -> Any:
    rest = key.strip(".")
    while rest:
        children = _children(node)
        step = max((name for name in children if f"{rest}.".startswith(f"{name}.")), key=len, default=None)
        if step is None:
            known = f"At that level it has {quoted(children, 20)}" if children else "Nothing lies below that level"
            raise UnreadableData(f"The JSON has no key {rest!r}. {known}; correct --json-key.")
        node, rest = children[step], rest[len(step) + 1 :]
    return node


def _children(node: Any) -> dict[str, Any]:
    if isinstance(node, list):
        return {str(at): item for at, item in enumerate(node)}
    return node if isinstance(node, dict) else {}


def _candidates(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    if len(path) > limits.MAX_JSON_DEPTH:
        raise limits.too_deep()
    # Some services answer with a list of two: facts about the page, then the records.
    paged = isinstance(node, list) and len(node) <= 3 and {type(item) for item in node} == {dict, list}
    if not paged and (records := _records(node)):
        yield path, records
        if isinstance(node, list) or _named_rows(node) or not all(isinstance(item, dict) for item in node.values()):
            return
    if paged or (isinstance(node, dict) and len(node) <= WRAPPER_KEYS):
        for name, child in _children(node).items():
            yield from _candidates(child, (*path, name))
    elif isinstance(node, dict):
        yield from (((*path, name), child) for name, child in node.items() if child and isinstance(child, list))


def _records(node: Any) -> list[Any]:
    """The rows that this value stands for, if it is a table in any usual layout."""
    if not isinstance(node, dict):
        return node if isinstance(node, list) else []
    if rows := _named_rows(node):
        return rows
    values = list(node.values())
    if len(values) < 2:
        return []
    if all(isinstance(value, list) and _bare(value) and len(value) == len(values[0]) for value in values):
        return [dict(zip(node, row, strict=True)) for row in zip(*values, strict=True)]
    if len(values) > WRAPPER_KEYS and _bare(values) and len({_json_type(value) for value in values}) == 1:
        return [{"key": name, "value": value} for name, value in node.items()]
    if not all(isinstance(value, dict) for value in values):
        return _grouped_records(node)
    keys = list(dict.fromkeys(key for value in values for key in value))
    shared = sum(len(value) for value in values) >= 1.5 * len(keys) > 0
    if not shared:
        return []
    if _keyed_by_column(values, keys):
        index = keys != [str(at) for at in range(len(keys))]
        label = _free_name("key", list(node))
        return [
            ({label: key} if index else {}) | {name: cells.get(key) for name, cells in node.items()} for key in keys
        ]
    label = _free_name("key", keys)
    return [{label: name} | record for name, record in node.items()]


def _grouped_records(node: dict[str, Any]) -> list[Any]:
    """Three or more lists of like records, such as one for each country, as one table."""
    groups = list(node.values())
    if len(groups) < 3 or not all(isinstance(group, list) and group for group in groups):
        return []
    if not all(isinstance(row, dict) and row.keys() == groups[0][0].keys() for group in groups for row in group):
        return []
    label = _free_name("key", list(groups[0][0]))
    return [{label: name} | row for name, group in node.items() for row in group]


def _named_rows(node: dict[str, Any]) -> list[Any]:
    """Names in one list and rows in another, as in {"columns": [...], "data": [[...]]}."""
    for rows in (node[key] for key in ROW_KEYS if isinstance(node.get(key), list)):
        for columns in (node[key] for key in NAME_KEYS if isinstance(node.get(key), list)):
            names = [
                str(column.get("name", column.get("id")) if isinstance(column, dict) else column) for column in columns
            ]
            if len(set(names)) == len(names) and all(isinstance(row, list) and len(row) == len(names) for row in rows):
                index = node.get("index")
                if isinstance(index, list) and len(index) == len(rows) and index != list(range(len(rows))):
                    names = [_free_name("index", names), *names]
                    rows = [[label, *row] for label, row in zip(index, rows, strict=True)]
                return [dict(zip(names, row, strict=True)) for row in rows]
    return []


def _keyed_by_column(values: list[dict[str, Any]], keys: list[str]) -> bool:
    """Whether the outer keys name columns, as pandas writes by default, rather than rows."""
    if all(key.isdigit() for key in keys):
        return True
    kinds = [{_json_type(cell) for cell in value.values() if cell is not None} for value in values]
    return all(len(kind) <= 1 for kind in kinds) and len(set().union(*kinds)) > 1


def _json_type(value: Any) -> type:
    return float if type(value) is int else type(value)


def _bare(items: list[Any]) -> bool:
    return not any(isinstance(item, (dict, list)) for item in items)


def _free_name(name: str, taken: list[str]) -> str:
    return _free_name(f"_{name}", taken) if name in taken else name
