"""Datasets as tables, and the imports that make them."""

import asyncio
from pathlib import Path

import pandas as pd
import pytest
from sqlalchemy import select

from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.load import load_as_read, load_cleaned
from datamind.db import tables
from datamind.errors import DatabaseUnavailable, InvalidSetting, NotFound, QueryFailed, UnreadableData, WrongState
from datamind.knowledge.sql import saving
from datamind.knowledge.sql.names import name_for, table_names
from tests.outage import break_table
from tests.workspace import open_tools

JANUARY = "zip,day,amount,note\n01234,2024-01-13,5,\n98765,2024-01-14,6,\n"
FEBRUARY = "Amount,note,zip,day\n7.5,late,12345,2024-02-01\n"


async def stored(db):
    async with db.read() as session:
        ids = set(await session.scalars(select(tables.Dataset.id)))
    assert len(list((db.folder / "datasets").iterdir())) == len(ids)
    return ids


@pytest.mark.parametrize(
    ("filename", "name"),
    [
        ("Sales 2024 (final).CSV", "sales_2024_final"),
        ("2024.01.csv.gz", "t_2024_01"),
        ("销售.xlsx", "销售"),
        ("???.csv", "data"),
    ],
)
def test_a_name_comes_from_the_file(filename, name):
    assert name_for(filename) == name


async def test_a_name_outlasts_the_table_before_it(workspace, add_table, rows_of, db):
    first, second = [await add_table(pd.DataFrame({"n": [n]})) for n in (1, 2)]
    assert await table_names(db) == {first.id: "table", second.id: "table_2"}
    assert await rows_of('SELECT a.n, b.n FROM "table" a, TABLE_2 b') == [[1, 2]]

    async with db.write() as session:
        await session.delete(await session.get(tables.Dataset, first.id))
    assert {await workspace.sql.dataset_id(name) for name in ("Table_2", "table.csv", second.id)} == {second.id}
    with pytest.raises(NotFound, match="nearest are: table_2"):
        await rows_of("SELECT * FROM tables")


async def test_a_table_is_the_one_that_an_analysis_uses(tools, add_table, rows_of, db):
    cities, emails = ["Paris"] * 30 + ["paris"] + ["Rome"] * 9, [f"p{n % 4}@example.org" for n in range(40)]
    dataset = await add_table(pd.DataFrame({"city": cities, "email": emails}))
    described = await tools("db_describe_table", table="table.csv")
    assert [column["labels"] for column in described["columns"]] == [["Paris", "Rome"], []]
    assert await rows_of('SELECT COUNT(DISTINCT city) FROM "table"') == [[2]]

    await clean_dataset(db, dataset, await propose_recipe(db, dataset, "none"))
    assert await rows_of('SELECT COUNT(DISTINCT city) FROM "table"') == [[3]]


async def test_profiles_share_nothing(add_csv, embedding):
    await add_csv("sales.csv", JANUARY)
    async with open_tools(embedding, data={"profile": "other"}) as other:
        assert (await other("db_list_tables"))["tables"] == []


@pytest.mark.parametrize("table", ["select", "Übersicht", "销售"])
async def test_keywords_and_any_script_name_a_table(add_csv, rows_of, table):
    await add_csv("a.csv", JANUARY, table=table)
    assert await rows_of(f'SELECT COUNT(*) FROM "{table}"') == [[2]]


@pytest.mark.parametrize("table", ["", "1st", 'a"; DROP TABLE b', "../x", "x" * 64])
async def test_an_illegal_name_stores_nothing(add_csv, db, table):
    with pytest.raises(InvalidSetting, match="cannot name a table"):
        await add_csv("a.csv", JANUARY, table=table)
    assert await table_names(db) == {}


async def test_the_same_content_twice_changes_nothing(add_csv, db):
    first = await add_csv("sales.csv", JANUARY)
    repeats = [await add_csv("sales.csv", JANUARY, if_exists=way) for way in ("fail", "append", "replace")]
    repeats.append(await add_csv("copy.csv", JANUARY))
    assert {(each["changed"], each["table"]) for each in repeats} == {(False, "sales")}

    with pytest.raises(WrongState, match="append or replace"):
        await add_csv("sales.csv", FEBRUARY)
    assert (await add_csv("copy.csv", JANUARY, table="other"))["changed"]
    assert await stored(db) == {first["dataset_id"]}


