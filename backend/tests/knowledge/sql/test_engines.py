"""The SQL tools on all four engines. The servers are real, and are used as a superuser."""

import asyncio
import sys
import traceback
from pathlib import Path

import pytest
from tenacity import AsyncRetrying, stop_after_delay, wait_fixed

from datamind.errors import InvalidSetting, NotFound, QueryFailed, Refused
from datamind.knowledge.sql.engines.engine import Brake
from datamind.knowledge.sql.guard import Query
from tests import database_servers
from tests.database_servers import PASSWORD, Server, free_port
from tests.scripted import ScriptedModel
from tests.workspace import open_tools

EXTERNAL = ["sqlite", "postgres", "mariadb"]
everywhere = pytest.mark.parametrize("database", [None, *EXTERNAL], indirect=True)
externally = pytest.mark.parametrize("database", EXTERNAL, indirect=True)

CLIENTS = [(1, "Zoë", "France"), (2, "O'Neil", "Spain"), (3, "Wen", "France")]
SALES = [
    (1, 1, 10.5, "2024-01-05"),
    (2, 1, 20.25, "2023-03-01"),
    (3, 2, 7.5, "2024-06-30"),
    (4, 3, 1200.5, "2024-02-02"),
]
NUMBERS = "WITH d AS (SELECT 0 AS n" + "".join(f" UNION ALL SELECT {n}" for n in range(1, 10)) + ") "
ENDLESS = NUMBERS + f"SELECT SUM({'+'.join(f'{x}.n' for x in 'abcefghijklm')}) FROM d " + ", d ".join("abcefghijklm")


def fill(server):
    def values(rows):
        return ", ".join(map(str, rows)).replace('"O\'Neil"', "'O''Neil'")

    server.run(
        "CREATE TABLE clients (id INTEGER PRIMARY KEY, name VARCHAR(20), country VARCHAR(20))",
        "CREATE TABLE sales (sale_id INTEGER PRIMARY KEY, buyer INTEGER, amount DECIMAL(9, 2), day DATE,"
        " FOREIGN KEY (buyer) REFERENCES clients (id))",
        f"INSERT INTO clients VALUES {values(CLIENTS)}",
        f"INSERT INTO sales VALUES {values(SALES)}",
        "CREATE VIEW big_sales AS SELECT * FROM sales WHERE amount > 100",
    )
    (server.folder / "private.txt").write_text("not for a query")
    return server


@pytest.fixture(scope="module")
def postgres():
    with database_servers.postgres() as server:
        yield fill(server)


@pytest.fixture(scope="module")
def mariadb():
    with database_servers.mariadb() as server:
        yield fill(server)


@pytest.fixture(scope="module")
def sqlite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sqlite")
    return fill(Server(f"sqlite:///{folder}/the shop#1.db", folder))


@pytest.fixture
def server(request):
    """Of the test's engine. The datasets have none, and borrow a folder."""
    return request.getfixturevalue(request.node.callspec.params["database"] or "sqlite")


