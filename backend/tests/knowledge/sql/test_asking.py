"""db_query_nl, with the slips that small models make."""

from contextlib import AsyncExitStack
from pathlib import Path

import pandas as pd
import pytest

from datamind.config import load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database
from datamind.errors import ModelUnavailable, NotFound, QueryFailed
from datamind.knowledge.background import Note
from datamind.knowledge.sql import Table
from datamind.knowledge.sql.asking.meanings import spelled_out
from datamind.knowledge.workspace import Workspace
from tests.scripted import ScriptedModel
from tests.workspace import Tools

TABLES = {
    "guests": {
        "guest_id": range(1, 13),
        "name": [f"{first} {last}" for first in ("Ada", "Bo", "Cy") for last in ("Lind", "Chen", "Rossi", "Khan")],
        "email": [f"Guest{n}@example.org" for n in range(1, 13)],
        "country": ["France", "Germany", "Spain"] * 4,
        "age": range(30, 42),
    },
    "hotels": {"id": [1, 2], "Hotel Name": ["Sea View", "Old Mill"], "city": ["Lisbon", "Porto"]},
    "bookings": {
        "booking_id": range(1, 9),
        "guest_id": [1, 1, 2, 3, 4, 4, 5, 6],
        "hotel_id": [1, 1, 1, 1, 1, 2, 2, 2],
        "day": ["2023-05-20", "2024-06-21"] * 4,
        "price": [100, 200, 300, 400, 500, 600, 700, 800],
        "cost": [10, 20, 30, 40, 50, 60, 70, 80],
        "status": ["Paid"] * 6 + ["Cancelled"] * 2,
    },
    "weather": {"rain": [1, 5], "wind": [2, 3]},
}


@pytest.fixture(scope="module")
async def hotels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hotels")
    async with open_database(folder / "profile") as db:
        for name, columns in TABLES.items():
            pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
            await add_dataset(db, folder / f"{name}.csv", ReadOptions())
        yield db


@pytest.fixture
async def ask(hotels, embedding):
    async def ask(question, *drafts, sample_rows=3):
        tools = Tools(Workspace(hotels, load_settings(data={"sample_rows": sample_rows}), embedding, stack))
        tools.model = ask.model = ScriptedModel(drafts)
        return await tools("db_query_nl", question=question)

    async with AsyncExitStack() as stack:
        yield ask


async def test_the_model_sees_the_linked_tables_only_after_a_fixed_start(ask):
    await ask(
        "Total price for German guests in lisbon?",
        "SELECT SUM(price) FROM bookings WHERE country = 'German' AND city = 'lisbon'",
    )
    first = ask.model.requests[0]
    await ask("What is the highest wind?", "SELECT MAX(wind) FROM weather")

    shown = first.messages[-1].text
    for line in "bookings.guest_id = guests.guest_id", "bookings.hotel_id = hotels.id", "guests.country = 'Germany'":
        assert line in shown
    assert "weather" not in shown
    assert first.messages[:-1] == ask.model.requests[0].messages[:-1]


