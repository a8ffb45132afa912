"""Columns that a draft takes from the wrong place, in a query whose joins cannot simply be made anew."""

from collections.abc import Sequence

from sqlglot import exp

from datamind.knowledge.sql.asking.cells import table_node
from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.joins import Key, connect
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.sources import is_plain, origin_of, outer_of, point, sources_of
from datamind.knowledge.sql.model import Table
from datamind.knowledge.sql.names import nearest


def settle_strays(tree: exp.Expr, strays: Sequence[exp.Column], links: Links) -> None:
    """Give each its key, its table or its join where only one is possible, and doubt the rest."""
    for join in tree.find_all(exp.Join):
        _mend_key(join, strays, links)
    remaining = [each for each in strays if each.root() is tree]
    # Joins first, since a wrong alias may stand for a table that another column brings in.
    for column in remaining:
        _join_its_table(column, links)
    for column in remaining:
        if not (origin_of(column) or _requalify(column)):
            raise _doubt(column, links)


def _mend_key(join: exp.Join, strays: Sequence[exp.Column], links: Links) -> None:
    """`ON orders.country = customers.country`, or `USING (country)`, where only one table has it."""
    select, table = join.parent_select, join.this.meta.get("table")
    if not (select and table and is_plain(select)):
        return
    sources = list(sources_of(select).items())
    joined = dict(sources[: (join.index or 0) + 2])
    earlier = list(joined.values())[:-1]
    keys = [key for key in links.keys for each in earlier if {key.many, key.one} == {table.name, each.name}]
    if len(keys) != 1 or table in earlier:
        return
    using = [each.name for each in join.args.get("using") or []]
    if not all(table.column(name) and any(each.column(name) for each in earlier) for name in using):
        join.set("using", None)
        join.set("on", _on(keys[0], joined))
        _qualify(select)
    for test in list(join.find_all(exp.EQ)):
        sides = [each for each in (test.left, test.right) if isinstance(each, exp.Column)]
        if len(sides) == 2 and any(side is stray for side in sides for stray in strays):
            test.replace(_on(keys[0], joined))


def _join_its_table(column: exp.Column, links: Links) -> None:
    """Only by keys that repeat no row."""
    select = column.parent_select
    homes = [table for table in links.tables if table.column(column.name)]
    if not select or len(homes) != 1 or column.find_ancestor(exp.Join, exp.Select) is not select:
        return
    sources = sources_of(select)
    if homes[0] in sources.values() or (_homes_in_reach(column) and column not in select.expressions):
        return
    present = [table.name for table in sources.values()]
    paths = (connect([name, homes[0].name], links.keys) for name in present)
    steps = min(filter(None, paths), key=len, default=[])
    is_certain = len(set(present)) == len(present) and all(
        (key.one == name or key.is_one_to_one) and sum({k.many, k.one} == {key.many, key.one} for k in links.keys) == 1
        for name, key in steps
    )
    if not (steps and is_certain):
        return
    _qualify(select)
    side = "LEFT" if any(join.side for join in select.args.get("joins") or []) else None
    for name, key in steps:
        table = next(each for each in links.tables if each.name == name)
        node = table_node(table)
        node.meta["table"] = sources[node.name] = table
        select.append("joins", exp.Join(this=node, on=_on(key, sources), side=side))
    point(column, homes[0], homes[0].column(column.name) or homes[0].columns[0], node.name)


def _requalify(column: exp.Column) -> bool:
    """`c.country` where the table is called `customers`, or `o.total` for the result's own `total`."""
    homes, select = _homes_in_reach(column), column.parent_select
    if len(homes) > 1:
        homes = [home for home in homes if table_node(home[1]).name.lower().startswith(column.table.lower())]
    if len(homes) == 1 and (found := homes[0][1].column(column.name)):
        point(column, homes[0][1], found, homes[0][0])
        return True
    titles = [each.alias.lower() for each in select.expressions] if select else []
    if column.name.lower() in titles and column.find_ancestor(exp.Order, exp.Group, exp.Having):
        column.set("table", None)
        return True
    return False


def _homes_in_reach(column: exp.Column) -> list[tuple[str, Table]]:
    homes, select = [], column.parent_select
    while select:
        homes += [(qualifier, table) for qualifier, table in sources_of(select).items() if table.column(column.name)]
        # What a subquery selects and lacks would silently be taken from the query around it.
        select = None if column in select.expressions else outer_of(select)
    return homes


def _qualify(select: exp.Select) -> None:
    """Another table could make a bare name ambiguous."""
    qualifiers = {table.name: qualifier for qualifier, table in sources_of(select).items()}
    for column in select.find_all(exp.Column):
        if column.parent_select is select and not column.table and (origin := origin_of(column)):
            point(column, *origin, qualifiers.get(origin[0].name))


def _on(key: Key, sources: dict[str, Table]) -> exp.EQ:
    many, one = (
        point(exp.Column(), table, column, qualifier)
        for side in ((key.many, key.many_column), (key.one, key.one_column))
        for qualifier, table in list(sources.items())
        for column in table.columns
        if (table.name, column.name) == side
    )
    return exp.EQ(this=many, expression=one)


def _doubt(column: exp.Column, links: Links) -> Doubt:
    if homes := [table.name for table in links.tables if table.column(column.name)]:
        keys = ", ".join(f"{key.many}.{key.many_column} = {key.one}.{key.one_column}" for key in links.keys)
        return Doubt(
            f"The query takes {column.name} from the wrong table. It is a column of {' and '.join(homes)}.",
            f"Write {homes[0]}.{column.name}" + (f", and join on {keys}." if keys else "."),
        )
    names = (each.name for table in links.tables for each in table.columns)
    return Doubt(f"There is no column {column.name}. The nearest are: {nearest(column.name, names, 3)}.")
