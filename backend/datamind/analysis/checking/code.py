"""Read a model-written script without running it."""

import ast

from datamind.datasets.profile import Profile


def columns_used(code: str, profile: Profile) -> list[str]:
    """The table's columns that the script names, as strings or as attributes."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return []
    named = {node.value for node in nodes if isinstance(node, ast.Constant)}
    named |= {
        node.attr for node in nodes if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "df"
    }
    return [column.name for column in profile.columns if column.name in named]
