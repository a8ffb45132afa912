"""The first of two layers that keep SQL read-only: only one query, with no side effect, gets to an engine."""

import logging
import re
from dataclasses import dataclass
from itertools import pairwise

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from datamind.errors import Refused
from datamind.knowledge.sql.model import Dialect

# It warns of each statement that it does not know, all of which are refused here.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_STARTS = {"SELECT", "WITH", "FROM", "VALUES", "("}
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Command, exp.Set, exp.Pragma)
# Functions that reach files, other servers or other sessions, change something, or run SQL from a string.
_EVERYWHERE = r"read_\w+|readfile|writefile|load_file|load_extension|nextval|setval"
_FUNCTIONS: dict[Dialect, str] = {
    "duckdb": r"\w+_scan|\w+_attach|parquet_\w+|sniff_csv|glob|getenv|query|query_table|json_execute\w+|\w*checkpoint"
    r"|(en|dis)able_\w+|write_log|truncate_duckdb_logs|duckdb_\w+|which_secret|sleep_ms|python_map_function"
    r"|arrow_scan_dumb|st_read\w*",
    "sqlite": r"edit|fsdir|zipfile|fts3_tokenizer",
    "postgres": r"pg_(?!typeof$|size_pretty$|\w+_size$|get_\w+def$)\w+|set_config|dblink\w*|\w+_to_xml\w*|loread"
    r"|lowrite|lo_(import|export|creat|create|unlink|open|get|put|from_bytea|truncate\d*)|ts_stat|ts_rewrite"
    r"|crosstab\d?|connectby|xpath_table|http(_(get|post|put|patch|delete|head))?|(brin|gin)_\w+|binary_upgrade_\w+",
    "mysql": r"sleep|benchmark|get_lock|release_(all_)?locks?|sys_(exec|eval|get|set)|\w+_(pos|gtid)_wait|des_..crypt",
}
_SECRETS = re.compile(
    r"(pg_catalog)?\.pg_(authid|shadow|user_mappings?|subscription|file_settings|\w+_file_(rules|mappings))"
    r"|mysql\.(user|global_priv|servers)"
)


@dataclass(frozen=True)
class Query:
    # Without comments, on whose ends a server and the parser could disagree.
    sql: str
    tables: list[str]


def read_only(sql: str, dialect: Dialect) -> Query:
    """Raises Refused for anything but one query that only reads."""
    if "\0" in sql:
        raise Refused("The SQL holds a NUL character. Remove it.")
    try:
        reader = sqlglot.Dialect.get_or_raise(dialect)
        tokens = _one_statement(reader.tokenize(sql))
        _check_tokens(sql, tokens, dialect)
        tree = reader.parser().parse(tokens, sql)[0]
    except (SqlglotError, RecursionError) as error:
        near = error.errors[0]["highlight"] if isinstance(error, ParseError) and error.errors else ""
        where = f" near {near[:40]!r}" if near else ""
        raise Refused(f"The SQL cannot be read{where}, so it did not run. Check its syntax and its quotes.") from error
    if not isinstance(tree, exp.Query | exp.Values) or tree.find(*_WRITES):
        raise Refused("Only a query that reads can run, and this changes data. Write one SELECT.")
    _check_tree(tree, dialect)
    return Query(_without_comments(sql, tokens), tables_in(tree))


def tables_in(tree: exp.Expr) -> list[str]:
    named = (table for table in tree.find_all(exp.Table, bfs=False) if table.name and not _is_defined_above(table))
    return list(dict.fromkeys(f"{table.db}.{table.name}".removeprefix(".") for table in named))


def _is_defined_above(table: exp.Table) -> bool:
    """Whether it names a common table expression, which may itself read a real table of the same name."""
    inside: list[exp.Expr] = []
    node = table.parent
    while node and not table.db:
        inside.append(node)
        for cte in node.ctes if isinstance(node, exp.Query) else []:
            is_visible = (cte.parent and cte.parent.args.get("recursive")) or all(cte is not each for each in inside)
            if is_visible and cte.alias.lower() == table.name.lower():
                return True
        node = node.parent
    return False


def _one_statement(tokens: list[Token]) -> list[Token]:
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        tokens.pop()
    if not tokens:
        raise Refused("There is no query in the SQL. Write one SELECT.")
    if any(token.token_type == TokenType.SEMICOLON for token in tokens):
        raise Refused("Only one statement can run at a time. Send one SELECT.")
    if (first := tokens[0].text.upper()) not in _STARTS:
        raise Refused(f"Only a query that reads can run, and this starts with {first[:40]}. Write one SELECT.")
    return tokens


def _check_tokens(sql: str, tokens: list[Token], dialect: Dialect) -> None:
    for token in tokens:
        if token.token_type == TokenType.INTO:
            raise Refused("INTO writes a table or a file. To keep a result, use db_save_query.")
        if token.token_type == TokenType.HINT or any(re.match("M?!", comment) for comment in token.comments):
            raise Refused("A comment that the server would run is not allowed. Remove it.")
        if dialect == "mysql" and token.token_type == TokenType.COLON_EQ:
            raise Refused("A query cannot set a variable. Use a window function or WITH.")
        if sql[token.start : token.start + 3].lower() == 'u&"':
            raise Refused('A name cannot be written as U&"…". Write its letters.')
    for token, following in pairwise(tokens):
        if following.token_type == TokenType.L_PAREN:
            _check_function(token.text, _EVERYWHERE + "|" + _FUNCTIONS[dialect])


def _check_tree(tree: exp.Expr, dialect: Dialect) -> None:
    if tree.find(exp.Lock, exp.NextValueFor):
        raise Refused("A query cannot lock rows or advance a sequence. Write a plain SELECT.")
    for table in tree.find_all(exp.Table):
        if dialect == "duckdb" and re.search(r"[./\\]", table.name):
            raise Refused(f"SQL cannot read the file {table.name[:80]}. Import it with db_import_csv.")
        if _SECRETS.fullmatch(f"{table.db}.{table.name}".lower()):
            raise Refused(f"{table.name} holds the server's passwords or files, which no query may read.")
    if dialect == "postgres":
        # There, `x.f` is another way to write `f(x)`.
        for field in tree.find_all(exp.Dot, exp.Column):
            if isinstance(field, exp.Dot) or field.args.get("table"):
                _check_function(field.name, r"(?!pg_\w*(id|name)$)(nextval|" + _FUNCTIONS[dialect] + ")")


def _check_function(name: str, denied: str) -> None:
    if re.fullmatch(denied, name.lower()):
        raise Refused(f"{name}() reaches files or has side effects, so no query may call it.")


def _without_comments(sql: str, tokens: list[Token]) -> str:
    parts = [sql[tokens[0].start : tokens[0].end + 1]]
    for before, token in pairwise(tokens):
        gap = sql[before.end + 1 : token.start]
        parts += [" " if gap.strip() else gap, sql[max(token.start, before.end + 1) : token.end + 1]]
    return "".join(parts)
