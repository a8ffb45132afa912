"""Memories are recalled by meaning, by those whom their scope allows."""

import pytest

from datamind.errors import InvalidSetting, NotFound
from datamind.tools.context import Caller
from tests.knowledge.documents import no_embedder, warnings
from tests.workspace import open_tools

CHURN = "Churn means no login for 90 days."
LEAD = "Maria leads the support team."


async def recalled(tools, query, **arguments):
    return [each["text"] for each in (await tools("memory_recall", query=query, **arguments))["memories"]]


def texts(memories):
    return [each.text for each in memories]


async def test_only_what_bears_on_a_question_is_recalled(tools):
    for text in (CHURN, LEAD, "活跃用户是指三十天内登录过的用户。"):
        await tools("memory_save", text=text)

    assert await recalled(tools, "What is the churn rate by plan?") == [CHURN]
    assert await recalled(tools, "Who is in charge of the helpdesk team?") == [LEAD]
    assert await recalled(tools, "有多少活跃用户？") == ["活跃用户是指三十天内登录过的用户。"]
    assert await recalled(tools, "How heavy is a penguin?") == await recalled(tools, "今天天气怎么样") == []


async def test_without_an_embedder_words_are_matched(caplog):
    async with open_tools(no_embedder()) as tools:
        await tools("memory_save", text=CHURN)
        await tools("memory_save", text=LEAD)

        assert (await recalled(tools, "Who churned?"), await recalled(tools, "penguins")) == ([CHURN], [])
    assert len(warnings(caplog)) == 1


async def test_each_scope_is_seen_only_from_within(tools, embedding):
    memory = tools.workspace.memory
    async with open_tools(embedding, data={"profile": "other"}) as other:
        assert await other.workspace.memory.visible() == []
        shared = await tools("memory_save", text=CHURN, scope="global")
        own = await tools("memory_save", text=LEAD)
        await tools("memory_save", text="Only March counts.", scope="session", session="one")

        assert texts(await memory.visible("one")) == texts(await memory.everything())
        assert texts(await memory.visible("one")) == ["Only March counts.", LEAD, CHURN]
        assert texts(await memory.visible("two")) == texts(await memory.visible()) == [LEAD, CHURN]
        assert texts(await other.workspace.memory.everything()) == await recalled(other, "churn") == [CHURN]
        assert await other("memory_list_profiles") == {"profiles": ["default", "other"], "current": "other"}
        with pytest.raises(NotFound):
            await other("memory_forget", id=own["id"])

        await other("memory_forget", id=shared["id"])
    await memory.forget_session("one")
    assert texts(await memory.everything()) == [LEAD]


async def test_the_session_is_the_callers_conversation(tools):
    caller = Caller(conversation="one", is_quoting_user=True)

    await tools.toolbox.call("memory_save", {"text": CHURN, "scope": "session"}, caller)

    outcome = await tools.toolbox.call("memory_recall", {"query": "churn"}, caller)
    assert texts(outcome.result.evidence()) == [CHURN]
    assert await recalled(tools, "churn") == []


async def test_the_same_text_twice_changes_nothing(tools):
    first = await tools("memory_save", text=CHURN)
    again = await tools("memory_save", text="churn  means no login for 90 days")

    assert (first["changed"], again["changed"], again["id"]) == (True, False, first["id"])


async def test_the_newest_definition_wins_and_an_old_one_can_be_brought_back(tools):
    newer = "Churn now means a cancelled plan."
    await tools("memory_save", text=CHURN)
    await tools("memory_save", text=newer)
    assert await recalled(tools, "churn") == [newer]

    assert (await tools("memory_save", text=CHURN))["changed"]

    assert await recalled(tools, "churn") == [CHURN]
    assert texts(await tools.workspace.memory.visible()) == [CHURN, newer]


@pytest.mark.parametrize(
    ("older", "newer", "query", "is_replaced"),
    [
        ("Margin = amount - cost", "Margin = amount - cost - shipping", "margin", True),
        ("Revenue is amount minus refund.", "Revenues means amount minus tax.", "revenue amount", True),
        ("活跃用户是指三十天内登录过的用户。", "活跃用户指的是七天内登录过的用户。", "活跃用户", True),
        ("That means we close on Fridays.", "That means Anna approves on Fridays.", "Fridays", False),
        ("A refund is a credit note.", "A refund is an exception.", "refund", False),
    ],
)
async def test_only_a_definition_of_the_same_term_replaces_a_memory(tools, older, newer, query, is_replaced):
    for text in older, newer:
        await tools("memory_save", text=text)

    assert set(await recalled(tools, query)) == ({newer} if is_replaced else {older, newer})


@pytest.mark.parametrize(
    ("arguments", "advice"), [({"text": "a" * 1001}, "as a document"), ({"text": "a", "scope": "session"}, "Name one")]
)
async def test_what_cannot_be_a_memory_is_refused(tools, arguments, advice):
    with pytest.raises(InvalidSetting, match=advice):
        await tools("memory_save", **arguments)