async def test_append_matches_names_and_changes_no_value(workspace, add_csv, rows_of, db):
    await add_csv("sales.csv", JANUARY)
    both = await add_csv("feb.csv", FEBRUARY, table="sales", if_exists="append")
    for text in JANUARY, FEBRUARY:
        assert not (await add_csv("again.csv", text, table="sales", if_exists="append"))["changed"]

    assert await rows_of("SELECT * FROM sales") == [
        ["01234", "2024-01-13", 5, None],
        ["98765", "2024-01-14", 6, None],
        ["12345", "2024-02-01", 7.5, "late"],
    ]
    assert await stored(db) == {both["dataset_id"]} == {await workspace.sql.dataset_id("sales.csv")}
    assert (await load_cleaned(db, both["dataset_id"])).profile.row_count == 3


async def test_a_file_that_was_appended_can_be_a_table_too(add_csv, rows_of):
    await add_csv("sales.csv", JANUARY)
    await add_csv("feb.csv", FEBRUARY, table="sales", if_exists="append")
    assert (await add_csv("feb.csv", FEBRUARY))["action"] == "created"
    assert await rows_of("SELECT COUNT(*) FROM feb") == [[1]]


@pytest.mark.parametrize("way", ["fail", "replace"])
async def test_files_of_one_name_in_a_folder_are_numbered_once(tools, rows_of, way):
    for year in 2023, 2024:
        Path(f"in/{year}").mkdir(parents=True)
        Path(f"in/{year}/sales.csv").write_text(f"n,word\n{year},x\n")
    first, again = [await tools("db_import_path", path="in", if_exists=way) for _ in range(2)]
    Path("in/2024/sales.csv").write_text("n,word\n1,y\n")
    edited = await tools("db_import_path", path="in", if_exists=way)

    assert (first["summary"], again["changed"], again["failed"]) == ("Imported 2 tables: sales, sales_2.", False, {})
    assert "sales_2 has other rows" in edited["failed"]["2024/sales.csv"]
    assert await rows_of("SELECT a.n, b.n FROM sales a, sales_2 b") == [[2023, 2024]]


async def test_several_rows_have_their_column_names_once(tools):
    sql = "SELECT 'P' || n AS product, n * 1000 AS total FROM range(1, 21) t(n)"
    (evidence,) = (await tools.toolbox.call("db_query_sql", {"sql": sql})).result.evidence()
    lines = evidence.text.splitlines()
    assert (lines[:3], lines[-1]) == (["product | total", "P1 | 1,000", "P2 | 2,000"], "(The first 12 of 20 rows.)")


async def test_append_takes_any_column_name_literally(add_csv, rows_of):
    await add_csv("t.csv", "*,^a$,b\n1,2,x\n")
    await add_csv("t.csv", "*,^a$,b\n1.5,3,y\n", if_exists="append")
    assert await rows_of("SELECT * FROM t") == [[1, 2, "x"], [1.5, 3, "y"]]


async def test_append_keeps_a_saved_recipe(add_csv, db, rows_of):
    dataset = await load_as_read(db, (await add_csv("t.csv", "a,b\n1,x\n1,x\n2,y\n3,z\n"))["dataset_id"])
    await clean_dataset(db, dataset, await propose_recipe(db, dataset, "all"), save=True)
    await add_csv("t.csv", "a,b\n2,y\n4,w\n", if_exists="append")
    assert await rows_of("SELECT a FROM t ORDER BY a") == [[1], [2], [3], [4]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("zip,day,total,note\n1,2024-01-01,2,x\n", "lacks 'amount' and has 'total'"),
        ("zip,day,amount,note\n1,2024-01-01,plenty,x\n", "'amount' holds text, and the table's holds whole numbers"),
        ("", "empty"),
    ],
)
async def test_rows_that_do_not_fit_are_not_appended(add_csv, db, text, cause):
    first = await add_csv("sales.csv", JANUARY)
    with pytest.raises(UnreadableData, match=cause):
        await add_csv("sales.csv", text, if_exists="append")
    assert await stored(db) == {first["dataset_id"]}


