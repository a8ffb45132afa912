import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamind.knowledge.background import background_for, definition_in, terms
from datamind.knowledge.background.dictionary import entries_in

COLUMNS = ["ref", "amount", "refund", "dlv_days", "st"]
DICTIONARY = """\
# Data dictionary

## Suppliers

| Column | Type | Description |
|---|---|---|
| ref | text | Supplier reference |
| st | text | State in which the supplier is registered |

## Parcels

| Column | Type | Description |
|---|---|---|
| `dlv_days` | integer | Delivery time in days, from order to door |
| `st` | text | Parcel status: A = active, C = cancelled |
| `amount` | decimal | Price times quantity |

## Glossary

- **Net revenue**: amount minus refund
- **Margin** — net revenue minus cost

Revenue is up this year. Shipping is free above 50 euros.
"""


@pytest.fixture
def notes(workspace, tmp_path):
    async def read(text, *memories, document=DICTIONARY, name="dictionary.md", **options):
        for memory in memories:
            await workspace.memory.save(memory)
        (tmp_path / name).write_text(document, encoding="utf-8")
        await workspace.kb.add(tmp_path / name, name)
        return await background_for(workspace, text, COLUMNS, **options)

    return read


@pytest.mark.parametrize(
    ("sentence", "term", "meaning"),
    [
        ("revenue means amount minus refund", "revenue", "amount minus refund"),
        ("Remember that revenue is net of refunds.", "revenue", "net of refunds"),
        ("By churn we mean a status of C.", "churn", "a status of C"),
        ('When I say "GMV", I mean price times quantity', "GMV", "price times quantity"),
        ("Margin = price - cost", "margin", "price - cost"),
        ("A large order is an order with an amount above 5000", "large order", "an order with an amount above 5000"),
        ("Large orders are orders over 5000.", "large orders", "orders over 5000"),
        ("Lead time is defined as the days from order to delivery", "lead time", "the days from order to delivery"),
        ("We define yield as output divided by input", "yield", "output divided by input"),
        ("we count a customer as active when status is A", "active customer", "customer where status is A"),
        ("A parcel is late if dlv_days > 5", "late parcel", "parcel where dlv_days > 5"),
        ("- **Margin**: price minus cost", "margin", "price minus cost"),
        ("Big order = amount > 500", "big order", "amount > 500"),
        ("rate = refund/amount", "rate", "refund/amount"),
        ("Churn now means a cancelled plan.", "churn", "a cancelled plan"),
        ("Margin means price minus cost for this chat.", "margin", "price minus cost"),
        ("Margin = price - cost (just for now)", "margin", "price - cost"),
        ("In this conversation margin is price minus cost", "margin", "price minus cost"),
        ("Remember for now that margin means price", "margin", "price"),
        ("活跃用户是指三十天内登录过的用户。", "活跃用户", "三十天内登录过的用户"),
    ],
)
def test_the_ways_to_state_a_definition(sentence, term, meaning):
    assert definition_in(sentence) == (term, meaning)


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue is up 5% this year.",
        "The warehouse is in Leeds.",
        "Shipping is free above 50 euros.",
        "This means that we pay more.",
        "What does revenue mean?",
        "Note: prices include tax.",
        "The fiscal year starts in April.",
        "channel = web",
        "channel equals web",
        "Total amount for channel = web",
        "quantity = 5",
        "day = 2025-03-01",
        "channel = web and quantity > 5",
        "活跃用户是指什么？",
        "他是指导老师。",
    ],
)
def test_other_sentences_define_nothing(sentence):
    assert definition_in(sentence) is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"|:=*`_-.(\n", "a", "is", "means", "we", "when", "5", "列", "order", " "])))
def test_any_text_can_be_read(pieces):
    text = " ".join(pieces)
    assert all(definition_in(text, in_glossary=True) or ["none"])
    assert all(entry.name and entry.description for entry in entries_in(text))


def test_only_terms_whose_words_are_there_are_searched_for(monkeypatch):
    searched, uses_of = [], terms.uses_of
    monkeypatch.setattr(terms, "uses_of", lambda term, text: searched.append(term) or uses_of(term, text))

    places = terms.places_of(["late_delivery", *(f"metric_{n}" for n in range(250))], "Late deliveries in 2024")

    assert (places, searched) == ({(0, 15): "late_delivery"}, ["late_delivery"])


async def test_an_empty_workspace_knows_nothing(workspace):
    assert await background_for(workspace, "What is the total revenue?", COLUMNS) == []


@pytest.mark.parametrize("text", ["What is the total revenue?", "Is shipping slow?", "How many days are there?"])
async def test_nothing_applies_to_other_words(notes, text):
    assert await notes(text, "churn means st is C") == []


async def test_the_newest_memory_wins_over_older_ones_and_documents(notes):
    found = await notes("Sum the net revenues", "Net revenue means amount", "net revenue = refund * 2")

    assert [(note.source, note.meaning) for note in found] == [("Memory", "refund * 2")]


async def test_a_definition_brings_those_that_it_builds_on(notes):
    margin, revenue, *_ = await notes("What is the margin?", "revenue means refund")

    assert (margin.text, margin.source) == ("Margin — net revenue minus cost", "dictionary.md, Glossary")
    assert revenue.term == "net revenue"


async def test_definitions_in_a_circle_end(notes):
    found = await notes("Total gain?", "gain means loss plus 1", "loss means gain minus 1")

    assert [note.term for note in found] == ["gain", "loss"]


async def test_a_question_that_defines_a_term_keeps_its_own(notes):
    assert await notes("Margin means refund plus 1. What is the mean margin?") == []


async def test_a_sessions_definition_stays_in_it(workspace):
    await workspace.memory.save("revenue means amount", "session", "one")

    assert len(await background_for(workspace, "Total revenue", COLUMNS, "one")) == 1
    assert await background_for(workspace, "Total revenue", COLUMNS, "two") == []


@pytest.mark.parametrize("text", ["What is the mean delivery time?", "Mean dlv_days", "Mean delivery days"])
@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("a.md", DICTIONARY),
        ("a.txt", "dlv_days (integer): Delivery time in days\nrefund - money paid back"),
        ("a.md", f"| Column | Meaning |\n|-|-|\n| dlv_days | Delivery time in days, {'and so on, ' * 22} |"),
    ],
    ids=["table", "list", "long row"],
)
async def test_a_dictionary_gives_one_line(notes, text, name, document):
    (line,) = await notes(text, document=document, name=name)

    assert (line.kind, line.term) == ("passage", "dlv_days")
    assert line.text.startswith("dlv_days: Delivery time in days")


async def test_the_section_about_this_table_wins(notes):
    (line,) = await notes("Count by st and ref", table="parcels_2024.csv")

    assert (line.source, line.meaning) == ("dictionary.md, Parcels", "Parcel status: A = active, C = cancelled")
