"""Nobody who asks "which guest?" wants only a number for an answer."""

from sqlglot import exp

from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.sources import origin_of
from datamind.knowledge.sql.asking.words import stems_of
from datamind.knowledge.sql.model import Column, Table

_INNER = "named"


def name_the_keys(tree: exp.Query, links: Links) -> None:
    """Put its row's name before each key in the result, unless the result has that name already."""
    if not isinstance(tree, exp.Select) or tree.is_star or any(each.is_int for each in _ordinals(tree)):
        return
    shown = {origin[1].name for each in tree.selects if (origin := origin_of(each.unalias()))}
    for selected in list(tree.selects):
        key = selected.unalias()
        if not (isinstance(key, exp.Column) and (origin := origin_of(key))):
            continue
        home, column = _home_of(*origin, links)
        name = next(
            (each for each in home.columns if each.is_text and {"name", "titl"} & set(stems_of(each.name))), None
        )
        if name and name.name not in shown and column.unique and "id" in stems_of(column.name):
            outer = exp.column(key.name, key.table or _only_source(tree, origin[0]))
            lookup = (
                exp.select(exp.column(name.name, _INNER))
                .from_(exp.to_table(home.name, quoted=True).as_(_INNER))
                .where(exp.column(column.name, _INNER).eq(outer))
            )
            tree.set("expressions", [lookup.subquery().as_(name.name), *tree.selects])
            shown.add(name.name)


def _ordinals(tree: exp.Select) -> list[exp.Expr]:
    """What it groups and sorts by. A position there would point at another column afterwards."""
    clauses = [tree.args.get("group"), tree.args.get("order")]
    return [
        each.this if isinstance(each, exp.Ordered) else each
        for clause in clauses
        if clause
        for each in clause.expressions
    ]


def _home_of(table: Table, column: Column, links: Links) -> tuple[Table, Column]:
    for key in links.keys:
        if (key.many, key.many_column) == (table.name, column.name):
            home = next(each for each in links.tables if each.name == key.one)
            return home, home.column(key.one_column) or column
    return table, column


def _only_source(tree: exp.Select, table: Table) -> str:
    return next((each.alias_or_name for each in tree.find_all(exp.Table) if each.name == table.name), table.name)
