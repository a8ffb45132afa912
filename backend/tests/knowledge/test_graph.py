import asyncio
import random

import networkx as nx
import pytest

from datamind.errors import InvalidSetting, NotFound
from datamind.knowledge.graph.names import Finder
from tests.workspace import open_tools

SUPPLY = [
    ("Shell Helmet", "supplied_by", "Casco Verde"),
    ("Trail Helmet", "supplied_by", "Casco Verde"),
    ("Casco Verde", "based_in", "Porto"),
    ("Porto", "is_in", "Portugal"),
    ("Ines", "manages", "Casco Verde"),
]


def stated(*triples, **more):
    return [{"subject": one, "relation": relation, "object": other, **more} for one, relation, other in triples]


def ends(result):
    return [(each["subject"], each["relation"], each["object"]) for each in result["triples"]]


@pytest.fixture
async def supply(tools):
    await tools("graph_upsert_triples", triples=stated(*SUPPLY))
    return tools


async def test_evidence_is_a_sentence_a_triple_with_the_nearest_first(supply):
    outcome = await supply.toolbox.call("graph_traverse", {"entity": "shell  helmet"})

    first, *rest = outcome.result.evidence()
    assert (first.text, first.source) == ("Shell Helmet supplied by Casco Verde", "Graph: user")
    assert [each.text for each in rest] == [
        "Casco Verde based in Porto",
        "Trail Helmet supplied by Casco Verde",
        "Ines manages Casco Verde",
    ]


async def test_other_spellings_are_the_same_triple(supply):
    again = stated((" SHELL\u00a0helmet", "Supplied By", "CascoVerde"), ("shell helmet", "suppliedBy", "casco verde"))

    result = await supply("graph_upsert_triples", triples=again, source="User")

    assert (result["changed"], result["known"]) == (False, 2)
    assert (await supply("graph_schema"))["sources"] == {"user": len(SUPPLY)}


async def test_stating_a_triple_again_can_change_a_type_but_not_clear_it(tools):
    first, second = stated(SUPPLY[0], subject_type="thing"), stated(SUPPLY[0], subject_type="Product")
    assert (await tools("graph_upsert_triples", triples=first + second))["updated"] == 1
    await tools("graph_upsert_triples", triples=stated(SUPPLY[0], object_type="supplier"))

    (triple,) = (await tools("graph_neighbors", entity="Shell Helmet"))["triples"]
    assert (triple["subject_type"], triple["object_type"]) == ("product", "supplier")


async def test_neighbors_by_relation_and_direction(supply):
    assert ends(await supply("graph_neighbors", entity="Casco Verde", direction="out")) == [SUPPLY[2]]
    assert ends(await supply("graph_neighbors", entity="Casco Verde", relation="supplied by")) == SUPPLY[:2]
    assert ends(await supply("graph_neighbors", entity="the Shell Helmets", direction="in")) == []
    with pytest.raises(NotFound, match="Those of Shell Helmet are supplied_by"):
        await supply("graph_neighbors", entity="Shell Helmet", relation="made_by")


async def test_an_unknown_entity_gets_the_nearest_names(supply):
    with pytest.raises(NotFound, match="nearest are 'Casco Verde'"):
        await supply("graph_neighbors", entity="Casko Verde")


async def test_an_empty_graph_says_so(tools):
    assert (await tools.toolbox.call("graph_schema", {})).result.evidence() == []
    with pytest.raises(NotFound, match="It is empty"):
        await tools("graph_traverse", entity="Porto")


async def test_a_path_follows_relations_either_way(supply):
    assert ends(await supply("graph_traverse", entity="Portugal", to="Ines")) == [SUPPLY[3], SUPPLY[2], SUPPLY[4]]
    assert ends(await supply("graph_traverse", entity="Portugal", to="Ines", relations=["is_in"])) == []


async def test_a_hub_is_cut_without_crowding_out_the_rest(supply):
    parts = [(f"Part {number}", "supplied_by", "Casco Verde") for number in range(300)]
    await supply("graph_upsert_triples", triples=stated(*parts, ("Zed", "audits", "Casco Verde")))

    result = await supply("graph_traverse", entity="Casco Verde", limit=10)

    assert result["truncated"]
    assert len(result["triples"]) == 10
    assert ("Zed", "audits", "Casco Verde") in ends(result)


