import pytest

from datamind.assistant.routing.literal import literal_lead
from datamind.assistant.routing.rates import product_for
from datamind.assistant.words import questions_in, sentences


@pytest.mark.parametrize(
    ("message", "questions"),
    [
        ("Who runs it, and where is it based?", ["Who runs it?", "where is it based?"]),
        ("Mean cost by ward and month?", ["Mean cost by ward and month?"]),
        ("I stayed 3 nights. What do I owe?", ["I stayed 3 nights. What do I owe?"]),
        ("How many visits? how many wards? Round them.", ["How many visits?", "how many wards? Round them."]),
        ("退货期限是多久？运费是多少？", ["退货期限是多久？", "运费是多少？"]),
    ],
)
def test_a_message_is_split_into_the_things_that_it_asks(message, questions):
    assert questions_in(sentences(message)) == questions


@pytest.mark.parametrize(
    ("message", "tool", "arguments"),
    [
        ("What's 15 percent of 1,200?", "calculator", {"expression": "15% of 1,200"}),
        ("70 °F in Celsius", "unit_convert", {"value": 70, "from_unit": "°F", "to_unit": "Celsius"}),
        ("Please add 'docs/Price List.pdf'", "kb_add_file", {"path": "docs/Price List.pdf"}),
        ("Add Price list 2024.pdf", "kb_add_file", {"path": "Price list 2024.pdf"}),
        ("Import may.csv as a new table called may_sales", "db_import_csv", {"path": "may.csv", "table": "may_sales"}),
        ("Add may.csv.gz to the knowledge base.", "db_import_csv", {"path": "may.csv.gz"}),
        (
            "Replace sales with ~/x/may.csv",
            "db_import_csv",
            {"path": "~/x/may.csv", "if_exists": "replace", "table": "sales"},
        ),
        ("import the tables in data/2024", "db_import_path", {"path": "data/2024"}),
        ("Remove the document shipping.md", "kb_remove_document", {"document": "shipping.md"}),
        ("add ./notes/", "kb_add_path", {"path": "./notes/"}),
        ("Append may.csv to sales.", "db_import_csv", {"path": "may.csv", "if_exists": "append", "table": "sales"}),
        ("run SELECT 1 FROM t", "db_query_sql", {"sql": "SELECT 1 FROM t"}),
        ("DROP TABLE t", "db_query_sql", {"sql": "DROP TABLE t"}),
    ],
)
def test_a_call_that_is_spelled_out_needs_no_model(message, tool, arguments):
    lead = literal_lead(message)

    assert (lead.tool, lead.arguments) == (tool, arguments)


@pytest.mark.parametrize(
    "message",
    [
        "How many bottles are in one crate?",
        "How should I read an A/B test?",
        "What is 15% of revenue?",
        "Select the best customers from Germany",
        "Select top 3 customers from orders",
        "Add up the amount in orders.csv",
        "Read orders.csv and tell me the total amount",
        "2024-03-01",
    ],
)
def test_what_only_looks_like_one_is_not_taken_for_it(message):
    assert literal_lead(message) is None


@pytest.mark.parametrize(
    ("question", "sentence", "expression"),
    [
        ("What do I get for 12 mi?", "Cycling is paid at 0.20 pounds per mile.", "12 * 0.2"),
        ("How much for 3 days?", "The daily rate is 40 euros.", "3 * 40"),
        ("What is the fee on $1,200?", "The fee is 2.5% of the price.", "1200 * 2.5%"),
        ("What do I get for 12 km?", "Cycling is paid at 0.20 pounds per mile.", None),
        ("What is the fee on 3 chairs of $90?", "The fee is 2.5% of the price.", None),
        ("What is left of $90 after the fee?", "The fee is 2.5% of the price.", None),
        ("What is the fee on a faulty chair of $90?", "The fee is 2.5%. | There is no fee if it is faulty.", None),
        ("What is the fee in ward 7?", "The fee is 2.5% of the price.", None),
        ("How much for 2 hours?", "Cars pay 3 euros an hour, and vans 5 euros an hour.", None),
    ],
)
def test_a_rate_is_applied_only_to_a_quantity_in_its_unit(question, sentence, expression):
    assert product_for(question, sentence.split(" | ")) == expression
