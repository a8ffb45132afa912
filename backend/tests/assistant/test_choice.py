"""The loop for a small model, or for none: rules shortlist the tools, and every wording is checked."""

import asyncio

import pytest
from sqlalchemy import func, select

from datamind.assistant import conversations
from datamind.db import tables
from datamind.errors import ModelUnavailable
from tests.assistant.conftest import calls

ANALYSED = [("dataset_ask", "done")]
LOAN = "For how long can I borrow a laptop?"


async def test_each_surface_answers_without_a_model(chat):
    await chat("Remember that our budget year ends in June.")
    expected = {
        LOAN: ("kb_search", "14 days"),
        "Who manages Oncology?": ("graph_neighbors", "Oncology managed by Team Blue [1]"),
        "In which city is the team that manages Oncology?": ("graph_traverse", "Leiden"),
        "When does the budget year end?": ("memory_recall", "ends in June"),
        "What is the total cost?": ("dataset_ask", "2,100"),
        "select max(cost) as dearest from visits": ("db_query_sql", "dearest: 900"),
        "Which columns does visits have?": ("db_describe_table", "patient_count"),
        "What is 12 times 12?": ("calculator", "144"),
        "How many metres are in 2 miles?": ("unit_convert", "3218.69"),
    }
    for question, (tool, words) in expected.items():
        turn = await chat(question)
        assert (calls(turn), words in turn.answer, bool(turn.citations)) == ([(tool, "done")], True, True), turn


async def test_a_question_stays_with_the_table_under_discussion(chat, tmp_path):
    for name, year in (("alarms", 2021), ("callouts", 2023)):
        (tmp_path / f"{name}.csv").write_text(f"at,{name}_crew\n{year}-01-05,A\n{year}-03-09,B\n{year + 1}-02-01,B\n")
        await chat.tools("db_import_csv", path=f"{name}.csv")
    await chat("select count(*) as n from callouts")

    turn = await chat("How many incidents were there each year?")

    assert [step.arguments["dataset"] for step in turn.steps] == ["callouts"]
    assert "2023" in turn.answer


async def test_it_says_when_the_workspace_has_nothing(chat):
    turn = await chat("Who won the cup final?")

    assert (turn.status, turn.citations) == ("unanswered", [])
    assert "found nothing" in turn.answer
    assert "Tables: visits" in turn.answer


async def test_a_wording_is_streamed_checked_and_cited(chat):
    chat.script({"answer": ["You can borrow a laptop for 14 days."]})

    turn = await chat(LOAN)

    assert (turn.answer, turn.wording) == ("You can borrow a laptop for 14 days. [1]", "model")
    assert turn.citations[0].source == "handbook.md, Loans"
    assert [event.type for event in chat.events[:4]] == ["tool", "tool", "token", "token"]
    assert chat.events[-1].turn == turn


@pytest.mark.parametrize(
    "draft",
    [
        "You can borrow a laptop for 15 days.",
        "You can borrow a laptop for two weeks.",
        "You can borrow a laptop for 14 days from Reception.",
        "You can borrow a laptop.",
    ],
)
async def test_a_wording_that_the_evidence_does_not_bear_out_gives_way_to_the_evidence(chat, draft):
    chat.script({"answer": [draft]})

    turn = await chat(LOAN)

    assert turn.answer.startswith("A laptop can be borrowed for 14 days.")
    assert (turn.wording, chat.events[-2].type) == ("evidence", "discard")


async def test_a_passage_is_not_made_to_speak_of_what_only_the_question_does(chat):
    chat.script({"answer": ["A company bicycle laptop can be borrowed for 14 days."]})

    turn = await chat("For how long can a company bicycle laptop be borrowed?")

    assert turn.wording == "evidence"
    assert "bicycle" not in turn.answer


async def test_a_yes_or_no_question_gets_the_passage_itself(chat):
    model = chat.script({})

    assert "It cannot be taken abroad." in (await chat("Can I take a borrowed laptop abroad?")).answer
    assert model.requests == []


async def test_a_rate_from_a_document_goes_through_the_calculator(chat):
    turn = await chat("What does parking cost for 5 hours?")

    assert calls(turn) == [("kb_search", "done"), ("calculator", "done")]
    assert "= 15" in turn.answer


async def test_a_query_leads_on_to_the_graph(chat):
    query = "SELECT ward FROM visits GROUP BY ward ORDER BY SUM(cost) DESC LIMIT 1"
    chat.script({"sql": [query], "answer": ["Cardiology is managed by Team Red."]})

    turn = await chat("Who manages the ward with the highest total cost?")

    assert calls(turn) == [("db_query_nl", "done"), ("graph_neighbors", "done")]
    assert [each.source for each in turn.citations][-1] == "Graph: user"