@pytest.mark.parametrize("seed", range(3))
async def test_a_walk_gives_each_triple_within_the_depth_once_among_cycles(tools, seed):
    pick = random.Random(seed).randrange
    triples = {(f"n{pick(25)}", f"r{pick(2)}", f"n{pick(25)}") for _ in range(35)} | {("n0", "r0", "n0")}
    await tools("graph_upsert_triples", triples=stated(*sorted(triples)))
    steps = nx.single_source_shortest_path_length(nx.Graph((one, other) for one, _, other in triples), "n0")

    def distance(triple):
        return min(steps.get(triple[0], 99), steps.get(triple[2], 99))

    found = ends(await tools("graph_traverse", entity="n0", depth=3))
    assert sorted(found) == sorted(triple for triple in triples if distance(triple) < 3)
    assert found == sorted(found, key=distance)


async def test_entities_are_found_by_part_type_and_misspelling(tools):
    await tools("graph_upsert_triples", triples=stated(*SUPPLY[:2], subject_type="product", object_type="supplier"))

    async def names(**arguments):
        return [each["name"] for each in (await tools("graph_search_entities", **arguments))["entities"]]

    assert await names(query="helmet") == await names(type="Products") == ["Shell Helmet", "Trail Helmet"]
    assert await names(query="suppliers") == await names(query="kasco verde") == ["Casco Verde"]
    assert await names(query="helmet", type="supplier") == await names(query="zebra") == []
    with pytest.raises(NotFound, match="product, supplier"):
        await names(type="city")


async def test_a_triple_stays_until_its_last_source_is_forgotten(supply):
    await supply("graph_upsert_triples", triples=stated(SUPPLY[0], source="contract.pdf"))
    assert (await supply("graph_neighbors", entity="Shell Helmet"))["triples"][0]["sources"] == ["user", "contract.pdf"]

    assert (await supply("graph_forget_source", source="user"))["removed"] == len(SUPPLY)

    assert ends(await supply("graph_traverse", entity="Shell Helmet")) == [SUPPLY[0]]
    with pytest.raises(NotFound, match=r"The sources are 'contract\.pdf'"):
        await supply("graph_forget_source", source="user")


async def test_triples_are_paged_searched_and_removed(supply):
    graph = supply.workspace.graph
    await supply("graph_upsert_triples", triples=stated(("ines", "manages", "casco verde")), source="memo")
    page = await graph.triples(limit=2, offset=1)
    assert ([each.subject for each in page.triples], page.total) == (["Trail Helmet", "Casco Verde"], len(SUPPLY))

    (triple,) = (await graph.triples("MEMO casco")).triples
    await graph.remove(triple.id)

    assert (await graph.triples("ines")).total == 0
    with pytest.raises(NotFound):
        await graph.remove(triple.id)


async def test_another_process_is_seen_at_once_and_another_profile_never(supply, embedding):
    graph = supply.workspace.graph
    assert [each.relation for each in (await graph.triples("Ines")).triples] == ["manages"]
    async with open_tools(embedding) as other, open_tools(embedding, data={"profile": "other"}) as stranger:
        await other.workspace.graph.remove((await graph.triples("Ines")).triples[0].id)
        new = stated(("Ines", "visits", "Portugal"))
        both = await asyncio.gather(*(each("graph_upsert_triples", triples=new) for each in (other, supply)))
        assert (await stranger("graph_schema"))["triple_count"] == 0

    assert sorted(each["added"] for each in both) == [0, 1]
    (ines,) = await graph.mentioned("Where is Ines?")
    assert [each.relation for each in (await graph.triples(ines.name)).triples] == ["visits"]


@pytest.mark.parametrize("bad", [("\u200b ", "is", "x"), ("x", "--", "y"), ("x", "is", "y" * 301)])
async def test_one_bad_triple_stores_none(tools, bad):
    with pytest.raises(InvalidSetting, match=r"triples\.1\."):
        await tools("graph_upsert_triples", triples=stated(SUPPLY[0], bad))
    assert (await tools("graph_schema"))["triple_count"] == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Who supplies shell helmets?", ["Shell Helmet"]),
        ("Is Shell's plant making Volt-Batteries?", ["Volt Battery", "Shell"]),
        ("A nutshell, shellfish and a helmeted rider", []),
        ("Is it a job for IT, in tier A?", ["IT", "A"]),
        ("青岛啤酒的供应商在青岛吗", ["青岛啤酒", "青岛"]),
        ("谁供应Shell Helmet的零件", ["Shell Helmet"]),
        ("Rosa’s Bakery uses c++", ["Rosa's Bakery", "C++"]),
    ],
)
def test_names_are_found_as_whole_words(text, expected):
    names = [
        "Shell",
        "Helmet",
        "Shell Helmet",
        "Volt Battery",
        "IT",
        "A",
        "青岛",
        "青岛啤酒",
        "Rosa's Bakery",
        "C++",
        "C",
    ]
    assert Finder(names).find(text) == expected
