from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamind.errors import Refused
from datamind.knowledge.sql.guard import read_only

DIALECTS = ["duckdb", "sqlite", "postgres", "mysql"]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'DROP TABLE t; --', 'sleep(1)', '/*! x */' FROM t",
        "(SELECT a FROM t) UNION (SELECT a FROM t)",
        "SELECT sleep, t.lo_revenue, t.read_count, t.query, REPLACE(a, 'x', 'y') FROM t ORDER  BY 1",
        "WITH RECURSIVE n AS (SELECT 1 AS i FROM t UNION ALL SELECT i + 1 FROM n) SELECT .5, 1e3 FROM n",
        "WITH t AS (SELECT * FROM t) SELECT SUM(a) OVER (PARTITION BY b) FROM t",
    ],
)
def test_a_query_passes_as_it_is(sql, dialect):
    query = read_only(f"-- why\n{sql} /* no more */ ;;", dialect)
    assert (query.sql, query.tables) == (sql, ["t"])


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        *((dialect, sql) for dialect in DIALECTS for sql in ["", "-- x", "SELECT 'a", "SELECT 1\0", "(" * 5000]),
        ("duckdb", "SET enable_external_access = true"),
        ("duckdb", "INSTALL httpfs"),
        ("duckdb", "SELECT * FROM query('SELECT 1')"),
        ("duckdb", "SELECT * FROM main.\"READ_PARQUET\" /**/ ('x')"),
        ("sqlite", "WITH x AS (SELECT 1) DELETE FROM t"),
        ("postgres", "SELECT * FROM t FOR UPDATE"),
        ("postgres", "EXPLAIN ANALYZE DELETE FROM t"),
        ("postgres", "SELECT pg_catalog.set_config('role', 'boss', true)"),
        ("postgres", "SELECT query_to_xml('SELECT 1', true, true, '')"),
        ("postgres", "SELECT ('x'::text).pg_read_file"),
        ("postgres", "SELECT f.pg_read_file FROM unnest(ARRAY['x']) f"),
        ("postgres", "SELECT U&\"pg\\005fread_file\"('x')"),
        ("postgres", "SELECT nextval('s')"),
        ("postgres", "SELECT * FROM pg_catalog.pg_authid"),
        ("mysql", "SELECT 1 /*!50000 INTO OUTFILE 'x' */"),
        ("mysql", "SELECT 1 /*M! , LOAD_FILE('x') */"),
        ("mysql", "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1"),
        ("mysql", "SELECT 1 --1, LOAD_FILE('x')"),
        ("mysql", "SELECT 'a\\'', `load_file`('x') -- '"),
        ("mysql", "SELECT * FROM t LOCK IN SHARE MODE"),
        ("mysql", "SELECT @a := 1"),
        ("mysql", "SELECT SLEEP(100)"),
    ],
    ids=lambda value: value[:40],
)
def test_anything_else_is_refused(dialect, sql):
    with pytest.raises(Refused):
        read_only(sql, dialect)


PIECES = "SELECT FROM WITH AS t a 1 . , ( ) ; ' \" ` -- /* */ # \\ $$ INTO DELETE UNION JOIN ON * :: [ ] { } \n"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=8), st.sampled_from(DIALECTS))
def test_any_text_is_refused_or_gives_a_query_that_passes_again(pieces, dialect):
    query = None
    with suppress(Refused):
        query = read_only(" ".join(["SELECT", *pieces]), dialect)
    assert query is None or read_only(query.sql, dialect) == query