async def test_a_plan_goes_before_sql_and_picks_the_table_that_can_answer(chat, tmp_path):
    (tmp_path / "repairs.csv").write_text("day,cost\n2024-01-05,70\n2024-03-09,20\n2025-02-01,5\n")
    await chat.tools("db_import_csv", path="repairs.csv")
    chat.script({})

    dated, either = await chat("What is the total cost in 2024?"), await chat("What is the total cost?")

    assert (calls(dated), "is 90." in dated.answer, "Name another" in dated.answer) == (ANALYSED, True, False)
    assert (calls(either), "This is from the table" in either.answer) == (ANALYSED, True)


async def test_after_a_failed_query_it_looks_at_the_schema_and_tries_another_tool(chat):
    chat.script({"sql": lambda prompt: "SELECT nonsense(", "sql_repair": lambda prompt: "SELECT nonsense("})

    turn = await chat("What is the grand total cost?")

    assert calls(turn) == [("db_query_nl", "failed"), ("db_list_tables", "done"), ("dataset_ask", "done")]
    assert "2,100" in turn.answer


@pytest.mark.parametrize("rewritten", ["Who manages Cardiology?", "Who manages Oncology?"])
async def test_a_follow_up_is_spelled_out_but_never_loses_its_own_words(chat, rewritten):
    await chat("Who manages Oncology?")
    chat.script(
        {"follow_up": [{"question": rewritten}], "answer": ["Team Red."], "tool_choice": [{"tool": "graph_neighbors"}]}
    )

    turn = await chat("And Cardiology?")

    assert "Cardiology" in turn.questions[0]
    assert "Team Red" in turn.answer


async def test_a_definition_is_remembered_before_the_question_beside_it(chat):
    turn = await chat("Burden means cost times patient_count. What is the total burden?")

    assert calls(turn) == [("memory_save", "done"), ("dataset_ask", "done")]
    assert "28,900" in turn.answer
    assert chat.asked == []


@pytest.mark.parametrize(
    ("message", "saved"),
    [
        ("For this chat, remember that wards close at six.", [("wards close at six.", "session")]),
        ("Burden means cost times 2 for this chat.", [("Burden means cost times 2.", "session")]),
        ("Remember this: wards close at six", [("wards close at six", "profile")]),
        ("Can you remember that wards close at six?", [("wards close at six", "profile")]),
        ("Remember my definition of burden?", []),
        ("Note the total cost by ward", []),
    ],
)
async def test_only_a_statement_is_remembered(chat, message, saved):
    await chat(message)

    assert [(each.text, each.scope) for each in await chat.tools.workspace.memory.everything()] == saved


@pytest.mark.parametrize(
    ("draft", "wording"),
    [
        ("Team Blue manages Oncology.", "model"),
        ("Oncology manages Team Blue.", "evidence"),
        ("Team Blue is managed by Oncology.", "evidence"),
    ],
)
async def test_a_relation_is_not_turned_round(chat, draft, wording):
    chat.script({"answer": [draft]})

    assert (await chat("Who manages Oncology?")).wording == wording


async def test_the_model_decides_which_statements_last(chat):
    chat.script({"lasting": [{"kind": "lasting"}, {"kind": "passing"}]})

    await chat("Our audit is held every autumn. The coffee machine broke this morning.")

    assert [memory.text for memory in await chat.tools.workspace.memory.visible()] == [
        "Our audit is held every autumn."
    ]


async def test_forgetting_asks_first_and_names_the_memory(chat):
    await chat("Remember that the audit is held in autumn.")

    refused = await chat("Forget when the audit is held.")
    chat.approves = True
    done = await chat("Forget when the audit is held.")

    assert (calls(refused), calls(done)) == ([("memory_forget", "refused")], [("memory_forget", "done")])
    assert "the audit is held in autumn" in chat.asked[0]


async def test_an_outage_and_a_stop_are_stored_as_turns(chat, db):
    chat.script({name: [ModelUnavailable("The model has stopped.")] for name in ("sql", "answer")})
    await chat("What is the grand total cost?")
    assert "14 days" in (await chat(LOAN)).answer
    waiting = asyncio.Event()

    async def never(call):
        waiting.set()
        await asyncio.Future()

    chat.tools.hooks.append(never)
    answering = asyncio.create_task(chat(LOAN))
    await waiting.wait()
    answering.cancel()
    await asyncio.wait([answering])

    failed, _, stopped = await conversations.turns_of(db, chat.id)
    assert (failed.status, failed.answer, calls(failed)) == (
        "failed",
        "The model has stopped.",
        [("db_query_nl", "failed")],
    )
    assert (stopped.status, calls(stopped)) == ("cancelled", [("kb_search", "cancelled")])


async def test_deleting_a_conversation_takes_its_prompts_and_its_own_memories(chat, db):
    chat.script({"answer": ["For 14 days."]})
    await chat(f"Remember for this chat that I sit in room 4. Remember that the audit is in autumn. {LOAN}")

    async def prompts():
        async with db.read() as session:
            return await session.scalar(select(func.count()).select_from(tables.ModelCallRecord))

    assert await prompts() == 1
    await conversations.remove(chat.tools.workspace, chat.id)
    assert await prompts() == 0
    assert [memory.text for memory in await chat.tools.workspace.memory.everything()] == ["the audit is in autumn."]
