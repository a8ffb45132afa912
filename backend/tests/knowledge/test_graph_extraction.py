import pytest

from datamind.errors import InvalidSetting, ModelTimeout, ModelUnavailable
from tests.scripted import ScriptedModel

TEXT = "Nordcell makes the Volt Battery. It is based in Oslo."
LONG = " ".join(f"Depot {number} ships from\nPort {number}." for number in range(40))


def reply(*triples):
    types = {"subject_type": "thing", "object_type": "thing"}
    return {"triples": [{"subject": one, "relation": how, "object": other, **types} for one, how, other in triples]}


async def test_only_what_the_text_names_is_kept(tools):
    invented = [("Nordcell", "owns", "Bluefin"), ("Nord", "in", "Oslo"), ("It", "in", "Oslo"), ("", "in", "Oslo")]
    tools.model = ScriptedModel([reply(("Nordcell", "Makes", "Volt Battery"), *invented)])

    result = await tools("graph_add_triples_from_text", text=TEXT, source="memo")

    assert (result["changed"], result["dropped"]) == (True, len(invented))
    (triple,) = (await tools.workspace.graph.triples()).triples
    assert (triple.sentence, triple.sources) == ("Nordcell makes Volt Battery", ["memo"])


async def test_the_same_text_is_read_once_until_its_source_is_forgotten(tools):
    tools.model = ScriptedModel([reply(("Nordcell", "based_in", "Oslo"))] * 2)
    await tools("graph_add_triples_from_text", text=TEXT, source="memo")

    assert not (await tools("graph_add_triples_from_text", text=TEXT.replace(" ", "\r\n"), source="Memo"))["changed"]
    assert len(tools.model.requests) == 1

    await tools("graph_forget_source", source="memo")
    assert (await tools("graph_add_triples_from_text", text=TEXT, source="memo"))["changed"]


async def test_a_guessed_type_does_not_replace_the_users(tools):
    given = {"subject": "Nordcell", "subject_type": "supplier", "relation": "makes", "object": "cells"}
    await tools("graph_upsert_triples", triples=[given])
    tools.model = ScriptedModel([reply(("Nordcell", "based_in", "Oslo"))])
    await tools("graph_add_triples_from_text", text=TEXT)

    assert (await tools("graph_neighbors", entity="Nordcell"))["entity"]["type"] == "supplier"


async def test_a_long_text_is_read_in_whole_sentences(tools):
    tools.model = ScriptedModel({"triples": lambda prompt: reply(("Depot 39", "ships_from", "Port 39"))})

    result = await tools("graph_add_triples_from_text", text=LONG)

    pieces = [request.messages[-1].text for request in tools.model.requests]
    assert len(pieces) > 1
    assert all(piece.endswith(".") for piece in pieces)
    assert " ".join(pieces).split() == LONG.split()
    assert (len(result["triples"]), result["dropped"]) == (1, len(pieces) - 1)


@pytest.mark.parametrize("failure", ["not JSON", ModelTimeout("It took too long.")])
async def test_a_failure_half_way_stores_nothing(tools, failure):
    tools.model = ScriptedModel([reply(("Depot 0", "ships_from", "Port 0")), failure])

    result = await tools("graph_add_triples_from_text", text=LONG)

    assert not result["changed"]
    assert result["summary"].startswith(f"Nothing was stored. {result['error']}")
    assert (await tools.workspace.graph.triples()).total == 0


async def test_no_model_and_too_much_text_are_refused(tools):
    with pytest.raises(ModelUnavailable, match="graph_upsert_triples"):
        await tools("graph_add_triples_from_text", text=TEXT)
    with pytest.raises(InvalidSetting, match="at most 20000"):
        await tools("graph_add_triples_from_text", text=LONG * 20)
