"""Adding, finding and removing documents, through the tools."""

import asyncio
import shutil
from pathlib import Path

import pytest

from datamind.config import load_settings
from datamind.errors import InvalidSetting, NotFound, RecallUnavailable, UnreadableData
from datamind.knowledge.kb.index import FOLDER
from datamind.llm.progress import no_progress
from datamind.runtime import open_runtime
from datamind.vectors import Embedding
from tests.knowledge.documents import DICTIONARY, LEAVE, PARKING, no_embedder, pdf, warnings, write
from tests.workspace import open_tools


@pytest.fixture
async def by_words():
    async with open_tools(no_embedder()) as tools:
        yield tools


async def add(tools, **files):
    for name, content in files.items():
        write(f"docs/{name.replace('_', '.')}", content)
    return await tools("kb_add_path", path="docs")


async def found(tools, query):
    return [each["document"] for each in (await tools("kb_search", query=query))["passages"]]


def statuses(result):
    return {each["name"]: each["status"] for each in result["files"]}


async def test_passages_are_found_by_words_and_by_meaning_and_cite_their_place(tools):
    await add(tools, columns_md=DICTIONARY, leave_md=LEAVE, site_pdf=pdf("Welcome.", PARKING))

    by_both = (await tools.toolbox.call("kb_search", {"query": "Where can visitors park?"})).result
    (by_meaning,) = await tools.workspace.kb.search("How long can staff go on holiday?", limit=1)

    assert dict(by_both.evidence()[0]) == {"source": "site.pdf, page 2", "text": PARKING}
    assert by_both.passages[0].score == pytest.approx(2 / 61)
    assert (by_meaning.citation, by_meaning.keyword_score) == ("leave.md, Leave", 0)
    assert await found(tools, "What is the boiling point of nitrogen?") == []


async def test_words_are_found_in_other_forms_and_names_by_their_parts(by_words, caplog):
    await add(by_words, columns_md=DICTIONARY, parking_txt=PARKING, flags_txt="A flag flies on each ship.")

    assert await found(by_words, "a visitor's parked car") == ["parking.txt"]
    assert await found(by_words, "RTN") == ["columns.md"]
    assert await found(by_words, "rtn_flag") == await found(by_words, "rtnFlag") == ["columns.md", "flags.txt"]
    assert await found(by_words, "what is the") == []
    assert (await by_words.workspace.kb.search("cars"))[0].similarity is None
    assert warnings(caplog) == ["Documents are searched by their words alone. The model could not be downloaded."]


@pytest.mark.parametrize("has_embedder", [False, True])
async def test_chinese_documents_are_found_by_chinese_words(embedding, has_embedder):
    async with open_tools(embedding if has_embedder else no_embedder()) as tools:
        await add(tools, a_md="顾客可在三十天内退货。", b_txt="出差住宿每晚不得超过六百元。", c_md="猫不得入内。")

        assert await found(tools, "退货期限是多久？") == ["a.md"]
        assert await found(tools, "出差的住宿标准") == ["b.txt"]
        assert await found(tools, "猫") == ["c.md"]
        assert await found(tools, "今天天气怎么样") == []


async def test_an_empty_workspace_and_a_name_need_no_embedder_and_no_index(db):
    embedding = Embedding("missing")
    async with open_tools(embedding) as tools:
        kb = tools.workspace.kb
        assert await kb.search("weight") == await tools.workspace.memory.recall("weight") == []
        assert not (await tools("kb_reindex"))["changed"]
        await kb.add(write("a.md", DICTIONARY), "a.md")
        await kb.add(write("b.md", "Round SHIP_WT up. 字段qty表示数量。"), "b.md")

        named = await kb.passages_naming(["ship_wt", "ship", "qty", "数量", "(", ""])

    assert {name: [each.document for each in passages] for name, passages in named.items()} == {
        "ship_wt": ["a.md", "b.md"],
        "qty": ["b.md"],
        "数量": ["b.md"],
    }
    assert embedding._loaded is None
    assert not (db.folder / FOLDER).exists()
    assert not (load_settings().data.home / "global").exists()


