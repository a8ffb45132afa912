"""Drafts that would run and be wrong, or that look for a column in the wrong place, beside right ones like them."""

from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from datamind.config import load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database
from datamind.errors import QueryFailed
from datamind.knowledge.workspace import Workspace
from tests.scripted import ScriptedModel
from tests.workspace import Tools

TABLES = Path(__file__).parents[4] / "examples/company/tables"
SUM, COUNT = "SELECT SUM(amount) FROM orders", "SELECT COUNT(*) FROM orders"
BY_COUNTRY = "SELECT country, SUM(amount) FROM orders JOIN customers USING (customer_id) GROUP BY country"


@pytest.fixture(scope="module")
async def company(tmp_path_factory):
    async with open_database(tmp_path_factory.mktemp("company") / "profile") as db:
        for path in sorted(TABLES.glob("*.csv")):
            await add_dataset(db, path, ReadOptions())
        yield db


@pytest.fixture
async def shop(company, embedding):
    async with AsyncExitStack() as stack:
        tools = Tools(Workspace(company, load_settings(), embedding, stack))
        await tools("memory_save", text="Revenue means amount minus refund.")
        yield tools


async def assert_answers_as(shop, question, draft, right):
    shop.model = ScriptedModel([draft, draft])
    answer, expected = await shop("db_query_nl", question=question), await shop("db_query_sql", sql=right)
    assert sorted(answer["rows"]) == sorted(expected["rows"]), answer["sql"]


@pytest.mark.parametrize(
    ("question", "draft", "wrong", "right"),
    [
        ("What is the total revenue?", "SELECT SUM({}) FROM orders", "refund - amount", "amount - refund"),
        ("Average amount divided by quantity?", "SELECT AVG({}) FROM orders", "quantity / amount", "amount / quantity"),
        ("What is the total amount of web orders?", SUM + " WHERE channel {} 'web'", "<>", "="),
        ("What is the total amount of web orders?", SUM + " WHERE channel {} ('web')", "NOT IN", "IN"),
        ("How many orders have a refund above 0?", "SELECT {} FROM orders WHERE refund > 0", "SUM(refund)", "COUNT(*)"),
        ("What is the total amount before 2025-03-01?", SUM + " WHERE order_date {} '2025-03-01'", ">", "<"),
        ("Total amount after 2025-01-04?", SUM + " WHERE order_date {} DATE '2025-01-04'", ">=", ">"),
        ("How many web orders have a quantity above 5?", COUNT + " WHERE channel = 'web' {} quantity > 5", "OR", "AND"),
        ("What is the highest amount?", "SELECT {}(amount) FROM orders", "MIN", "MAX"),
        ("What is the lowest revenue?", "SELECT {}(amount - refund) FROM orders", "MAX", "MIN"),
        ("Total amount by channel?", "SELECT channel, SUM(amount) FROM orders GROUP BY 1 {}", "LIMIT 1", ""),
    ],
)
async def test_a_slip_with_one_reading_is_repaired(shop, question, draft, wrong, right):
    await assert_answers_as(shop, question, draft.format(wrong), draft.format(right))


@pytest.mark.parametrize(
    ("question", "draft"),
    [
        ("What is the total revenue?", "SELECT SUM(amount) - SUM(COALESCE(refund, 0)) FROM orders"),
        ("Total refund divided by amount, in percent?", "SELECT 100.0 * SUM(refund) / SUM(amount) FROM orders"),
        ("Average amount minus refund divided by quantity", "SELECT AVG((amount - refund) / quantity) FROM orders"),
        ("What is the total amount of non-web orders?", SUM + " WHERE channel <> 'web'"),
        ("What is the total amount apart from web?", SUM + " WHERE channel <> 'web'"),
        ("Wie hoch ist amount ohne web?", SUM + " WHERE channel <> 'web'"),
        ("How many orders have a refund?", COUNT + " WHERE refund <> 0 AND refund IS NOT NULL"),
        ("Total amount of web and trade fair orders?", SUM + " WHERE channel = 'web' OR channel = 'trade fair'"),
        ("How many orders are web or have a quantity above 5?", COUNT + " WHERE channel = 'web' OR quantity > 5"),
        ("How many web orders have a quantity of 5 or more?", COUNT + " WHERE channel = 'web' AND quantity >= 5"),
        ("How many orders have a refund above 0?", "SELECT SUM(CASE WHEN refund > 0 THEN 1 END) FROM orders"),
        ("How many products were sold in orders?", "SELECT SUM(quantity) FROM orders NATURAL JOIN products"),
        ("Total amount on or before 2025-01-04?", SUM + " WHERE order_date <= '2025-01-04'"),
        ("Total amount before 2025-03-01?", SUM + " WHERE '2025-03-01' > order_date"),
        ("Total amount in 2025 before March?", SUM + " WHERE YEAR(order_date) = 2025 AND MONTH(order_date) < 3"),
        ("What are the highest and lowest amount?", "SELECT MAX(amount), MIN(amount) FROM orders"),
        ("What is the highest amount?", "SELECT amount FROM orders ORDER BY amount DESC LIMIT 1"),
        ("Top 2 channels by amount", "SELECT channel, SUM(amount) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 2"),
        (
            "Which channel leads by amount?",
            "SELECT channel, SUM(amount) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
        ),
        (
            "How many customers have orders?",
            "SELECT COUNT(*) FROM customers c WHERE EXISTS (FROM orders WHERE customer_id = c.customer_id)",
        ),
    ],
)
async def test_a_right_query_is_left_alone(shop, question, draft):
    await assert_answers_as(shop, question, draft, draft)