@pytest.mark.parametrize(
    ("question", "draft", "expected"),
    [
        (
            "How many bookings were cancelled?",
            "Here:\n```sql\nSELECT COUNT(*) FROM `Booking` WHERE status = 'cancelled';\n```",
            {"number_of_bookings": 2},
        ),
        (
            "What is the total price of bookings from France?",
            "SELECT SUM(b.price) AS profit FROM bookings b WHERE b.country = 'France'",
            {"total_price": 1400},
        ),
        (
            "How many bookings came from Spain?",
            "SELECT COUNT(*) FROM guests WHERE country = 'Spain'",
            {"number_of_bookings": 2},
        ),
        (
            "What is the total price in Porto?",
            "SELECT SUM(h.price) FROM hotels h JOIN bookings b ON b.booking_id = h.id WHERE b.status = 'Porto'",
            {"total_price": 2100},
        ),
        (
            "How many guests have a booking with a price over 50?",
            "SELECT COUNT(*) FROM bookings WHERE price > 50",
            {"number_of_guests": 6},
        ),
        (
            "Which hotel has the most bookings?",
            "SELECT hotel_name FROM hotels ORDER BY COUNT(*) DESC LIMIT 1",
            {"Hotel Name": "Sea View", "number_of_bookings": 5},
        ),
        (
            "What is the average age in 2024?",
            "SELECT AVG(age) FROM guests WHERE guest_id IN (SELECT guest_id FROM bookings WHERE day = 2024)",
            {"average_age": 32.5},
        ),
        (
            "How many bookings in Porto?",
            "SELECT COUNT(*) FROM bookings WHERE hotel_id IN (SELECT hotel_id FROM hotels WHERE city = 'Porto')",
            {"number_of_bookings": 3},
        ),
        (
            "What was the total cost in 2024?",
            "SELECT SUM(cost) FROM bookings WHERE YEAR(day) = 2024 AND MONTH(day) = 12 AND status = 'confirmed'",
            {"total_cost": 200},
        ),
        ("Which guest has the highest age?", "SELECT name, MAX(age) FROM guests", {"name": "Cy Khan", "age": 41}),
        ("What is the age of ada chen?", "SELECT age FROM guests WHERE name = 'ada chen'", {"age": 31}),
        (
            "How many guests have no bookings?",
            "SELECT COUNT(*) FROM guests g LEFT JOIN bookings b ON b.guest_id = g.guest_id WHERE booking_id IS NULL",
            {"number_of_guests": 6},
        ),
        (
            "What share of bookings is cancelled?",
            "WITH c AS (SELECT status = 'Cancelled' AS gone FROM bookings) SELECT AVG(gone::INT) AS share FROM c",
            {"share": 0.25},
        ),
    ],
)
async def test_a_slip_is_repaired_without_a_second_call(ask, question, draft, expected):
    answer = await ask(question, draft)
    assert [dict(zip(answer["columns"], row, strict=True)) for row in answer["rows"]] == [expected]


async def test_a_needless_join_is_dropped(ask):
    draft = "SELECT AVG(age) FROM guests JOIN bookings ON guests.guest_id = bookings.guest_id"
    answer = await ask("What is the average age of guests?", draft)
    assert (answer["tables"], answer["rows"]) == (["guests"], [[35.5]])


@pytest.mark.parametrize(
    ("question", "draft", "doubt"),
    [
        ("How many bookings were cancelled?", "SELECT COUNT(*) FROM bookings", "ignores 'cancelled'"),
        ("How many bookings in 2024?", "SELECT COUNT(*) FROM bookings", "ignores the number 2024"),
        ("How many bookings in June?", "SELECT COUNT(*) FROM bookings", "ignores the month June"),
        ("How many guests are from Narnia?", "SELECT COUNT(*) FROM guests", "ignores 'Narnia'"),
        ("How many guests are from Narnia?", "SELECT COUNT(*) FROM guests WHERE country = 'Narnia'", "No row has"),
        (
            "How many bookings are settled?",
            "SELECT COUNT(*) FROM bookings WHERE status = 'Paid'",
            "condition on status",
        ),
        ("How many bookings are there?", "SELECT COUNT(*) FROM bookings WHERE YEAR(day) > 2021", "condition on day"),
        ("Bookings of hotels", "FROM bookings WHERE booking_id IN (SELECT id FROM hotels)", "The tables join on"),
        ("Bookings in June 2024", "SELECT * FROM bookings WHERE day = '2024-06-01'", "does not ask|ignores"),
        ("What is the average price?", "SELECT AVG(price - cost) FROM bookings", "says nothing of cost"),
        ("What is the average price?", "SELECT SUM(price) FROM bookings", "an average"),
        ("What is the average price?", "SELECT AVG(cost) FROM bookings", "does not use price"),
        ("Bookings that are not paid", "SELECT * FROM bookings WHERE status = 'Paid'", "leaves something out"),
        ("Bookings with a price of at least 300", "SELECT * FROM bookings WHERE price > 300", ">= 300"),
        ("Which guest has the lowest age?", "SELECT name FROM guests ORDER BY age DESC LIMIT 1", "wrong way round"),
        ("Average age of guests with bookings", "SELECT AVG(age) FROM guests, bookings", "repeats the rows"),
        ("What is the total profit of bookings?", "SELECT SUM(price) FROM bookings", "No column is called profit"),
        ("List the bookings", "DELETE FROM bookings", "not one SELECT"),
        ("List the bookings", "SELECT * FROM bookings; DROP TABLE bookings", "not one SELECT"),
        ("List the bookings", "SELECT getenv('HOME') FROM bookings", "no query may call it"),
    ],
)
async def test_a_query_for_another_question_is_a_failure(ask, question, draft, doubt):
    with pytest.raises(QueryFailed, match=doubt):
        await ask(question, draft, draft)


