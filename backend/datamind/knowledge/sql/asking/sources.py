"""Repair what a draft reads: its tables' and columns' names, the table of each column, and its joins."""

from sqlglot import exp

from datamind.knowledge.sql.asking.cells import table_node
from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.joins import Key, connect
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.words import stems_of
from datamind.knowledge.sql.model import Column, Table


def repair_sources(tree: exp.Expr, links: Links) -> list[exp.Column]:
    """Afterwards, `origin_of` knows each column that comes straight from a table. Returns those that none has."""
    _drop_unshown_joins(tree, links)
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    for node in tree.find_all(exp.Table):
        if node.name and node.name.lower() not in own:
            _name_table(node, links)
    selects = list(tree.find_all(exp.Select))
    strays = []
    for select in selects:
        is_alone = is_plain(select) and len(selects) == 1 and _has_simple_joins(select, sources_of(select))
        columns = [each for each in select.find_all(exp.Column) if each.parent_select is select and not each.is_star]
        unknown = [each for each in columns if not _place(each, select, links, may_join=is_alone)]
        if is_alone:
            _repair_joins(select, links)
        if is_plain(select):
            # A subquery's condition may use a column of the query around it, which is not known if that reads a WITH.
            strays += [each for each in unknown if each in select.expressions or _sees_only_tables(select)]
    return strays


def is_plain(select: exp.Select) -> bool:
    """Whether it reads tables, and nothing else."""
    return 0 < len(sources_of(select)) == len(_source_nodes(select))


def outer_of(select: exp.Select) -> exp.Select | None:
    """The query whose columns it may use. A WITH has none."""
    return (
        None
        if isinstance(select.find_ancestor(exp.CTE, exp.From, exp.Select), exp.CTE | exp.From)
        else select.parent_select
    )


def _sees_only_tables(select: exp.Select) -> bool:
    outer = outer_of(select)
    return is_plain(select) and (outer is None or _sees_only_tables(outer))


def origin_of(column: exp.Expr) -> tuple[Table, Column] | None:
    return column.meta.get("origin")


def keys_used(select: exp.Select, links: Links) -> list[Key]:
    return [key for join in select.args.get("joins") or [] if (key := _key_of(join, links))]


def point(node: exp.Column, table: Table, column: Column, qualifier: str | None) -> exp.Column:
    node.set("this", exp.to_identifier(column.name))
    node.set("table", exp.to_identifier(qualifier))
    node.set("db", None)
    node.meta["origin"] = (table, column)
    return node


def _drop_unshown_joins(tree: exp.Expr, links: Links) -> None:
    """The question needs no table but those that were shown. A column of another is then placed, or doubted."""
    shown = {stems_of(_short(table)) for table in links.tables} | {
        stems_of(cte.alias) for cte in tree.find_all(exp.CTE)
    }
    for join in list(tree.find_all(exp.Join)):
        if isinstance(join.this, exp.Table) and join.this.name and stems_of(join.this.name) not in shown:
            join.pop()


def _name_table(node: exp.Table, links: Links) -> None:
    table = next((each for each in links.tables if stems_of(_short(each)) == stems_of(node.name)), None)
    if table is None:
        raise Doubt(
            f"The query reads {node.name}, which is no table that the question names.",
            f"Use {', '.join(each.name for each in links.tables)}.",
        )
    for part in ("this", "db", "catalog"):
        node.set(part, table_node(table).args.get(part))
    node.meta["table"] = table


def _short(table: Table) -> str:
    return table.name.rpartition(".")[2]


def _source_nodes(select: exp.Select) -> list[exp.Expr]:
    return [part.this for part in (select.args.get("from_"), *(select.args.get("joins") or [])) if part]


def sources_of(select: exp.Select) -> dict[str, Table]:
    return {node.alias_or_name: node.meta["table"] for node in _source_nodes(select) if "table" in node.meta}


def _has_simple_joins(select: exp.Select, sources: dict[str, Table]) -> bool:
    joins = select.args.get("joins") or []
    tests = select.args["where"].find_all(exp.EQ) if select.args.get("where") else []
    is_inner = all(not join.side and join.kind in ("", "INNER") and not join.args.get("using") for join in joins)
    is_on_a_key = all(isinstance(join.args.get("on"), exp.EQ | None) for join in joins)
    # After a comma, the key is among the conditions.
    is_on_a_key &= not any(isinstance(test.left, exp.Column) and isinstance(test.right, exp.Column) for test in tests)
    return is_inner and is_on_a_key and len({table.name for table in sources.values()}) == len(sources)