@pytest.mark.parametrize(
    "draft",
    [
        "SELECT c.country, SUM(amount) FROM orders LEFT JOIN customers USING (customer_id) GROUP BY c.country",
        "SELECT country, SUM(amount) FROM orders o LEFT JOIN customers c ON o.country = c.country GROUP BY 1",
        "SELECT country, SUM(amount) FROM orders JOIN customers USING (country) GROUP BY country",
        "SELECT c.country, SUM(amount) FROM orders o WHERE o.customer_id = c.customer_id GROUP BY c.country",
        "SELECT country, SUM(amount) FROM orders WHERE customer_id IN (SELECT customer_id FROM customers) GROUP BY 1",
        "SELECT country AS country, SUM(amount) FROM orders WHERE amount = amount GROUP BY 1",
        "WITH t AS (SELECT country, amount FROM orders) SELECT country, SUM(amount) FROM t GROUP BY country",
        "SELECT * FROM (SELECT o.country, SUM(amount) FROM orders o GROUP BY o.country HAVING o.country IS NOT NULL)",
        "SELECT n.country, SUM(amount) FROM orders o LEFT JOIN nations n ON o.nation_id = n.id GROUP BY n.country",
        "SELECT country, SUM(amount) AS total FROM orders o GROUP BY country ORDER BY o.total, customers.country",
        "SELECT x.country, SUM(amount) FROM orders o, customers c WHERE o.customer_id = c.customer_id GROUP BY 1",
    ],
)
async def test_a_column_of_a_linked_table_is_found(shop, draft):
    await assert_answers_as(shop, "What is the total amount by country?", draft, BY_COUNTRY)


@pytest.mark.parametrize(
    ("question", "draft", "reason", "advice"),
    [
        ("Total revenue?", "SELECT SUM(refund) - SUM(amount) FROM orders", "asks for amount - refund", ""),
        ("What amount did web bring?", SUM + " WHERE channel <> 'web'", "leaves out the rows", "Use no NOT"),
        ("How many web orders?", SUM + " WHERE channel = 'web'", "adds up amount", "Use COUNT"),
        ("Total amount before March 2025?", SUM + " WHERE order_date > '2025-03-01'", "dates before march", "Use <"),
        ("Total amount since 2025-03-01?", SUM + " WHERE order_date < '2025-03-01'", "dates since", "Use >="),
        ("Count orders of quantity between 2 and 5", COUNT + " WHERE quantity > 2 OR quantity < 5", "both", "Use AND"),
        ("Count orders by web or of quantity 5", COUNT + " WHERE channel = 'web' AND quantity = 5", "either", "Use OR"),
        ("What is the average amount?", "SELECT AVG(amount - refund) FROM orders", "nothing of refund", "Leave it"),
        ("What is the average amount?", SUM, "an average", "Use AVG"),
        (
            "What is the total amount by country?",
            "WITH t AS (SELECT country, amount FROM customers) SELECT country, SUM(amount) FROM t GROUP BY 1",
            "takes amount from the wrong table. It is a column of orders",
            "Write orders.amount",
        ),
    ],
)
async def test_a_person_is_told_the_reason_and_only_the_model_the_advice(shop, question, draft, reason, advice):
    shop.model = ScriptedModel([draft, draft])
    with pytest.raises(QueryFailed, match=reason) as failure:
        await shop("db_query_nl", question=question)
    assert advice in shop.model.requests[1].messages[-1].text
    assert not any(order in str(failure.value) for order in ("Use ", "Leave ", "Write "))
