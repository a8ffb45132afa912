"""A conversation over HTTP, with its stream of events."""

import json
from contextlib import contextmanager

import pytest

SHIPPING = b"# Shipping\n\nExpress delivery costs 45 euros.\n"
QUESTION = "What does express delivery cost?"


@pytest.fixture
def chat(server):
    return f"/conversations/{server.post('/conversations')['id']}"


@pytest.fixture
def shipping(server):
    server.add_document("shipping.md", SHIPPING)


@contextmanager
def streaming(server, chat, text=None):
    """The events of a new message, or without one those of the message that is being answered."""
    method, path, body = ("POST", "messages", {"text": text}) if text else ("GET", "events", None)
    with server.http.stream(method, f"{chat}/{path}", json=body) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        yield (json.loads(line.removeprefix("data:")) for line in response.iter_lines() if line.startswith("data:"))


def everything(server, chat, text=None):
    with streaming(server, chat, text) as events:
        return list(events)


def next_of(kind, events):
    return next(event for event in events if event["type"] == kind)


def test_calls_and_tokens_come_before_the_answer_which_is_stored(server, model, chat, shipping):
    model.replies = [model.success("Express delivery costs 45 euros.")]

    started, ended, *tokens, last = everything(server, chat, QUESTION)

    assert [(each["step"]["tool"], each["step"]["status"]) for each in (started, ended)] == [
        ("kb_search", "running"),
        ("kb_search", "done"),
    ]
    assert len(tokens) > 2
    assert "".join(token["text"] for token in tokens).strip() == "Express delivery costs 45 euros."
    turn = last["turn"]
    assert (turn["answer"], turn["wording"]) == ("Express delivery costs 45 euros. [1]", "model")
    assert turn["citations"][0]["source"] == "shipping.md, Shipping"
    assert (server.get(chat)["turns"], server.get(chat)["answering"]) == ([turn], None)
    assert [each["title"] for each in server.get("/conversations")] == [QUESTION]
    assert everything(server, chat) == []

    assert server.http.delete(chat).status_code == 204
    refused = server.http.post(f"{chat}/messages", json={"text": QUESTION})
    assert (refused.status_code, refused.json()["code"]) == (404, "not_found")


def test_a_draft_that_fails_its_check_is_discarded(server, model, chat, shipping):
    model.replies = [model.success("Express delivery costs 99 euros.")]

    *_, discard, last = everything(server, chat, QUESTION)

    assert discard == {"type": "discard"}
    assert "45 euros" in last["turn"]["answer"]
    assert "99" not in last["turn"]["answer"]


def test_a_turn_outlives_its_connection_and_refuses_a_second_message(server, model, chat, shipping):
    model.hold()
    with streaming(server, chat, QUESTION) as events:
        first = next(events)

    assert server.get(chat)["answering"] == QUESTION
    assert server.http.post(f"{chat}/messages", json={"text": "And standard?"}).status_code == 409
    with streaming(server, chat) as events:
        assert next(events) == first
        model.may_answer.set()
        assert next_of("answer", events)["turn"]["status"] == "answered"
    assert len(server.get(chat)["turns"]) == 1


def test_a_stopped_turn_is_stored_and_the_next_message_is_answered(server, model, chat, shipping):
    model.hold()
    with streaming(server, chat, QUESTION) as events:
        assert model.called.wait(60)
        assert server.http.post(f"{chat}/stop").status_code == 204
        assert next_of("answer", events)["turn"]["status"] == "cancelled"
    model.may_answer.set()

    everything(server, chat, "What is 6 * 7?")

    assert [turn["status"] for turn in server.get(chat)["turns"]] == ["cancelled", "answered"]


@pytest.mark.parametrize(("approved", "status", "left"), [(True, "done", 0), (False, "refused", 1)])
def test_a_deletion_waits_for_its_approval(server, chat, approved, status, left):
    memory = server.call("memory_save", text="The board meets on Fridays.")

    with streaming(server, chat, "Forget that the board meets on Fridays.") as events:
        asked = next_of("approval", events)
        assert asked["arguments"] == {"id": memory["id"]}
        assert len(server.get("/memories")) == 1
        decisions = [server.http.post(f"{chat}/approvals/{asked['id']}", json={"approved": approved}) for _ in "12"]
        step = next_of("answer", events)["turn"]["steps"][-1]

    assert [each.status_code for each in decisions] == [204, 404]
    assert (step["tool"], step["status"]) == ("memory_forget", status)
    assert len(server.get("/memories")) == left


def test_rejoining_asks_only_what_is_still_undecided(server, chat, shipping):
    with streaming(server, chat, "Add shipping.md. Please add shipping.md.") as events:
        first = next_of("approval", events)
        server.http.post(f"{chat}/approvals/{first['id']}", json={"approved": True})
        second = next_of("approval", events)

    with streaming(server, chat) as events:
        assert next_of("approval", events) == second