async def test_the_retry_is_told_the_nearest_names(ask):
    answer = await ask("Highest price?", "SELECT MAX(prize) FROM bookings", "SELECT MAX(price) FROM bookings")
    assert answer["rows"] == [[800]]
    assert "There is no column prize. The nearest are: price" in ask.model.requests[1].text


async def test_no_private_value_is_shown_without_sample_rows(ask):
    drafts = [f"SELECT {shown} FROM guests WHERE email = 'guest2@example.org'" for shown in ("age + name::INT", "age")]
    answer = await ask("What is the age of guest2@example.org?", *drafts, sample_rows=0)

    assert answer["rows"] == [[31]]
    assert "Conversion Error" in ask.model.requests[1].text
    assert not any(value in ask.model.requests[1].text for value in ("Guest2", "Chen"))


async def test_a_question_about_nothing_known_costs_no_model_call(ask):
    with pytest.raises(NotFound, match="The tables are: bookings, guests"):
        await ask("Who won the cup?")


async def test_definitions_and_a_dictionary_change_the_question(tools, add_csv):
    await add_csv("items.csv", "price,cost,st\n10,4,A\n20,5,C\n30,6,A\n")
    await add_csv("weather.csv", "rain\n1\n")
    with pytest.raises(ModelUnavailable, match="db_query_sql"):
        await tools("db_query_nl", question="What is the total price?")
    await tools("memory_save", text="Margin means price minus cost.")
    Path("dictionary.md").write_text("# items\n\n- st: state of the item; A = active, C = closed\n")
    await tools("kb_add_file", path="dictionary.md")
    tools.model = ScriptedModel(
        [f"SELECT SUM({x}) FROM items WHERE st = 'A'" for x in ("price + cost", "price - cost")]
    )

    answer = (await tools.toolbox.call("db_query_nl", {"question": "What is the total margin when active?"})).result

    assert "Question: What is the total (price - cost) when st 'A'?" in tools.model.requests[0].text
    assert [note.term for note in answer.knowledge] == ["margin", "st"]
    assert [(each.source, each.text) for each in answer.evidence()] == [
        ("items", "total_margin: 30"),
        ("Memory", "Margin means price minus cost."),
    ]


async def test_tables_that_fit_equally_are_not_guessed_between(tools, add_csv):
    for month, price in ("jan", 1), ("feb", 2):
        await add_csv(f"sales_{month}.csv", f"price\n{price}\n")
    with pytest.raises(QueryFailed, match="sales_feb, sales_jan equally"):
        await tools("db_query_nl", question="What is the total price?")


@pytest.mark.parametrize(
    ("question", "draft", "row"),
    [
        ("Which guest is the oldest?", "SELECT guest_id FROM guests ORDER BY age DESC LIMIT 1", ["Cy Khan", 12]),
        (
            "Which guest has the highest total price?",
            "SELECT guest_id, SUM(price) FROM bookings GROUP BY guest_id ORDER BY SUM(price) DESC LIMIT 1",
            ["Ada Khan", 4, 1100],
        ),
    ],
)
async def test_a_key_in_the_result_comes_with_its_name(ask, question, draft, row):
    assert (await ask(question, draft))["rows"][0][: len(row)] == row


def test_a_dictionary_line_does_not_hide_the_table_of_that_name():
    note = Note(kind="passage", source="d.md", text="guest_id: The guest", term="guest_id", meaning="The guest")
    bookings, guests = Table(name="bookings", columns=[]), Table(name="guests", columns=[])

    assert spelled_out("Which guest paid most?", [note], [bookings]) == "Which guest_id paid most?"
    assert spelled_out("Which guest paid most?", [note], [bookings, guests]) == "Which guest paid most?"


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("Which district had the most use of force?", ["West", 3]),
        ("Which district had the most rows where the offence is force?", ["East", 2]),
    ],
)
async def test_words_of_a_tables_name_are_no_condition(tools, add_csv, question, row):
    await add_csv("city_use_of_force_log.csv", "district,offence\n" + "East,FORCE\n" * 2 + "West,THEFT\n" * 3)
    count = "SELECT district, COUNT(*) FROM city_use_of_force_log {} GROUP BY district ORDER BY COUNT(*) DESC LIMIT 1"
    tools.model = ScriptedModel([count.format("WHERE offence = 'FORCE'"), count.format("")])

    assert (await tools("db_query_nl", question=question))["rows"] == [row]
