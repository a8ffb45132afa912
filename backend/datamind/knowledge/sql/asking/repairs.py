"""From a model's reply to a query, with every slip put right that needs no second opinion."""

import re
from itertools import chain

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from datamind.knowledge.sql.asking.conditions import mend_conditions
from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.figures import mend_figures
from datamind.knowledge.sql.asking.formulas import mend_formulas
from datamind.knowledge.sql.asking.joins import is_repeated
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.sources import keys_used, origin_of, point, repair_sources
from datamind.knowledge.sql.asking.strays import settle_strays
from datamind.knowledge.sql.asking.words import stems_of
from datamind.knowledge.sql.model import Dialect

_TITLES = {exp.Sum: "total", exp.Avg: "average", exp.Median: "median", exp.Max: "highest", exp.Min: "lowest"}
_DATE_PARTS = {exp.Year: ("YEAR", "%Y"), exp.Month: ("MONTH", "%m"), exp.Day: ("DAY", "%d")}


def sql_in(reply: str) -> str:
    fenced = re.search(r"```(?:sql)?(.*?)(?:```|$)", reply, re.DOTALL | re.IGNORECASE)
    return (fenced[1] if fenced else reply).strip().split("\n\n")[0].replace("`", '"')


def repaired(draft: str, links: Links, formula: str | None) -> exp.Query:
    """`formula` is the user's word for the arithmetic in the question, such as margin."""
    try:
        tree = sqlglot.parse_one(draft, dialect="duckdb")
    except (SqlglotError, RecursionError):
        tree = None
    if not isinstance(tree, exp.Query) or not tree.find(exp.Table):
        raise Doubt("The reply is not one SELECT query on the tables.")
    _move_labels(tree, links)
    settle_strays(tree, repair_sources(tree, links), links)
    _spell_labels(tree, links)
    _compare_years(tree)
    for doubt in chain(mend_conditions(tree, links), mend_figures(tree, links), mend_formulas(tree, links)):
        raise doubt
    if isinstance(tree, exp.Select):
        _count_each_once(tree, links)
        _pick_the_extreme_row(tree, links)
        _complete_groups(tree)
        _title_results(tree, links, formula)
    return tree


def written(tree: exp.Query, dialect: Dialect) -> str:
    """A model always writes DuckDB's SQL, so that its instructions never change."""
    if dialect == "duckdb":
        return tree.sql(dialect)
    tree = tree.copy()
    for node in list(tree.find_all(*_DATE_PARTS)):
        part, code = _DATE_PARTS[type(node)]
        if dialect == "sqlite":
            node.replace(exp.cast(exp.Anonymous(this="STRFTIME", expressions=[exp.convert(code), node.this]), "int"))
        else:
            node.replace(exp.Extract(this=exp.var(part), expression=node.this))
    return tree.sql(dialect, identify=True)


def compared_labels(tree: exp.Expr) -> list[tuple[exp.Column, exp.Literal]]:
    """Each text that a column is said to equal, or not to."""
    found = []
    for literal in tree.find_all(exp.Literal):
        test = literal.parent
        if literal.is_string and isinstance(test, exp.EQ | exp.NEQ | exp.In) and isinstance(test.this, exp.Column):
            found.append((test.this, literal))
    return found


def _move_labels(tree: exp.Expr, links: Links) -> None:
    """`country = 'Paris'`, where Paris is found in `city` only."""
    for column, literal in compared_labels(tree):
        cells = [cell for cell in links.cells if stems_of(cell.value) == stems_of(literal.name)]
        if len({(cell.table, cell.column.name) for cell in cells}) == 1 and not isinstance(literal.parent, exp.In):
            homes = [table.name for table in links.tables if table.column(column.name)]
            if column.name.casefold() != cells[0].column.name.casefold() or len(homes) > 1:
                source = next((each for each in tree.find_all(exp.Table) if each.name == cells[0].table), None)
                qualifier = source.alias_or_name if source else cells[0].table
                column.replace(exp.column(cells[0].column.name, table=qualifier))


def _spell_labels(tree: exp.Expr, links: Links) -> None:
    for node, literal in compared_labels(tree):
        if origin := origin_of(node):
            cells = [cell for cell in links.cells if cell.column == origin[1]]
            spellings = [(cell.value, cell.value) for cell in cells] + [(each, each) for each in origin[1].labels]
            spellings += [(" ".join(links.words[at].text for at in cell.places), cell.value) for cell in cells]
            alike = [value for said, value in spellings if stems_of(said) == stems_of(literal.name)]
            if alike and literal.name not in alike:
                literal.set("this", alike[0])


