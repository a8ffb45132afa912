"""Hosted embedders, against a server on loopback."""

import threading

import pytest

from datamind.config import KnowledgeSettings
from datamind.errors import RecallUnavailable
from datamind.vectors import Embedding, hosted
from tests.knowledge.documents import LEAVE, warnings, write
from tests.llm.loopback import Answer, loopback
from tests.workspace import open_tools

KEY = "sk-very-secret"


@pytest.fixture(autouse=True)
def _no_waiting_and_no_real_keys(monkeypatch):
    monkeypatch.setattr(hosted, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("VOYAGE_API_KEY", raising=False)


class Server:
    """After its faults, it answers in reverse order with vectors that show each text's length."""

    def __init__(self, *faults):
        self.faults, self.seen, self.padding = list(faults), [], []

    def __call__(self, seen):
        self.seen.append(seen)
        data = [{"index": at, "embedding": [len(t), 1, *self.padding]} for at, t in enumerate(seen.body["input"])]
        return self.faults.pop(0) if self.faults else Answer({"data": data[::-1]})


def at(base, name="openai:small", key=KEY):
    return Embedding(name, settings=KnowledgeSettings(api_base=base, api_key=key))


async def test_texts_go_in_batches_and_come_back_in_order():
    with loopback(server := Server()) as base:
        vectors = await at(f"{base}/v1", "openai:nomic:v2").embed(["a" * size for size in range(1, 101)])

    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(range(1, 101))
    assert (vectors**2).sum(axis=1) == pytest.approx(1)
    assert [len(each.body.pop("input")) for each in server.seen] == [64, 36]
    first = server.seen[0]
    assert (first.path, first.body) == ("/v1/embeddings", {"model": "nomic:v2"})
    assert first.headers["authorization"] == f"Bearer {KEY}"


async def test_voyage_takes_its_usual_key_and_is_told_what_is_a_query(monkeypatch):
    monkeypatch.setenv("VOYAGE_API_KEY", KEY)
    with loopback(server := Server()) as base:
        async with open_tools(at(base, "voyage:lite", key=None)) as tools:
            await tools("kb_add_file", path=write("a.md", LEAVE))
            await tools("kb_search", query="holiday")

    assert [each.body["input_type"] for each in server.seen] == ["document", "query"]
    assert {each.headers["authorization"] for each in server.seen} == {f"Bearer {KEY}"}


async def test_a_busy_server_is_asked_again():
    with loopback(Server(Answer({}, 429, {"Retry-After": "0"}), Answer({}, 503))) as base:
        assert (await at(base).embed(["a"])).shape == (1, 2)


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        (Answer({"error": f"Wrong key {KEY}"}, 401), "DATAMIND__KNOWLEDGE__API_KEY", 1),
        (Answer({"error": KEY}, 404), "DATAMIND__KNOWLEDGE__EMBEDDER", 1),
        (Answer({"error": KEY}, 500), "Try again later", 3),
        (Answer(b"<html>"), "one vector for each text", 1),
        (Answer({"data": []}), "one vector for each text", 1),
        (Answer({"data": [{"index": 0, "embedding": [0, 0]}]}), "one vector for each text", 1),
    ],
)
async def test_a_failure_names_its_cause_and_never_the_key(answer, cause, requests):
    with loopback(server := Server(*[answer] * 3)) as base, pytest.raises(RecallUnavailable, match=cause) as failure:
        await at(base).embed(["a"])

    assert KEY not in str(failure.value)
    assert len(server.seen) == requests


async def test_a_silent_server_is_given_up_on(monkeypatch):
    monkeypatch.setattr(hosted, "TIMEOUT_SECONDS", 0.02)
    released = threading.Event()
    with loopback(lambda seen: released.wait(10) and Answer({})) as base:
        with pytest.raises(RecallUnavailable, match="did not answer in time"):
            await at(base).embed(["a"])
        released.set()


async def test_a_missing_key_is_named_before_anything_is_sent(monkeypatch):
    monkeypatch.delattr(hosted.Endpoint, "embed")

    with pytest.raises(RecallUnavailable, match="Set OPENAI_API_KEY"):
        await Embedding("openai:small").embed(["a"])


async def test_another_embedder_makes_every_vector_again(embedding):
    async with open_tools(embedding) as tools:
        await tools("kb_add_file", path=write("a.md", LEAVE))
        await tools("memory_save", text="Offices close in August.")
        await tools("memory_recall", query="holiday")

    with loopback(server := Server()) as base:
        async with open_tools(at(base)) as tools:
            for _ in range(2):
                assert (await tools("kb_search", query="holiday"))["passages"][0]["similarity"] > 0.9
                assert (await tools("memory_recall", query="holiday"))["memories"][0]["similarity"] > 0.9

    assert len([each for each in server.seen if each.body["input"] != ["holiday"]]) == 2


async def test_another_model_under_the_same_name_asks_for_a_new_index(caplog):
    with loopback(server := Server()) as base:
        async with open_tools(at(base)) as tools:
            await tools("kb_add_file", path=write("a.md", LEAVE))
            server.padding = [0]

            assert (await tools("kb_search", query="vacation"))["passages"][0]["similarity"] is None
            await tools("kb_reindex")
            assert (await tools("kb_search", query="vacation"))["passages"][0]["similarity"] > 0.9

    (warning,) = warnings(caplog)
    assert "kb_reindex" in warning