async def test_one_bad_file_does_not_stop_a_folder(by_words):
    write("docs/more/good.txt", PARKING)
    write("docs/caf\udce9.md", LEAVE)
    Path("docs/link.md").symlink_to(write(".private/key.md", "A secret."))
    Path("docs/dangling.md").symlink_to("nowhere.md")

    result = await add(by_words, bad_pdf="Not one.", photo_png=b"\x89PNG")

    assert statuses(result) == {
        "bad.pdf": "failed",
        "caf?.md": "added",
        "dangling.md": "failed",
        "link.md": "refused",
        "photo.png": "skipped",
        "good.txt": "added",
    }
    assert "bad.pdf is cut short" in result["summary"]
    assert await found(by_words, "secret") == []
    assert await by_words("kb_count") == {"documents": 2, "chunks": 2}


async def test_the_same_content_is_stored_once_under_any_name(by_words):
    write("a.md", LEAVE)
    write("copy.md", LEAVE)

    at_once = await asyncio.gather(*(by_words("kb_add_file", path="a.md") for _ in range(3)))
    copy = await by_words("kb_add_file", path="copy.md")

    assert sorted(each["changed"] for each in at_once) == [False, False, True]
    assert not copy["changed"]
    assert "same content as a.md" in copy["summary"]
    assert [each["name"] for each in (await by_words("kb_list_documents"))["documents"]] == ["a.md"]


async def test_a_changed_file_replaces_its_chunks_unless_it_cannot_be_read(by_words):
    await add(by_words, a_md=LEAVE)
    assert await found(by_words, "vacation") == ["a.md"]

    assert statuses(await add(by_words, a_md=PARKING)) == {"a.md": "updated"}
    write("docs/a.md", bytes(range(256)))
    with pytest.raises(UnreadableData, match="binary"):
        await by_words("kb_add_file", path="docs/a.md")

    assert (await found(by_words, "vacation"), await found(by_words, "cars")) == ([], ["a.md"])


async def test_a_file_that_becomes_a_copy_loses_its_old_text(by_words):
    await add(by_words, a_md=LEAVE, b_md=PARKING)
    await add(by_words, a_md=PARKING)

    assert (await found(by_words, "vacation"), await found(by_words, "cars")) == ([], ["b.md"])


async def test_a_copy_is_added_once_its_original_changes(by_words):
    await add(by_words, b_md=LEAVE)

    assert statuses(await add(by_words, a_md=LEAVE, b_md=PARKING)) == {"a.md": "added", "b.md": "updated"}


async def test_a_document_is_removed_by_its_id_or_by_a_name_that_is_its_alone(by_words):
    write("docs/old/a.md", LEAVE)
    await add(by_words, a_md=PARKING)
    first, second = await by_words.workspace.kb.documents()
    assert [each.text for each in await by_words.workspace.kb.chunks(first.id)] == [PARKING]

    with pytest.raises(InvalidSetting, match=second.id):
        await by_words("kb_remove_document", document="a.md")
    await by_words("kb_remove_document", document=first.id)
    assert (await found(by_words, "cars"), await found(by_words, "vacation")) == ([], ["a.md"])
    await by_words("kb_remove_document", document="a.md")
    with pytest.raises(NotFound):
        await by_words("kb_remove_document", document="a.md")


async def test_processes_see_each_others_documents_and_profiles_do_not(tools, embedding):
    await add(tools, a_txt=PARKING)
    async with open_tools(embedding) as other, open_tools(embedding, data={"profile": "other"}) as stranger:
        assert await found(tools, "automobile storage") == await found(other, "automobile storage") == ["a.txt"]
        await add(other, a_txt=LEAVE)

        assert await found(tools, "staff holiday") == await found(other, "staff holiday") == ["a.txt"]
        assert await found(tools, "automobile storage") == await found(stranger, "vacation") == []


async def test_a_lost_index_is_rebuilt_with_one_warning(db, embedding, caplog):
    async with open_tools(embedding) as tools:
        await add(tools, a_md=LEAVE)
        assert (await tools("kb_reindex"))["summary"] == "Rebuilt the index of 1 document in 1 chunk."
    shutil.rmtree(db.folder / FOLDER)

    async with open_tools(embedding) as tools:
        assert await found(tools, "staff holiday") == ["a.md"]

    (warning,) = warnings(caplog)
    assert "rebuilt" in warning


async def test_what_was_added_without_an_embedder_is_embedded_later(tools, by_words):
    await add(by_words, a_md=LEAVE)
    with pytest.raises(RecallUnavailable):
        await by_words("kb_reindex")

    assert await found(tools, "staff holiday") == ["a.md"]


async def test_recall_and_the_workspace_share_a_model():
    async with open_runtime(load_settings()) as runtime:
        assert runtime.workspace(no_progress).embedding is runtime.recall_index(no_progress).embedding