def _place(node: exp.Column, select: exp.Select, links: Links, *, may_join: bool) -> bool:
    """Put a column under the table that has it. False if none has."""
    sources, written = sources_of(select), node.table.lower()
    is_alias = not written and node.name.lower() in (each.alias.lower() for each in select.expressions)
    if is_alias and (node.parent_select and not node.find_ancestor(exp.Alias, exp.Where, exp.Join, exp.AggFunc)):
        return True
    outer = outer_of(select)
    if written and not may_join and written not in map(str.lower, sources):
        return bool(outer and _place(node, outer, links, may_join=False))
    absent = {_short(each): each for each in links.tables if may_join and each not in sources.values()}
    ordered = sorted((sources | absent).items(), key=lambda pair: written not in (pair[0].lower(), _short(pair[1])))
    if node.find_ancestor(exp.Join):
        ordered = [pair for pair in ordered if pair[0].lower() == written or not written]
    for find in (_same_name, _like_name):
        for qualifier, table in ordered:
            if column := find(table, node.name):
                point(node, table, column, qualifier if written or len(sources) > 1 or qualifier in absent else None)
                return True
        if (outer and node not in select.expressions) or len(sources) < len(_source_nodes(select)):
            break
    # `country AS country` does not define it.
    title = node.find_ancestor(exp.Alias)
    return is_alias and not (title and title.alias.lower() == node.name.lower())


def _same_name(table: Table, name: str) -> Column | None:
    return table.column(name)


def _like_name(table: Table, name: str) -> Column | None:
    """`customer_name` for the `name` of `customers`, `price` for `unit_price`, `unit_price` for `Unit Price`."""
    wanted, thing = set(stems_of(name)), set(stems_of(table.name))
    alike = [each for each in table.columns if set(stems_of(each.name)) | thing == wanted | thing]
    alike = alike or [each for each in table.columns if wanted < set(stems_of(each.name)) and wanted != {"id"}]
    return alike[0] if len(alike) == 1 else None


def _key_of(join: exp.Join, links: Links) -> Key | None:
    sides = {(found[0].name, found[1].name) for each in join.find_all(exp.Column) if (found := origin_of(each))}
    return next((key for key in links.keys if {(key.many, key.many_column), (key.one, key.one_column)} <= sides), None)


def _repair_joins(select: exp.Select, links: Links) -> None:
    """Join exactly the tables that the query needs, by their keys."""
    qualifiers = {table.name: qualifier for qualifier, table in sources_of(select).items()}
    columns = [each for each in select.find_all(exp.Column) if origin_of(each) and not each.find_ancestor(exp.Join)]
    needed = [each.meta["origin"][0].name for each in columns]
    counts_rows = any(not isinstance(each.this, exp.Distinct) for each in select.find_all(exp.Count))
    keeps_all = select.is_star or (counts_rows and not links.counted)
    needed += [name for name in qualifiers if keeps_all or name in links.named_tables]
    needed += [links.counted] if counts_rows and links.counted else []
    wanted = sorted(dict.fromkeys(needed or qualifiers), key=lambda name: name not in qualifiers)

    joins = select.args.get("joins") or []
    if any(_is_asked_for(join, links) for join in joins):
        return
    # The draft's own keys come first, since two tables can have several between them.
    steps = connect(wanted, [*keys_used(select, links), *links.keys])
    if steps is None:
        if missing := [name for name in wanted if name not in qualifiers]:
            raise Doubt(f"No column is known that joins {missing[0]} to {wanted[0]}.")
        return

    tables = {table.name: table for table in links.tables}

    def source(name: str) -> exp.Table:
        node, qualifier = table_node(tables[name]), qualifiers.setdefault(name, _short(tables[name]))
        node.meta["table"] = tables[name]
        if qualifier != node.name:
            node.set("alias", exp.TableAlias(this=exp.to_identifier(qualifier)))
        return node

    def side(name: str, column: str) -> exp.Column:
        found = next(each for each in tables[name].columns if each.name == column)
        return point(exp.Column(), tables[name], found, qualifiers[name])

    select.set("from_", exp.From(this=source(wanted[0])))
    select.set("joins", None)
    for name, key in steps:
        node, on = source(name), exp.EQ(this=side(key.many, key.many_column), expression=side(key.one, key.one_column))
        select.append("joins", exp.Join(this=node, on=on))
    for column in columns:
        table, found = column.meta["origin"]
        point(column, table, found, qualifiers[table.name] if steps else None)


def _is_asked_for(join: exp.Join, links: Links) -> bool:
    """A join that is on no known key, but on a column that the question speaks of, such as `manager_id`."""
    origins = [origin_of(column) for column in join.find_all(exp.Column)]
    if _key_of(join, links) or not all(origins):
        return False
    return any(links.speaks_of(found[0].name, found[1].name) for found in origins if found)