def _compare_years(tree: exp.Expr) -> None:
    """A date is not 2024; its year is."""
    for test in tree.find_all(exp.EQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like):
        origin, value = origin_of(test.this), test.expression
        is_date = origin and origin[1].is_date
        if is_date and isinstance(value, exp.Literal) and (year := re.fullmatch(r"(\d{4})(-?%)?", value.name)):
            kind = exp.EQ if isinstance(test, exp.Like) else type(test)
            test.replace(kind(this=exp.Year(this=test.this), expression=exp.Literal.number(year[1])))


def _count_each_once(select: exp.Select, links: Links) -> None:
    """Joined to their orders, customers would be counted once for each order."""
    keys = keys_used(select, links)
    key = next((key for key in keys if key.one == links.counted), None)
    if key is None or not is_repeated(key.one, keys):
        return
    source = next(each for each in select.find_all(exp.Table) if each.meta.get("table") and _is(each, key.one))
    table = source.meta["table"]
    for count in select.find_all(exp.Count):
        if not isinstance(count.this, exp.Distinct):
            column = point(exp.Column(), table, table.column(key.one_column), source.alias_or_name)
            count.set("this", exp.Distinct(expressions=[column]))


def _is(node: exp.Table, name: str) -> bool:
    return bool(node.meta["table"].name == name)


def _pick_the_extreme_row(select: exp.Select, links: Links) -> None:
    """`SELECT name, MAX(age)` means the oldest one's name, which only SQLite gives."""
    figures = list(select.find_all(exp.AggFunc))
    has_labels = any(origin_of(each.unalias()) for each in select.expressions)
    if not has_labels or len(figures) != 1 or select.find(exp.Group, exp.Window, exp.Subquery, exp.Order):
        return
    # "The highest salary by role" wants groups.
    if isinstance(extreme := figures[0], exp.Max | exp.Min) and not re.search(r"\b(by|per|each)\b", links.question):
        rank = exp.Ordered(this=extreme.this.copy(), desc=isinstance(extreme, exp.Max), nulls_first=False)
        extreme.replace(extreme.this)
        select.order_by(rank, copy=False).limit(1, copy=False)


def _complete_groups(select: exp.Select) -> None:
    """Group by what is shown, and show what is grouped or ranked by, so that the rows explain themselves."""
    if select.is_star or select.find(exp.Window, exp.Subquery) or select.args.get("distinct"):
        return
    group, order = select.args.get("group"), select.args.get("order")
    ranks = [each.this for each in order.expressions] if order else []
    grouped = list(group.expressions) if group else []
    if any(isinstance(each, exp.Literal) for each in [*grouped, *ranks]):
        return
    shown = [each.unalias() for each in select.expressions]
    labels = [each for each in shown if origin_of(each)]
    sums_up = any(each.find(exp.AggFunc) for each in [*shown, *ranks])
    if grouped or (sums_up and not group):
        select.group_by(*(each.copy() for each in labels if each not in grouped), copy=False)
    unseen = [each.copy() for each in grouped if origin_of(each) and not labels]
    unseen_ranks = [each.copy() for each in ranks if (origin_of(each) or each.find(exp.AggFunc)) and each not in shown]
    select.set("expressions", [*unseen, *select.expressions, *(each for each in unseen_ranks if each not in unseen)])


def _title_results(select: exp.Select, links: Links, formula: str | None) -> None:
    """A figure is named after what was computed, where a model might call a sum of prices `profit`."""
    referred = {each.name.lower() for each in select.find_all(exp.Column) if not origin_of(each)}
    for shown in select.expressions:
        figure = shown.unalias()
        inner = [each.name for each in figure.find_all(exp.Column, bfs=False)]
        if isinstance(figure, exp.Count) and not figure.find(exp.Case):
            things = inner[0] if isinstance(figure.this, exp.Distinct) and inner else "rows"
            title = f"number_of_{(links.counted or things).rpartition('.')[2]}"
        elif type(figure) in _TITLES and (origin_of(figure.this) or not shown.alias):
            title = f"{_TITLES[type(figure)]}_{inner[0] if origin_of(figure.this) else formula or 'value'}"
        elif formula and isinstance(figure.unnest(), exp.Binary) and not shown.alias:
            title = formula
        elif type(figure) in _DATE_PARTS and not shown.alias:
            title = figure.key
        else:
            continue
        if shown.alias.lower() not in referred and title not in select.named_selects:
            shown.replace(exp.alias_(figure.copy(), title.replace(" ", "_")))