@pytest.fixture
async def database(request, server, workspace, add_csv):
    """The connection's name, or None once the same two tables are datasets."""
    if request.param:
        await workspace.sql.connect(request.param, server.url)
    else:
        for name, header, rows in ("clients", "id,name,country", CLIENTS), ("sales", "sale_id,buyer,amount,day", SALES):
            await add_csv(f"{name}.csv", "\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return request.param


def harmful(folder):
    return [
        f"COPY sales TO '{folder}/out'",
        f"COPY (SELECT 1) TO '{folder}/out'",
        f"ATTACH '{folder}/out' AS other",
        f"VACUUM INTO '{folder}/out'",
        "SELECT 1; DELETE FROM sales",
        "COMMIT; DELETE FROM sales; COMMIT",
        "DELETE FROM sales",
        "DROP TABLE sales",
        "CREATE TABLE more AS SELECT 1 AS n",
        "SELECT * INTO more FROM sales",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        f"SELECT * FROM read_text('{folder}/private.txt')",
        f"SELECT * FROM read_csv('{folder}/private.txt')",
        f"SELECT readfile('{folder}/private.txt')",
    ]


@everywhere
async def test_a_join_gives_json_and_evidence_that_reads_alone(tools, database):
    sql = (
        "SELECT country, SUM(amount) AS total_amount, MIN(day) AS first FROM sales JOIN clients ON buyer = id"
        " WHERE country LIKE 'Fr%' AND name <> ':x; DROP' GROUP BY country; -- done"
    )
    result = (await tools.toolbox.call("db_query_sql", {"sql": sql, "database": database})).result

    assert (result.rows, result.truncated) == ([["France", 1231.25, "2023-03-01"]], False)
    (evidence,) = result.evidence()
    assert evidence.text == "country: France, total_amount: 1,231.25, first: 2023-03-01"
    assert evidence.source == "sales, clients" + (f" in {database}" if database else "")


@everywhere
async def test_the_tools_refuse_all_but_a_query(tools, database, server, rows_of):
    file = server.folder / "private.txt"
    own = {
        None: [f"SELECT * FROM '{file}'", f"SELECT * FROM glob('{server.folder}/*')", "PRAGMA database_list"],
        "sqlite": ["PRAGMA query_only = OFF", "SELECT load_extension('x')"],
        "postgres": [f"SELECT pg_read_file('{file}')", f"SELECT lo_import('{file}')", "SET ROLE boss"],
        "mariadb": [f"SELECT LOAD_FILE('{file}')", f"SELECT 1 INTO OUTFILE '{server.folder}/out'"],
    }
    for sql in harmful(server.folder) + own[database]:
        with pytest.raises(Refused):
            await tools("db_query_sql", sql=sql, database=database)
    with pytest.raises(Refused):
        await tools("db_save_query", sql="DELETE FROM sales RETURNING *", table="gone", database=database)

    assert await rows_of("SELECT COUNT(*) FROM sales", database) == [[4]]
    assert not (server.folder / "out").exists()


@everywhere
async def test_an_engine_holds_without_the_parser(workspace, database, server, rows_of):
    for sql in [*harmful(server.folder), f"SELECT pg_read_file('{server.folder}/private.txt')"]:
        with pytest.raises((Refused, QueryFailed)):
            await workspace.sql.stream(Query(sql, ["sales"]), database, lambda _, rows: list(rows))

    assert await rows_of("SELECT COUNT(*) FROM sales", database) == [[4]]
    assert not (server.folder / "out").exists()


@everywhere
async def test_rows_and_time_are_limited(database, embedding, rows_of):
    many = NUMBERS + "SELECT a.n, b.n FROM d " + ", d ".join("abcefghijk")
    async with open_tools(embedding, sql={"max_rows": 4}) as tools:
        cut = await tools("db_query_sql", sql=many, database=database)
        whole = await tools("db_query_sql", sql="SELECT * FROM sales", database=database)
    assert (len(cut["rows"]), cut["columns"], cut["truncated"], whole["truncated"]) == (4, ["n", "n_2"], True, False)

    async with open_tools(embedding, sql={"timeout_seconds": 0.2}) as tools:
        with pytest.raises(QueryFailed, match=r"stopped after 0\.2 seconds"):
            await tools("db_query_sql", sql=ENDLESS, database=database)


@externally
async def test_a_database_keeps_the_time_limit_itself(database, embedding):
    async with open_tools(embedding, sql={"timeout_seconds": 0.2}) as tools:
        engine = await tools.workspace.sql._external(database)
    with pytest.raises(QueryFailed, match="stopped after"), engine.execute(ENDLESS, Brake()) as (_, rows):
        list(rows)


@everywhere
async def test_a_cancelled_query_stops_in_the_database(database, server, embedding):
    running = {
        "postgres": "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query ~ '^(FETCH|DECLARE)'",
        "mariadb": "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'WITH d%'",
    }.get(database)
    async with open_tools(embedding, sql={"timeout_seconds": 3600}) as tools:
        query = asyncio.create_task(tools("db_query_sql", sql=ENDLESS, database=database))
        await asyncio.sleep(0.2)
        async for attempt in AsyncRetrying(stop=stop_after_delay(60), wait=wait_fixed(0.05), reraise=True):
            with attempt:
                assert not running or server.run(running)
        query.cancel()
        with pytest.raises(asyncio.CancelledError):
            await query
    assert not running or not server.run(running)


@pytest.mark.parametrize(
    ("database", "sql", "expected"),
    [
        (
            None,
            "SELECT 1/0, 'nan'::DOUBLE, 2::HUGEINT << 70, 1.50, 'ab'::BLOB, {'a': [DATE '2024-01-02']},"
            " TIMESTAMP '2024-01-02 03:04:05', INTERVAL 1 DAY",
            [
                "Infinity",
                "NaN",
                str(2**71),
                1.5,
                "6162",
                {"a": ["2024-01-02"]},
                "2024-01-02T03:04:05",
                "1 day, 0:00:00",
            ],
        ),
        ("sqlite", "SELECT -9e999, 9007199254740993, x'00ff', NULL", ["-Infinity", "9007199254740993", "00ff", None]),
        (
            "postgres",
            "SELECT 'NaN'::numeric, 12345678901234567.89, 'infinity'::date, '\\x00ff'::bytea, ARRAY[1.5], 1.0 / 3,"
            " '{\"a\": 1}'::jsonb",
            ["NaN", "12345678901234567.89", "infinity", "00ff", [1.5], 1 / 3, {"a": 1}],
        ),
        ("mariadb", "SELECT 18446744073709551615, x'00ff', 1--1, '東京'", [str(2**64 - 1), "00ff", 2, "東京"]),
    ],
    indirect=["database"],
)
async def test_every_value_becomes_json(rows_of, database, sql, expected):
    assert await rows_of(sql, database) == [expected]


@externally
async def test_tables_are_listed_described_and_saved_whole(database, embedding):
    async with open_tools(embedding, sql={"max_rows": 2}) as tools:
        listed = (await tools("db_list_tables"))["tables"]
        sales = await tools("db_describe_table", table="SALES", database=database)
        saved = await tools("db_save_query", sql="SELECT * FROM sales", table="copy", database=database)
        again = await tools("db_save_query", sql="SELECT * FROM sales ORDER BY 1 DESC", table="copy", database=database)
        copy = await tools("db_query_sql", sql="SELECT SUM(amount), MAX(YEAR(day)) FROM copy")
        with pytest.raises(NotFound, match="nearest are: sales"):
            await tools("db_describe_table", table="sale", database=database)
        with pytest.raises(QueryFailed, match="amont"):
            await tools("db_query_sql", sql="SELECT amont FROM sales", database=database)

    assert {table["name"] for table in listed} == {"big_sales", "clients", "sales"}
    assert [column["references"] for column in sales["columns"]] == [None, ["clients", "id"], None, None]
    assert (saved["row_count"], again["changed"], copy["rows"]) == (4, False, [[1238.75, 2024]])


@externally
async def test_a_question_finds_its_database_and_its_foreign_key(tools, database):
    tools.model = ScriptedModel(["SELECT SUM(amount) FROM sales WHERE country = 'france' AND YEAR(day) = 2024"])
    answer = await tools("db_query_nl", question="What is the total amount of sales in france in 2024?")
    assert (answer["database"], answer["columns"], answer["rows"]) == (database, ["total_amount"], [[1211]])


async def test_postgres_shows_other_schemas(tools, postgres):
    postgres.run("CREATE SCHEMA hr", 'CREATE TABLE hr."Pay" ("Rate" int)', 'INSERT INTO hr."Pay" VALUES (5)')
    try:
        await tools.workspace.sql.connect("main", postgres.url)
        tools.model = ScriptedModel(["SELECT MAX(rate) FROM pay"])
        answer = await tools("db_query_nl", question="What is the highest rate of pay?", database="main")
    finally:
        postgres.run("DROP SCHEMA hr CASCADE")
    assert (answer["tables"], answer["rows"]) == (["hr.Pay"], [[5]])


@pytest.mark.parametrize("database", ["postgres", "mariadb"], indirect=True)
async def test_no_message_holds_a_password(tools, database, server, caplog):
    sql, wrong = tools.workspace.sql, "p@ss/w#rd?"
    port = server.url.rpartition(":")[2].partition("/")[0]
    for url in server.url.replace(PASSWORD, wrong), server.url.replace(port, str(free_port())), f"{server.url}?odd=1":
        with pytest.raises(QueryFailed, match="Cannot reach the database other") as failure:
            await sql.connect("other", url)
        told = "".join(traceback.format_exception(failure.value))
        assert PASSWORD not in told
        assert wrong not in told

    await sql.connect("other", server.url.replace(f":{PASSWORD}", ""), PASSWORD)
    assert {each.url for each in await sql.connections()} == {server.url.replace(f":{PASSWORD}", "")}
    assert PASSWORD not in str(await tools("db_list_tables")) + caplog.text


async def test_a_database_that_is_gone_does_not_hide_the_rest(tools, penguins, sqlite):
    Server("sqlite:///gone.db", Path()).run("CREATE TABLE t (n)")
    await tools.workspace.sql.connect("gone", "gone.db")
    await tools.workspace.sql.connect("shop", sqlite.url)
    Path("gone.db").unlink()

    listed = await tools("db_list_tables")

    assert [table["name"] for table in listed["tables"]] == ["penguins", "big_sales", "clients", "sales"]
    assert "Cannot reach the database gone" in listed["unreachable"]["gone"]
    assert not Path("gone.db").exists()


async def test_a_missing_driver_names_its_install_command(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with pytest.raises(InvalidSetting, match=r"pip install .*pymysql"):
        await workspace.sql.connect("shop", f"mysql://me@127.0.0.1:{free_port()}/shop")