@pytest.mark.parametrize("way", ["append", "replace"])
async def test_a_table_with_findings_is_kept(add_csv, db, way):
    first = (await add_csv("sales.csv", JANUARY))["dataset_id"]
    fields = dict.fromkeys(("text", "category", "origin", "expected_output_type", "rationale"), "x")
    async with db.write() as session:
        session.add(tables.ResearchQuestion(dataset_id=first, columns=[], fields=[], **fields))

    second = await add_csv("sales.csv", FEBRUARY, if_exists=way)
    assert "keeps its findings as sales_earlier" in second["summary"]
    third = await add_csv("sales.csv", FEBRUARY.replace("7.5", "8"), if_exists=way)
    assert await table_names(db) == {first: "sales_earlier", third["dataset_id"]: "sales"}
    assert await stored(db) == {first, third["dataset_id"]}


async def test_imports_at_once_lose_no_rows(tools, embedding, rows_of):
    for n in range(4):
        Path(f"{n}.csv").write_text(f"n,word\n{n},x\n")
    async with open_tools(embedding) as other:
        calls = enumerate([tools, other] * 2)
        await asyncio.gather(*(by("db_import_csv", path=f"{n}.csv", table="t", if_exists="append") for n, by in calls))
    assert await rows_of("SELECT n FROM t ORDER BY n") == [[0], [1], [2], [3]]


async def test_a_bad_file_does_not_stop_a_folder(tools, tmp_path_factory):
    Path("in/deep").mkdir(parents=True)
    Path("in/a_empty.csv").touch()
    Path("in/notes.md").write_text("# Notes")
    Path("in/deep/DAYS.CSV").write_bytes("day;städte\r\n01/02/2024;Köln\r\n03/04/2024;Bonn\r\n".encode("utf-16"))
    pd.DataFrame({"n": [1, 2]}).to_excel("in/book.xlsx", index=False)
    outside = tmp_path_factory.mktemp("outside") / "secret.csv"
    outside.write_text(JANUARY)
    Path("in/link.csv").symlink_to(outside)

    result = await tools("db_import_path", path="in")

    assert [(each["table"], each["columns"]) for each in result["tables"]] == [
        ("book", ["n"]),
        ("days", ["day", "städte"]),
    ]
    assert (list(result["failed"]), result["skipped"]) == (["a_empty.csv", "link.csv"], ["notes.md"])
    assert "dayfirst" in result["tables"][1]["warnings"][0]
    assert not (await tools("db_import_path", path="in"))["changed"]


async def test_an_outage_stops_a_folder_with_its_cause(tools, db):
    Path("in").mkdir()
    Path("in/january.csv").write_text(JANUARY)
    await break_table(db, "profile")

    with pytest.raises(DatabaseUnavailable):
        await tools("db_import_path", path="in")


async def test_a_result_is_saved_whole_with_its_types_up_to_a_limit(tools, rows_of, monkeypatch):
    sql = "SELECT '00' || n AS code, SUM(n) AS n, 1.5 AS n, [n] AS list FROM range(300) t(n) GROUP BY n"
    assert (await tools("db_save_query", sql=sql, table="kept"))["row_count"] == 300
    assert await rows_of("SELECT *, typeof(n) FROM kept WHERE n = 7") == [["007", 7, 1.5, "[7]", "BIGINT"]]

    monkeypatch.setattr(saving, "MAX_SAVED_ROWS", 299)
    with pytest.raises(QueryFailed, match="can have 299 rows"):
        await tools("db_save_query", sql=sql, table="more")
    with pytest.raises(QueryFailed, match="no rows"):
        await tools("db_save_query", sql="SELECT * FROM kept WHERE false", table="none")
