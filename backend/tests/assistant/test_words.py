import pytest

from datamind.assistant.routing.commands import literal_lead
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
        ("What is the fee in ward 7?", "The fee is 2.5% of the price.", None),
        ("How much for 2 hours?", "Cars pay 3 euros an hour, and vans 5 euros an hour.", None),
    ],
)
def test_a_rate_is_applied_only_to_a_quantity_in_its_unit(question, sentence, expression):
    assert product_for(question, [sentence]) == expression
